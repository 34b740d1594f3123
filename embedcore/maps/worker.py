"""UMAP and t-SNE in a process of their own, without torch.

There UMAP can be made to compile less (lean_umap.py), with no effect on the caller's own numba and umap.
Each message is a line of JSON, and then the bytes of any matrix. A request is answered by reports of
progress, some of which hold a stage of the map, and then by the finished map.
"""

import atexit
import contextlib
import gc
import hashlib
import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from embedcore.errors import InputError
from embedcore.maps.projection import Embedder, Layout, Report, ignore, tsne_points
from embedcore.resources import storage
from embedcore.resources.limits import profile
from embedcore.resources.storage import COMPILED_SUFFIX, cache_folder
from embedcore.vectors.linalg import unit_rows

MANY, FEW = 1100, 60  # UMAP has one optimiser for up to 1,024 points, and another for more
FEWEST_KEPT = 1000
LAYOUT_MODULES = ("projection", "umap_layout", "neighbour_graph", "lean_umap")


def _cached_name(rows: np.ndarray, layout: Layout) -> str:
    """It changes with the code, so that a seed gives the map that this release would compute."""
    libraries = [importlib.metadata.version(name) for name in ("umap-learn", "scikit-learn")]
    digest = hashlib.sha256(repr([rows.shape, layout, libraries]).encode())
    for module in LAYOUT_MODULES:
        digest.update(Path(__file__).with_stem(module).read_bytes())
    digest.update(np.ascontiguousarray(rows, np.float32).data)
    return f"map-{digest.hexdigest()[:24]}.npz"


def _read_points(path: Path) -> np.ndarray:
    with path.open("rb") as stream, np.load(stream) as stored:  # a zip file, so it has a checksum
        return stored["points"]


def _write_points(points: np.ndarray, path: Path) -> None:
    with storage.atomic_write(path) as temporary, temporary.open("wb") as stream:
        np.savez(stream, points=points)


def _send(pipe: IO[bytes], matrix: np.ndarray | None, **header: object) -> None:
    pipe.write(f"{json.dumps(header | {'shape': None if matrix is None else matrix.shape})}\n".encode())
    if matrix is not None:
        pipe.write(np.ascontiguousarray(matrix, np.float32).data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> tuple[Any, dict[str, Any]]:
    """The matrix or None, and the header."""
    if not (line := pipe.readline()).endswith(b"\n"):
        raise BrokenPipeError
    header = json.loads(line)
    if header["shape"] is None:
        return None, header
    matrix = np.empty(header["shape"], np.float32)
    if pipe.readinto(matrix.data) != matrix.nbytes:  # type: ignore[attr-defined]
        raise BrokenPipeError
    return matrix, header


class MapWorker:
    """Starts the process when first needed, and again if it dies. One that `yields` runs at low priority."""

    def __init__(self, yields: bool = False) -> None:
        self.yields = yields
        self._spare_cache: tempfile.TemporaryDirectory[str] | None = None
        self._forget_process()
        atexit.register(self.stop)
        if hasattr(os, "register_at_fork"):  # two processes on one pipe would get each other's maps
            os.register_at_fork(after_in_child=self._forget_process)

    def _forget_process(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.warm = False
        self._used = 0.0
        self._lock = threading.Lock()

    def is_compiled(self) -> bool:
        return any(self._numba_cache().rglob(f"*{COMPILED_SUFFIX}"))

    def compile_for(self, points: int) -> None:
        self._compute(unit_rows(np.random.default_rng(0).normal(size=(points, 8))), Layout(), ignore)

    def warm_up(self) -> None:
        self.compile_for(MANY)
        self.compile_for(FEW)

    def rest(self, idle_seconds: float = 0) -> None:
        """End the process, unless it is at work or was a moment ago. The next map starts another."""
        if self._lock.acquire(blocking=False):
            try:
                if time.monotonic() - self._used >= idle_seconds:
                    self.stop()
            finally:
                self._lock.release()

    def embed(self, rows: np.ndarray, layout: Layout, report: Report = ignore) -> np.ndarray:
        """UMAP or t-SNE of distinct dense rows. If `report` raises, the work stops.

        Under the local profile a large map is kept in the disk cache: its points alone, without any words.
        """
        if len(rows) < FEWEST_KEPT or profile() != "local":
            return self._compute(rows, layout, report)
        name = _cached_name(rows, layout)
        if (points := storage.read_cached(name, _read_points)) is None:
            points = self._compute(rows, layout, report)
            storage.write_cached(name, partial(_write_points, points))
        return points

    def _compute(self, rows: np.ndarray, layout: Layout, report: Report) -> np.ndarray:
        with self._lock:
            for attempt in range(3):
                if attempt == 2:  # dying twice running suggests that its compiled code is damaged
                    shutil.rmtree(self._numba_cache(), ignore_errors=True)
                try:
                    points = self._request(rows, layout, report)
                except (OSError, ValueError):  # a broken or closed pipe, or half a reply
                    self.stop()
                except BaseException:  # an interrupt or Cancel: the next request would get this one's reply
                    self.stop()
                    raise
                else:
                    self.warm = self.warm or layout.method == "umap"
                    self._used = time.monotonic()
                    return points
        raise InputError("The projection process stopped three times on this map. Try fewer words.")

    def kill(self) -> None:
        """Kill the process from another thread, to end a wait for its reply."""
        if process := self.process:
            process.kill()

    def stop(self) -> None:
        process, self.process, self.warm = self.process, None, False  # at exit, two threads may be here
        if process:
            process.kill()
            process.communicate()

    def _numba_cache(self) -> Path:
        folder = cache_folder() / "umap"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
        self._spare_cache = self._spare_cache or tempfile.TemporaryDirectory()
        return Path(self._spare_cache.name)

    def _request(self, rows: np.ndarray, layout: Layout, report: Report) -> np.ndarray:
        if self.process is None or self.process.poll() is not None:
            # A cache of its own: numba would hand code compiled there to the caller's umap as well.
            environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
            environment["NUMBA_CACHE_DIR"] = str(self._numba_cache())
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, *(["--yield"] if self.yields else [])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=Path(__file__).parents[2],  # where embedcore is, installed or not
                env=environment,
            )
        assert self.process.stdin and self.process.stdout
        _send(self.process.stdin, rows, layout=asdict(layout))
        while True:
            points, header = _receive(self.process.stdout)
            if "fraction" not in header:
                return points
            report(header["fraction"], points)


WORKER = MapWorker()  # the library's


class WithoutPandas:
    """scikit-learn imports pandas if it can, and with it pyarrow: 65 MB that no map uses."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def serve() -> None:
    """Answer requests until the parent closes the pipe."""
    sys.meta_path.insert(0, WithoutPandas())
    gc.set_threshold(50_000)  # compiling makes objects by the million
    if "--yield" in sys.argv and hasattr(os, "nice"):
        os.nice(10)  # pages and training come first
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr

    def report(fraction: float, points: np.ndarray | None) -> None:
        _send(replies, points, fraction=fraction)

    while True:
        rows, header = _receive(requests)
        layout = Layout(**header["layout"])
        _send(replies, (_load_umap() if layout.method == "umap" else tsne_points)(rows, layout, report))
        del rows


@cache
def _load_umap() -> Embedder:
    from numba.core import caching

    from embedcore.maps.lean_umap import import_umap
    from embedcore.resources.code_cache import CheckedCacheFile

    caching.IndexDataCacheFile = CheckedCacheFile
    import_umap()
    from embedcore.maps.umap_layout import umap_points

    return umap_points


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
