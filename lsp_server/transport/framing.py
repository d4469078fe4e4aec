"""LSP's base protocol: the headers that cut a stream of bytes into messages."""

import json
import re
from typing import BinaryIO

PARSE_ERROR = -32700

# Not anchored: the body of a message with a wrong length runs into the next one's header.
_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})\s*$", re.IGNORECASE)
_OTHER_CHARSET = re.compile(rb'content-type:.*charset=(?!"?utf-?8\b)', re.IGNORECASE)


class FramingError(Exception):
    """One message is lost. The next can still be read."""


def read_message(stream: BinaryIO) -> bytes:
    """The next message's body, or nothing at the end of the stream."""
    length, has_headers, is_utf8 = 0, False, True
    for line in stream:
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif line.startswith(b"{") or (has_headers and not line.strip()):
            if not length or line.strip():
                raise FramingError("The message has no valid Content-Length header")
            body = stream.read(length)
            if not is_utf8:
                raise FramingError("The message's charset must be utf-8")
            return body
        has_headers = has_headers or bool(line.strip())
        is_utf8 = is_utf8 and not _OTHER_CHARSET.match(line)
    return b""


class FramedWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        self._stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self._stream.flush()

    def close(self) -> None:
        self._stream.close()


def write_message(stream: BinaryIO, **members: object) -> None:
    FramedWriter(stream).write(json.dumps({"jsonrpc": "2.0", **members}).encode())
