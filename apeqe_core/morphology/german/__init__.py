"""German, whose nouns change the determiners, adjectives and verbs around them."""
