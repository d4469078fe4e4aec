"""Rules on what a program reads: placeholders, format strings, tags and plurals."""
