"""UMAP and t-SNE in a process of their own, without torch.

There UMAP's long compilation blocks nothing, and numba's threads cannot clash with torch's.
A request is a line of JSON and then the rows' bytes; the reply is a line of JSON.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import asdict
from pathlib import Path

import numpy as np

from embedcore.errors import InputError
from embedcore.maps.layout import Layout
from embedcore.maps.projection import embed
from embedcore.storage import cache_folder

WARM_UP_ROWS = np.random.default_rng(0).normal(size=(60, 8)).astype(np.float32)


class MapWorker:
    """Starts the process when first needed, and again if it dies."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.warm = False
        self._lock = threading.Lock()
        self._spare_cache: tempfile.TemporaryDirectory[str] | None = None

    def warm_up(self) -> None:
        compiled_before = any(self._numba_cache().iterdir())
        self.embed(WARM_UP_ROWS, Layout())
        if not compiled_before:  # compiling leaves the process twice the size that it needs to be
            with self._lock:
                self.stop()
            self.embed(WARM_UP_ROWS, Layout())

    def embed(self, rows: np.ndarray, layout: Layout) -> np.ndarray:
        with self._lock:
            for attempt in range(3):
                if attempt == 2:  # dying twice running suggests that its compiled code is damaged
                    shutil.rmtree(self._numba_cache(), ignore_errors=True)
                with contextlib.suppress(OSError, json.JSONDecodeError):
                    points = self._request(rows, layout)
                    self.warm = self.warm or layout.method == "umap"
                    return points
                self.stop()
        raise InputError("The process that draws maps stopped three times on this one. Try fewer words.")

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process, self.warm = None, False

    def _numba_cache(self) -> Path:
        folder = cache_folder() / "numba"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
        self._spare_cache = self._spare_cache or tempfile.TemporaryDirectory()
        return Path(self._spare_cache.name)

    def _request(self, rows: np.ndarray, layout: Layout) -> np.ndarray:
        if self.process is None or self.process.poll() is not None:
            environment = {"NUMBA_CACHE_DIR": str(self._numba_cache()), **os.environ}
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[2],  # where embedcore is, installed or not
                env=environment,
            )
        assert self.process.stdin and self.process.stdout
        header = json.dumps({"shape": rows.shape, "layout": asdict(layout)})
        self.process.stdin.write(f"{header}\n".encode() + rows.astype(np.float32).tobytes())
        self.process.stdin.flush()
        return np.array(json.loads(self.process.stdout.readline()), np.float32)


class WithoutPandas:
    """scikit-learn imports pandas if it can, and with it pyarrow: 65 MB that no map uses."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def serve() -> None:
    """Answer requests until the parent closes the pipe."""
    sys.meta_path.insert(0, WithoutPandas())
    if hasattr(os, "nice"):
        os.nice(10)  # pages and training come first
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout, sys.stderr
    for line in requests:
        request = json.loads(line)
        count, width = request["shape"]
        rows = np.frombuffer(requests.read(4 * count * width), np.float32).reshape(count, width)
        print(json.dumps(embed(rows.copy(), Layout(**request["layout"])).tolist()), file=replies, flush=True)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
