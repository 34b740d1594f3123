"""The cache and data folders, atomic writes, and the disk cache."""

import contextlib
import logging
import os
import signal
import stat
import threading
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from embedcore.errors import InputError
from embedcore.resources.limits import limits

T = TypeVar("T")
PACKAGED_DATA = Path(__file__).parents[1] / "data"
COMPILED_SUFFIX = ".code"  # of cached machine code
WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
log = logging.getLogger(__name__)
_unfinished: set[Path] = set()


def cache_folder() -> Path:
    if chosen := os.environ.get("EMBEDCORE_CACHE"):
        return Path(chosen)
    import platformdirs  # here, so that the GPU benchmark runs without it

    return platformdirs.user_cache_path("embedcore")


def data_folder() -> Path:
    """The folder for users' data, which unlike the cache cannot be rebuilt."""
    if chosen := os.environ.get("EMBEDCORE_DATA"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("embedcore")


def as_path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def check_writable(path: Path) -> None:
    """Refuse a path that `atomic_write` could not or should not write."""
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        mode = None
    except OSError as error:
        raise _cannot_write(path, error) from error
    folder = Path(os.path.realpath(path)).parent if path.is_symlink() else path.parent
    if not folder.is_dir():
        raise InputError("Cannot write {path}: the folder {folder} does not exist.", path=path, folder=folder)
    if mode is not None:
        if stat.S_ISDIR(mode):
            raise InputError("Cannot write {path}: it is a folder.", path=path)
        if not stat.S_ISREG(mode):
            raise InputError("Cannot write {path}: it is a device, a pipe or a socket.", path=path)
        # The system lets root write anything, so the mode is asked as well.
        if not (mode & WRITE_BITS and os.access(path, os.W_OK)):
            raise InputError("Cannot write {path}: it is read-only.", path=path)
    if not os.access(folder, os.W_OK):
        raise InputError(
            "Cannot write {path}: permission to write in {folder} is denied.", path=path, folder=folder
        )


def _cannot_write(path: Path, error: OSError) -> InputError:
    return InputError("Cannot write {path}: {cause}.", path=path, cause=error.strerror or str(error))


@contextlib.contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only if the block succeeds.

    A symbolic link is written through, and a file that was there keeps its mode and, if allowed, its owner.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    try:
        with _temporary(target.with_name(f".{uuid.uuid4().hex}.part")) as temporary:
            old = target.stat() if target.exists() else None
            if old:
                temporary.touch(0o600)  # what was private stays so while it is written
            yield temporary
            if old:
                _inherit(temporary, old)
            temporary.replace(target)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _inherit(path: Path, old: os.stat_result) -> None:
    for owner in (-1, old.st_uid):  # the group alone first: only root may give a file away
        with contextlib.suppress(OSError, AttributeError):  # Windows has no chown
            os.chown(path, owner, old.st_gid)
    with contextlib.suppress(OSError):  # some file systems have no modes
        path.chmod(stat.S_IMODE(old.st_mode))


@contextlib.contextmanager
def _temporary(path: Path) -> Iterator[Path]:
    """The file is gone after the block, even if a signal ends the process within it.

    A program's own handler is left alone. Python lets only the main thread set one.
    """
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [
        number for number in ENDING_SIGNALS if is_main and signal.getsignal(number) is signal.SIG_DFL
    ]
    _unfinished.add(path)
    try:
        for number in unhandled:
            signal.signal(number, _clean_up_and_exit)
        yield path
    finally:
        with contextlib.suppress(OSError):
            path.unlink()
        _unfinished.discard(path)
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def _clean_up_and_exit(number: int, _frame: object) -> None:
    for path in list(_unfinished):
        with contextlib.suppress(OSError):
            path.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def is_cached(name: str) -> bool:
    return os.access(cache_folder() / "results" / name, os.R_OK)


def read_cached(name: str, load: Callable[[Path], T]) -> T | None:
    """An entry of the disk cache, or None if it is absent or damaged."""
    path = cache_folder() / "results" / name
    if not is_cached(name):
        return None
    try:
        value = load(path)
    except Exception as error:  # however it is damaged, the cure is to rebuild it
        log.warning("Rebuilding the cached %s: %s", name, error)
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return value


def write_cached(name: str, save: Callable[[Path], object]) -> None:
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
