"""The speed benchmark; see `__main__`."""
