"""Searching for an output, and scoring one, with any translator's decoder."""
