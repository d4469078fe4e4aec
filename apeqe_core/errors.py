"""Failures that are reported to the user, and the signal that ends outdated work."""


class ApeqeError(Exception):
    """A failure whose message is one line, fit to show as it is, that names the cause."""


class ModelError(ApeqeError):
    """A model could not be found, downloaded or loaded."""


class Stopped(Exception):
    """Work ended early because its caller no longer wants the result."""
