"""Files an answer so that it can be found and read only by someone who has the question.

An answer quotes a client's words, so it is encrypted (AES-SIV) with a hash of the question as key.
"""

import hashlib


class Seal:
    def __init__(self, question: bytes) -> None:
        # The server's start should not wait for this library.
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV

        self.name = hashlib.blake2b(question, digest_size=16, person=b"name").digest()
        self._cipher = AESSIV(hashlib.blake2b(question, person=b"key").digest())

    def close(self, answer: bytes) -> bytes:
        return self._cipher.encrypt(answer, None)

    def open(self, sealed: bytes) -> bytes | None:
        """None if it is damaged."""
        from cryptography.exceptions import InvalidTag

        try:
            return self._cipher.decrypt(sealed, None)
        except (InvalidTag, ValueError):
            return None
