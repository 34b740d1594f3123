"""Gather every message for translators: python -m tools.messages OUT.pot"""

import ast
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
    **dict.fromkeys(("msg", "tr", "InputError", "Unsuited", "NotText"), (1,)),
    **dict.fromkeys(("msg_n", "tr_n"), (1, 2)),
}
LECTURES = sorted((ROOT / "embedui" / "walkthrough").glob("*.toml"))


def sources() -> list[Path]:
    folders = (ROOT / folder for folder in ("embedcore", "embedui", "pages"))
    return [ROOT / "app.py", *(path for folder in folders for path in sorted(folder.rglob("*.py")))]


def _python(file: IO[bytes], *_: Any, **__: Any) -> Iterator[tuple[int, str, tuple[str, ...], list[str]]]:
    """By the syntax tree, as Babel's own reader misses messages that stand inside other messages."""
    for call in ast.walk(ast.parse(file.read())):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in KEYWORDS:
            given = call.args[: len(KEYWORDS[call.func.id])]
            texts = tuple(str(text.value) for text in given if isinstance(text, ast.Constant))
            if texts and all(texts):
                yield call.lineno, call.func.id, texts, []


def _stops(file: IO[bytes], *_: Any, **__: Any) -> Iterator[tuple[int, str, str, list[str]]]:
    for stop in tomllib.load(file)["stop"]:
        yield from ((0, "msg", stop[name], []) for name in ("title", "notice", "question"))


def extract() -> Catalog:
    catalog = Catalog(project="Word Vector Lab", domain="embedcore", charset="utf-8")
    readers: dict[Path, Any] = dict.fromkeys(sources(), _python) | dict.fromkeys(LECTURES, _stops)
    for path, reader in readers.items():
        for _, message, *_ in extract_from_file(reader, path, KEYWORDS):
            catalog.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return catalog


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as out:
        pofile.write_po(out, extract(), width=110, include_lineno=False)
