"""A hub on loopback that can misbehave, and a bundle whose backbone it serves."""

import dataclasses
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.manifest import BackboneSpec, RemoteFile, write_manifest

FILES = {"config.json": b"{}", "weights.bin": bytes(range(256)) * 4000}
COMMIT = "c0ffee" + "0" * 34
TOTAL = sum(map(len, FILES.values()))


def described(name, data):
    return RemoteFile(name, len(data), hashlib.sha256(data).hexdigest())


BACKBONE = BackboneSpec("acme/tiny", "v1", tuple(described(*item) for item in FILES.items()))


def write_bundle(folder, name="tiny", backbone=BACKBONE, **changes):
    """Sound as far as files go, but no model."""
    folder.mkdir(parents=True)
    (folder / "own.bin").write_bytes(b"own")
    files = (described("own.bin", b"own"),)
    shipped = dataclasses.replace(open_bundle("en-de-wmt16").manifest, is_research=False)
    changes = {"name": name, "backbones": {"backbone": backbone}, "files": files} | changes
    write_manifest(folder, dataclasses.replace(shipped, **changes))
    return folder


def write_backbone(folder):
    folder.mkdir()
    for name, data in FILES.items():
        (folder / name).write_bytes(data)
    return folder


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        fault, name = self.server.fault, self.path.partition("?")[0].rpartition("/")[2]
        repository = self.path[1:].partition("/resolve/")[0]
        if self.server.repositories and repository in self.server.repositories:
            self._send_from(self.server.repositories[repository], name, fault)
        elif self.server.repositories:
            self.send_error(401)
        elif name in self.server.redirects:
            self.send_response(302)
            self.send_header("Location", self.server.redirects[name])
            self.end_headers()
        elif fault == "busy once":
            self.server.fault = None
            self.send_error(503)
        elif self.server.limits:
            self.send_response(429)
            for header in self.server.limits.pop(0).items():
                self.send_header(*header)
            self.end_headers()
        elif isinstance(fault, int):
            self.send_error(fault)
        elif name not in self.server.files:
            self.send_error(404)
        else:
            self._send(self.server.files[name], fault)

    def _send_from(self, files, name, fault):
        """As the hub does: the first answer names the commit, and points to the file."""
        if name not in files:
            self.send_error(404)
        elif self.path.endswith("?cached"):
            self._send(files[name], fault if name.endswith(".bin") else None)
        else:
            self.send_response(307)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("Location", f"{self.path}?cached")
            self.end_headers()

    def _send(self, data, fault):
        data = {"corrupt": data[::-1], "longer": data + b"x"}.get(fault, data)
        tag = f'"{hashlib.sha256(data).hexdigest()}"'
        resumes = fault != "no ranges" and self.headers.get("If-Range", tag) == tag
        asked = self.headers.get("Range", "bytes=0-") if resumes else "bytes=0-"
        start = int(asked.removeprefix("bytes=").rstrip("-"))
        if start >= len(data):
            self.send_error(416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.send_header("ETag", tag)
        self.end_headers()
        is_cut = fault in ("stops", "stops once", "hangs") and len(data) > 100_000
        if is_cut and fault == "stops once":
            self.server.fault = None
        self.wfile.write(data[start : len(data) // 2 if is_cut else None])
        if is_cut and fault == "hangs":
            self.server.hanging.set()
            self.server.released.wait()

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Also gives the test an empty model folder."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.fault, server.requests = None, []
    server.files, server.redirects = dict(FILES), {}
    server.limits = []  # the headers of each 429 that it begins with
    server.repositories = {}  # if it has any, it serves those alone
    server.hanging, server.released = threading.Event(), threading.Event()
    server.address = f"http://127.0.0.1:{server.server_port}"
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "hf_hub_offline"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "models"))
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()
