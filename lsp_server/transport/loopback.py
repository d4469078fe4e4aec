"""The only address that a server listens on."""

import os
import socket

from apeqe_core.errors import ApeqeError

LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise ApeqeError(f"cannot listen on port {port}: {reason}") from None
