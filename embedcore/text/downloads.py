"""Getting a download whole or not at all."""

import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from embedcore import storage
from embedcore.errors import InputError, unknown_choice
from embedcore.text.download_list import DOWNLOADS, Download

__all__ = ["DOWNLOADS", "Download", "fetch", "is_present"]

Progress = Callable[[float], None]
TIMEOUT_SECONDS = 20


def is_present(name: str) -> bool:
    return _in_nltk_data(name) is not None or os.path.isfile(_cached(name))  # noqa: PTH113 (never raises)


def fetch(name: str, progress: Progress | None = None) -> Path:
    """The file or folder that holds this data, downloaded unless a sound copy is already here."""
    if found := _in_nltk_data(name):
        return found
    import pooch  # slow to import, as is requests
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    download, path = DOWNLOADS[name], _cached(name)
    bar = _Bar(progress or (lambda _: None), download.size)
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
    by_hand = f"You can save a copy of {download.url} as {path}."
    try:
        pooch.retrieve(download.url, download.checksum, path.name, path.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "an error")
        raise InputError(f"Could not download {name}: the server answered {status}. {by_hand}") from error
    except requests.RequestException as error:
        cause = "the connection broke off." if bar.done else "no connection. Are you offline?"
        raise InputError(f"Could not download {name}: {cause} {by_hand}") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f"The download of {name} failed its checksum and was discarded. {by_hand}"
        ) from error
    except OSError as error:
        raise InputError(
            f"Cannot save {name} in {path.parent}: {error.strerror or error}. Set EMBEDCORE_CACHE to a "
            "folder that can be written to."
        ) from error
    return path


def _cached(name: str) -> Path:
    return storage.cache_folder() / "downloads" / DOWNLOADS[name].file_name


def _nltk_folders() -> list[Path]:
    """Where NLTK looks. Asking NLTK itself would cost a second of imports."""
    given = [Path(folder) for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    prefixes = [sys.prefix, "/usr", "/usr/local"]
    parents = [Path(prefix, below) for prefix in prefixes for below in ("", "share", "lib")]
    homes = [Path(home) for home in (os.path.expanduser("~"), os.environ.get("APPDATA")) if home]  # noqa: PTH111
    return given + [parent / "nltk_data" for parent in homes + parents]


def _in_nltk_data(name: str) -> Path | None:
    if name not in DOWNLOADS:
        raise unknown_choice("download", name, DOWNLOADS)
    copies = (folder / "corpora" / copy for folder in _nltk_folders() for copy in (f"{name}.zip", name))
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
