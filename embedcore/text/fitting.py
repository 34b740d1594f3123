"""What only the whole of a text tells about how to prepare each part of it."""

from collections.abc import Iterator
from dataclasses import replace

from embedcore.text.archive import Archive
from embedcore.text.casing import is_turkish
from embedcore.text.cutting import CLEANING_SPLITS
from embedcore.text.hyphens import MAY_BREAK_A_WORD, find_compounds
from embedcore.text.preparation import Preparation


def fitted(preparation: Preparation, archive: Archive) -> Preparation:
    """With the text's casing and compounds. Its phrases are found later, in its tokens."""

    def texts() -> Iterator[str]:
        passages = (passage for _, passage in archive.passages())
        return (passage.text for passage in passages if passage.layout != "verbatim")

    data = archive.text_bytes
    has_breaks = preparation.split in CLEANING_SPLITS and MAY_BREAK_A_WORD.search(data)
    return replace(
        preparation,
        found={},
        turkish=not data.isascii() and is_turkish(lambda letter: data.count(letter.encode())),
        compounds=find_compounds(texts) if has_breaks else None,
        is_fitted=True,
    )
