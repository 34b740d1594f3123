"""numba's cache of machine code, with checksums. numba's own runs whatever a damaged file holds."""

import hashlib
import logging
import pickle
from pathlib import Path
from typing import Any

import numba
from numba.core.serialize import dumps

from embedcore.errors import InputError
from embedcore.resources import storage

log = logging.getLogger(__name__)


class CheckedCacheFile:
    """Stands in for `numba.core.caching.IndexDataCacheFile`: a file for each signature, and no index."""

    def __init__(self, cache_path: str, filename_base: str, source_stamp: object) -> None:
        self._folder, self._name, self._stamp = Path(cache_path), filename_base, source_stamp

    def load(self, key: object) -> Any:
        """None makes numba compile the function, and save it again."""
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, code = content[:32], content[32:]
        return pickle.loads(code) if checksum == self._checksum(key, code) else None

    def save(self, key: object, compiled: Any) -> None:
        code = dumps(compiled)
        try:
            with storage.atomic_write(self._path(key)) as temporary:
                temporary.write_bytes(self._checksum(key, code) + code)
        except InputError as error:
            log.warning("Could not cache %s: %s", self._name, error)

    def flush(self) -> None:
        for path in self._folder.glob(f"{self._name}.*{storage.COMPILED_SUFFIX}"):
            path.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self._folder / f"{self._name}.{digest}{storage.COMPILED_SUFFIX}"

    def _checksum(self, key: object, code: bytes) -> bytes:
        """It also fails for the code of another function, source file or release of numba."""
        context = repr([self._name, key, self._stamp, numba.__version__])
        return hashlib.sha256(context.encode() + code).digest()
