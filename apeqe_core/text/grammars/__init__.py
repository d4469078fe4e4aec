"""Format strings, each read as its own platform reads it."""
