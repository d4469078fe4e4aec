"""`apeqe`, the command line."""
