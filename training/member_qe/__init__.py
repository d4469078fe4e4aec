"""Trains the tagger that reads members, for research bundles and those of format 4."""
