"""Bring the translations into line with the code, and compile them: python -m tools.messages

With a path, it writes every message there instead, as a template for another language.
"""

import ast
import io
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_file

from embedcore.messages import DOMAIN, LOCALES

ROOT = Path(__file__).parents[1]
# The calls that take a template, and where.
KEYWORDS: dict[str, Any] = {
    **dict.fromkeys(("msg", "tr", "InputError", "Unsuited", "UnreadableFile"), (1,)),
    **dict.fromkeys(("NameTaken", "StorageError"), (1,)),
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


def _steps(file: IO[bytes], *_: Any, **__: Any) -> Iterator[tuple[int, str, str, list[str]]]:
    for step in tomllib.load(file)["step"]:
        yield from ((0, "msg", step[name], []) for name in ("title", "notice", "question"))


def extract() -> Catalog:
    catalog = Catalog(project="Word Vector Lab", domain="embedcore", charset="utf-8")
    readers: dict[Path, Any] = dict.fromkeys(sources(), _python) | dict.fromkeys(LECTURES, _steps)
    for path, reader in readers.items():
        for _, message, *_ in extract_from_file(reader, path, KEYWORDS):
            catalog.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return catalog


def translations() -> list[Path]:
    return sorted(LOCALES.glob(f"*/LC_MESSAGES/{DOMAIN}.po"))


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file)


def write(catalog: Catalog, path: Path) -> None:
    with path.open("wb") as out:
        pofile.write_po(out, catalog, width=0, include_lineno=False, ignore_obsolete=True)


def compiled(catalog: Catalog) -> bytes:
    mofile.write_mo(out := io.BytesIO(), catalog)
    return out.getvalue()


def update(path: Path) -> None:
    """A new or changed message is left empty, for a test to find."""
    catalog = read(path)
    catalog.update(extract(), no_fuzzy_matching=True, update_creation_date=False)
    write(catalog, path)
    path.with_suffix(".mo").write_bytes(compiled(read(path)))


if __name__ == "__main__":
    if sys.argv[1:]:
        write(extract(), Path(sys.argv[1]))
    else:
        for translation in translations():
            update(translation)
