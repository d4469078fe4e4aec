"""Keeps the results for lists of segments up to date. It knows no file format and no LSP."""
