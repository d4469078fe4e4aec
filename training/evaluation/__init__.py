"""Measures reviews and post-edits against what humans did."""
