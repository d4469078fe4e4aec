"""Stands for a fork: hands it its streams and signals, and ends as it does.

proxy.py SCRIPT [ARGUMENT...]
"""

import marshal
import os
import signal
import socket
import sys

with socket.socket(socket.AF_UNIX) as server, server.makefile("rb") as answers:
    server.connect(os.environ["APEQE_FORK_SERVER"])
    socket.send_fds(server, [b"."], [0, 1, 2, os.open(".", os.O_RDONLY)])
    server.sendall(b"%a\n" % [sys.argv[1:], dict(os.environ)])
    fork = marshal.load(answers)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: os.kill(fork, number))
    os.closerange(0, 3)
    status = marshal.load(answers)

if status < 0:
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    signal.raise_signal(-status)
os._exit(status)
