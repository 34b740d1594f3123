"""A server on loopback that stands in for every download."""

import contextlib
import dataclasses
import hashlib
import http.server
import threading
from types import SimpleNamespace

from embedcore.datasets import downloads
from embedcore.datasets.downloads import DOWNLOADS


@contextlib.contextmanager
def serving(files, patch, cache):
    """`files` holds each download's content. Each of `faults`, a status and a body, spoils one answer."""
    state = SimpleNamespace(faults=[], requests=0)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            whole = files[self.path.split("/")[1]]
            status, body = state.faults.pop(0) if state.faults else (200, whole)
            self.send_response(status)
            self.send_header("Content-Length", str(len(whole)))
            self.end_headers()
            self.wfile.write(body)

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name, download in list(DOWNLOADS.items()):
        content = files.get(name, b"")
        local = dataclasses.replace(
            download,
            url=f"http://127.0.0.1:{server.server_port}/{name}/{download.file_name}",
            checksum=f"md5:{hashlib.md5(content).hexdigest()}",
            size=len(content),
        )
        patch.setitem(DOWNLOADS, name, local)
    patch.setattr(downloads, "RETRIES", 0)  # each waits a second or more
    patch.setattr(downloads, "_nltk_folders", lambda: [cache / "nltk_data"])
    patch.setenv("EMBEDCORE_CACHE", str(cache))
    patch.setenv("no_proxy", "127.0.0.1")
    state.stop = lambda: (server.shutdown(), server.server_close())
    try:
        yield state
    finally:
        state.stop()
