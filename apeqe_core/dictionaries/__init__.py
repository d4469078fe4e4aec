"""Hunspell's dictionaries: finding, fetching and asking them."""
