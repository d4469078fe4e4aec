"""Subtitles: cues under times, which are paired with those of a source file."""
