"""Files an answer so that it can be found and read only by someone who has the question.

An answer quotes a client's words, so it is enciphered with a key that is a hash of the question.
The hash of the answer is both the nonce and the check against damage, as in SIV.
"""

import hashlib

_NAME_BYTES = 16
_TAG_BYTES = 16


class Seal:
    def __init__(self, question: bytes) -> None:
        self.name = hashlib.blake2b(question, digest_size=_NAME_BYTES, person=b"name").digest()
        self._key = hashlib.blake2b(question, digest_size=32, person=b"key").digest()

    def close(self, answer: bytes) -> bytes:
        tag = self._tag(answer)
        return tag + self._ciphered(answer, tag)

    def open(self, sealed: bytes) -> bytes | None:
        """None if it is damaged."""
        tag = sealed[:_TAG_BYTES]
        answer = self._ciphered(sealed[_TAG_BYTES:], tag)
        return answer if self._tag(answer) == tag else None

    def _tag(self, answer: bytes) -> bytes:
        return hashlib.blake2b(answer, digest_size=_TAG_BYTES, key=self._key).digest()

    def _ciphered(self, data: bytes, tag: bytes) -> bytes:
        stream = hashlib.shake_256(self._key + tag).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
