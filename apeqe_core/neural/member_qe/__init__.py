"""Word tags from the states of trained members: for research bundles, and those of format 4."""
