"""Corpora: downloaded, read, made up and mixed into triples."""
