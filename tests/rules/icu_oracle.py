"""Says which of a JSON list of messages the ICU that Node.js is installed with accepts.

It is a program, since that ICU needs a newer C++ library than a test's process may have loaded.
"""

import ctypes
import json
import shutil
import sys
from pathlib import Path


def verdicts(messages):
    folder = Path(shutil.which("node")).resolve().parents[1] / "lib"
    path = min(folder.glob("libicui18n.so.*"))
    library, version = ctypes.CDLL(str(path)), path.name.split(".")[2]
    open_message, close = (getattr(library, f"umsg_{name}_{version}") for name in ("open", "close"))
    open_message.restype = ctypes.c_void_p
    for text in messages:
        status, data = ctypes.c_int(0), text.encode("utf-16-le")
        message = open_message(data, len(data) // 2, b"de", None, ctypes.byref(status))
        close(ctypes.c_void_p(message))
        yield status.value <= 0


if __name__ == "__main__":
    json.dump(list(verdicts(json.load(sys.stdin))), sys.stdout)
