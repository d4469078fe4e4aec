"""The original T5, as a `Translator`."""
