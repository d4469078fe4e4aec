"""Corpora in, model bundle out."""
