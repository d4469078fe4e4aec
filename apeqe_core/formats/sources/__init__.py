"""Finds the source of a file that holds only a translation, and the languages of the two."""
