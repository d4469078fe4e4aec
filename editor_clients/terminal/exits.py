"""Exit statuses. Scripts depend on them."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FINDINGS = 1
    ERROR = 2
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141
