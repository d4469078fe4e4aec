"""Zip archives, read as one text and saved by replacing the members that changed."""
