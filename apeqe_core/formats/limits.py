"""How large a file may be. Each limit lies well above real jobs."""

from apeqe_core.formats.errors import FormatError

MAX_MEGABYTES = 256
MAX_SEGMENTS = 500_000
MAX_SEGMENT_LENGTH = 1_000_000
MAX_PROBLEMS = 1_000
MAX_DEPTH = 100
"""Of the elements inside one XML unit, and of the levels of a resource file."""
MAX_MEMBERS = 20_000
MAX_EXPANSION = 200
"""How many times its packed size a member of more than `SMALL_MEMBER` bytes may be."""
SMALL_MEMBER = 10 * 2**20


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise FormatError(f"is larger than the limit of {MAX_MEGABYTES} MB; split it")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise FormatError(f"is nested deeper than the limit of {MAX_DEPTH}")


def check_count(segments: int) -> None:
    if segments > MAX_SEGMENTS:
        raise FormatError(f"has more than the limit of {MAX_SEGMENTS:,} segments; split it")


def check_unpacked_size(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise FormatError(f"unpacks to more than the limit of {MAX_MEGABYTES} MB of text; split it")
