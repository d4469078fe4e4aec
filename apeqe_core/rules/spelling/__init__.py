"""Words that no dictionary, word list or source has."""
