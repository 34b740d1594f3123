"""Getting a download whole or not at all."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, sentences
from embedcore.resources import storage
from embedcore.text.download_list import DOWNLOADS, Download

__all__ = ["DOWNLOADS", "Download", "fetch", "is_present", "present_among"]

Progress = Callable[[float], None]
TIMEOUT_SECONDS = 20
RETRIES = 2


def is_present(name: str) -> bool:
    return bool(present_among([name]))


def present_among(names: Iterable[str]) -> set[str]:
    """Menus ask at every rerun, so this looks for NLTK's folders only once."""
    folders = [folder for folder in _nltk_folders() if os.access(folder, os.F_OK)]
    return {name for name in names if _in_nltk_data(name, folders) or os.path.isfile(_cached(name))}  # noqa: PTH113 (never raises)


def fetch(name: str, progress: Progress | None = None) -> Path:
    """The file or folder that holds this data, downloaded unless a sound copy is already here."""
    if found := _in_nltk_data(name, _nltk_folders()):
        return found
    import requests  # slow to import, as is pooch

    download, path = DOWNLOADS[name], _cached(name)
    bar = _Bar(progress or (lambda _: None), download.size)
    try:
        _retrieve(download, path, bar)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "?")
        cause = msg("Could not download {name}: the server answered {status}.", name=name, status=status)
        raise _failure(name, cause) from error
    except requests.RequestException as error:
        if bar.done:
            cause = msg("Could not download {name}: the connection broke off.", name=name)
        else:
            cause = msg("Could not download {name}: no connection. Are you offline?", name=name)
        raise _failure(name, cause) from error
    except InputError:
        raise
    except ValueError as error:
        cause = msg("The download of {name} failed its checksum and was discarded.", name=name)
        raise _failure(name, cause) from error
    except OSError as error:
        raise InputError(
            "Cannot save {name} in {folder}: {cause}. Set EMBEDCORE_CACHE to a folder that can be "
            "written to.",
            name=name,
            folder=path.parent,
            cause=error.strerror or str(error),
        ) from error
    return path


def _retrieve(download: Download, path: Path, bar: "_Bar") -> None:
    import pooch

    def attempt(url: str, file: Any, _: object) -> None:
        bar.done = 0
        pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)(url, file, None)

    pooch.get_logger().setLevel(logging.WARNING)
    store = pooch.Pooch(
        path.parent, "", {path.name: download.checksum}, {path.name: download.url}, retry_if_failed=RETRIES
    )
    store.fetch(path.name, downloader=attempt)


def _failure(name: str, cause: str) -> InputError:
    by_hand = msg("You can save a copy of {url} as {path}.", url=DOWNLOADS[name].url, path=_cached(name))
    return InputError(sentences(cause, by_hand))


def _cached(name: str) -> Path:
    return storage.cache_folder() / "downloads" / DOWNLOADS[name].file_name


def _nltk_folders() -> list[Path]:
    """Where NLTK looks. Asking NLTK itself would cost a second of imports."""
    given = [Path(folder) for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    prefixes = [sys.prefix, "/usr", "/usr/local"]
    parents = [Path(prefix, below) for prefix in prefixes for below in ("", "share", "lib")]
    homes = [Path(home) for home in (os.path.expanduser("~"), os.environ.get("APPDATA")) if home]  # noqa: PTH111
    return given + [parent / "nltk_data" for parent in homes + parents]


def _in_nltk_data(name: str, folders: list[Path]) -> Path | None:
    if name not in DOWNLOADS:
        raise unknown_choice(msg("download"), name, DOWNLOADS)
    copies = (folder / "corpora" / copy for folder in folders for copy in (f"{name}.zip", name))
    return next((path for path in copies if os.access(path, os.R_OK)), None)


@dataclass
class _Bar:
    """The progress bar that pooch expects. It resets and refills one at the end, so this never goes back."""

    report: Progress
    size: int
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.report(min(self.done / self.size, 1.0))

    def reset(self) -> None:
        self.done = self.size

    def close(self) -> None:
        """There is nothing to release."""
