"""Machine code on disk, with checksums. numba's own cache runs whatever a damaged file holds."""

import hashlib
import logging
import pickle
from pathlib import Path
from typing import Any

from embedcore.errors import InputError
from embedcore.resources import storage

log = logging.getLogger(__name__)


def read_code(path: Path, context: bytes) -> bytes | None:
    """None if the file is absent, damaged, or was written in another context."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, code = content[:32], content[32:]
    return code if checksum == hashlib.sha256(context + code).digest() else None


def write_code(path: Path, context: bytes, code: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with storage.atomic_write(path) as temporary:
            temporary.write_bytes(hashlib.sha256(context + code).digest() + code)
    except (InputError, OSError) as error:
        log.warning("Could not cache %s: %s", path.name, error)


class CheckedCacheFile:
    """Stands in for `numba.core.caching.IndexDataCacheFile`: a file for each signature, and no index."""

    def __init__(self, cache_path: str, filename_base: str, source_stamp: object) -> None:
        self._folder, self._name, self._stamp = Path(cache_path), filename_base, source_stamp

    def load(self, key: object) -> Any:
        """None makes numba compile the function, and save it again."""
        code = read_code(self._path(key), self._context(key))
        return pickle.loads(code) if code else None

    def save(self, key: object, compiled: Any) -> None:
        from numba.core.serialize import dumps

        write_code(self._path(key), self._context(key), dumps(compiled))

    def flush(self) -> None:
        for path in self._folder.glob(f"{self._name}.*{storage.COMPILED_SUFFIX}"):
            path.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self._folder / f"{self._name}.{digest}{storage.COMPILED_SUFFIX}"

    def _context(self, key: object) -> bytes:
        import numba

        return repr([self._name, key, self._stamp, numba.__version__]).encode()
