"""The data that can be downloaded, and fetching it whole or not at all."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from embedcore.errors import InputError, unknown_choice
from embedcore.messages import msg, sentences
from embedcore.resources import storage

Kind = Literal["corpus", "vectors", "labelled", "pairs", "senses", "benchmark"]
NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{0}.zip"
# NLTK adds each new address to these corpora, so they are taken from one commit.
NLTK_2023_URL = NLTK_URL.replace("gh-pages", "5db857e6f7df11eabb5e5665836db9ec8df07e28")
GENSIM_URL = "https://github.com/RaRe-Technologies/gensim-data/releases/download/{0}/{0}.gz"
CHINESE_URL = (
    "https://raw.githubusercontent.com/SophonPlus/ChineseNlpCorpus/"
    "a0b781d72158bde242c0626c9e354d2b328865ff/datasets/{0}/{0}.{1}"
)
CWE_URL = (
    "https://raw.githubusercontent.com/Leonard-Xu/CWE/bc55e88a4be9480d585f009e36ce169ec041ae15/data/{0}.txt"
)
CWE = msg("MIT, as distributed with CWE (Chen and others, 2015)")
UNSTATED = msg("None stated; collected in SophonPlus/ChineseNlpCorpus")
CC_BY = msg("Creative Commons Attribution 4.0")
PDDL = msg("Open Data Commons Public Domain Dedication and License")


@dataclass(frozen=True)
class Download:
    about: str
    kind: Kind
    size: int  # in bytes
    licence: str
    checksum: str
    url: str

    @property
    def file_name(self) -> str:
        return self.url.rsplit("/", 1)[1]


def _glove(dim: int, size: int, checksum: str) -> Download:
    about = msg("GloVe from Wikipedia and Gigaword: 400,000 words, {dim} dimensions", dim=dim)
    return Download(about, "vectors", size, PDDL, checksum, GENSIM_URL.format(f"glove-wiki-gigaword-{dim}"))


# The MD5 checksums are those that NLTK's index and gensim-data publish.
DOWNLOADS = {
    "reuters": Download(
        msg("Reuters-21578: financial news of 1987"),
        "corpus",
        6_378_691,
        msg("Copyright Reuters Ltd; for research only"),
        "md5:c2acb24d5cccf8035e0fe8d29f440a68",
        NLTK_URL.format("reuters"),
    ),
    "brown": Download(
        msg("The Brown Corpus: American English of 1961, in 15 genres"),
        "corpus",
        3_314_357,
        msg("For non-commercial use"),
        "md5:a0a8630959d3d937873b1265b0a05497",
        NLTK_URL.format("brown"),
    ),
    "gutenberg": Download(
        msg("18 books from Project Gutenberg, with Austen, Melville and Shakespeare"),
        "corpus",
        4_251_829,
        msg("Public domain"),
        "md5:48c9c8605cd70b0230687557ee543633",
        NLTK_URL.format("gutenberg"),
    ),
    "movie_reviews": Download(
        msg("2,000 film reviews"),
        "corpus",
        4_004_848,
        CC_BY,
        "md5:155de2b77c6834dd8eea7cbe88e93acb",
        NLTK_URL.format("movie_reviews"),
    ),
    "state_union": Download(
        msg("65 addresses by presidents of the United States to Congress, 1945 to 2006"),
        "corpus",
        808_757,
        msg("Public domain"),
        "md5:044f2d20c592b17a26ac0102111833c9",
        NLTK_2023_URL.format("state_union"),
    ),
    "inaugural": Download(
        msg("59 inaugural addresses by presidents of the United States, 1789 to 2021"),
        "corpus",
        346_476,
        msg("Public domain"),
        "md5:4e01cc9505ed7f9d04a330e67fb45509",
        NLTK_2023_URL.format("inaugural"),
    ),
    "text8": Download(
        msg("The first 100 MB of cleaned English Wikipedia"),
        "corpus",
        33_182_058,
        msg("None stated; the text is Wikipedia's"),
        "md5:68799af40b6bda07dfa47a32612e5364",
        GENSIM_URL.format("text8"),
    ),
    "sentence_polarity": Download(
        msg("10,662 sentences about films, labelled positive or negative (Pang and Lee)"),
        "labelled",
        490_256,
        CC_BY,
        "md5:5cdc0cae7f558040d050c90eb2b72e97",
        NLTK_URL.format("sentence_polarity"),
    ),
    "comtrans": Download(
        msg("33,334 English–German sentence pairs from Europarl (Reinhard Rapp's ComTrans)"),
        "pairs",
        11_904_518,
        msg("None stated; proceedings of the European Parliament"),
        "md5:8e1e34e2f052d8188fd877b2c821b42d",
        NLTK_URL.format("comtrans"),
    ),
    "senseval": Download(
        msg(
            "Uses of line, interest, serve and hard, with their senses (Leacock and others; Bruce and Wiebe)"
        ),
        "senses",
        2_151_350,
        msg("Distributed by NLTK with the permission of Ted Pedersen"),
        "md5:bfc6a33c62ddc2ec24b02701a2f364ff",
        NLTK_URL.format("senseval"),
    ),
    "shop_reviews": Download(
        msg("62,774 Chinese reviews of ten kinds of goods, with their sentiment"),
        "corpus",
        4_084_428,
        UNSTATED,
        "sha256:6816ded66fde9d0927ecbd370b5e12d0174d1abac35192ec014ac2a0a8d25858",
        CHINESE_URL.format("online_shopping_10_cats", "zip"),
    ),
    "takeaway_reviews": Download(
        msg("11,987 Chinese reviews of takeaway meals, with their sentiment"),
        "corpus",
        919_380,
        UNSTATED,
        "sha256:b8b5c11c00b51578d35937fca56e03a126b45381f1ea4b22893237cb377a26fe",
        CHINESE_URL.format("waimai_10k", "csv"),
    ),
    "wordsim240": Download(
        msg("240 pairs of Chinese words, rated by people"),
        "benchmark",
        4_896,
        CWE,
        "sha256:822b25ceba0f6b916355e20a6611704de4b65933898196ee19de95f9c0203483",
        CWE_URL.format("240"),
    ),
    "wordsim297": Download(
        msg("297 pairs of Chinese words, rated by people"),
        "benchmark",
        7_169,
        CWE,
        "sha256:d2e7a4b162e79ef619b0c57c3019adf3d1ae1d12fe3ca11e9a86e4e0df879664",
        CWE_URL.format("297"),
    ),
    "chinese_analogies": Download(
        msg("Chinese analogies of capitals, provinces and family"),
        "benchmark",
        30_585,
        CWE,
        "sha256:aa90024695f5a82411940804e03ee1512df2a3be0a5aa44da404423ae34d9247",
        CWE_URL.format("analogy"),
    ),
    "glove-wiki-gigaword-50": _glove(50, 69_182_535, "md5:c289bc5d7f2f02c6dc9f2f9b67641813"),
    "glove-wiki-gigaword-100": _glove(100, 134_300_434, "md5:40ec481866001177b8cd4cb0df92924f"),
    "glove-wiki-gigaword-200": _glove(200, 264_336_934, "md5:59652db361b7a87ee73834a6c391dfc1"),
}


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

    def is_warning(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING

    store = pooch.Pooch(
        path.parent, "", {path.name: download.checksum}, {path.name: download.url}, retry_if_failed=RETRIES
    )
    pooch.get_logger().addFilter(is_warning)  # unlike a level, a filter can be undone while others download
    try:
        store.fetch(path.name, downloader=attempt)
    finally:
        pooch.get_logger().removeFilter(is_warning)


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
