"""Gather every message for translators: python -m tools.messages OUT.pot"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

ROOT = Path(__file__).parents[1]
# The calls that take a template, and where.
KEYWORDS: dict[str, Any] = {
    **dict.fromkeys(("msg", "tr", "InputError", "NotText"), (1,)),
    **dict.fromkeys(("msg_n", "tr_n"), (1, 2)),
}
STOPS = ROOT / "embedui" / "walkthrough" / "stops.toml"


def sources() -> list[Path]:
    folders = (ROOT / folder for folder in ("embedcore", "embedui", "pages"))
    return [ROOT / "app.py", *(path for folder in folders for path in sorted(folder.rglob("*.py")))]


def _stops(file: IO[bytes], *_: Any, **__: Any) -> Iterator[tuple[int, str, str, list[str]]]:
    for stop in tomllib.load(file)["stop"]:
        yield from ((0, "msg", stop[name], []) for name in ("title", "notice", "question"))


def extract() -> Catalog:
    catalog = Catalog(project="Word Vector Lab", domain="embedcore", charset="utf-8")
    readers: dict[Path, Any] = dict.fromkeys(sources(), "python") | {STOPS: _stops}
    for path, reader in readers.items():
        for _, message, comments, _ in extract_from_file(reader, path, KEYWORDS, ["Translators:"]):
            catalog.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)], auto_comments=comments)
    return catalog


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as out:
        pofile.write_po(out, extract(), width=110, include_lineno=False)
