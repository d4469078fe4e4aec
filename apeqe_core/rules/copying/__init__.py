"""Rules on what a translation must copy from its source, and on what it must not."""
