"""Where things go on disk, and how they get there whole."""

import contextlib
import logging
import os
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from embedcore.errors import InputError
from embedcore.limits import limits

T = TypeVar("T")
PACKAGED_DATA = Path(__file__).parent / "data"
log = logging.getLogger(__name__)


def cache_folder() -> Path:
    if chosen := os.environ.get("EMBEDCORE_CACHE"):
        return Path(chosen)
    import platformdirs  # here, so that the GPU benchmark runs without it

    return platformdirs.user_cache_path("embedcore")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only if the block succeeds."""
    temporary = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def is_remembered(name: str) -> bool:
    return os.access(cache_folder() / "results" / name, os.R_OK)


def recall(name: str, load: Callable[[Path], T]) -> T | None:
    """An entry of the disk cache, or None if it is absent or damaged."""
    path = cache_folder() / "results" / name
    if not is_remembered(name):
        return None
    try:
        value = load(path)
    except Exception as error:  # however it is damaged, the cure is to rebuild it
        log.warning("Rebuilding the cached %s: %s", name, error)
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return value


def remember(name: str, save: Callable[[Path], object]) -> None:
    """Add an entry to the disk cache and drop the least recently used. A read-only cache is no error."""
    folder = cache_folder() / "results"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        save(folder / name)
        room = limits().disk_cache_bytes
        for entry in sorted(folder.iterdir(), key=lambda entry: -entry.stat().st_mtime):
            room -= entry.stat().st_size
            if room < 0:
                entry.unlink()
    except (OSError, InputError) as error:
        log.warning("Could not cache %s: %s", name, error)
