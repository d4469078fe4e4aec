"""The numbers under which things are counted. They are part of the database's format."""

import hashlib
from functools import lru_cache

_MASK = 2**63 - 1
_ODD = 0x1E3779B97F4A7C15


def key_of(*parts: object) -> int:
    text = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) & _MASK


word_key = lru_cache(maxsize=2**15)(key_of)


def joined(key: int, other: int) -> int:
    """The key of one thing followed by another, at a fraction of the cost of `key_of`."""
    return (key * _ODD + other + (key >> 31)) & _MASK
