"""What the estimator answers for each word. On the source side, the answer is about omitting it."""

from enum import IntEnum


class Question(IntEnum):
    CONTRADICTION = 0
    """Does it plainly disagree with the other side, as a wrong sense, name or negation does?"""
    MAJOR_ERROR = 1
    """Would a professional mark a major error of meaning? Those are the kind that MT makes."""
    EDIT = 2
    """Would a post-editor touch it?"""
