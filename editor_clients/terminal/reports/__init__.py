"""The results of a check, for a terminal, a script or a browser."""
