"""`embedcore.align`: from sentences and their translations to two languages' vectors in one space."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from embedcore.arguments import FLAG, STRING
from embedcore.display import notebook_table
from embedcore.errors import InputError
from embedcore.tasks import builtin
from embedcore.tasks.parallel import split_pairs
from embedcore.tasks.settings import AlignSettings, settings_of
from embedcore.text.documents import checked_texts
from embedcore.training.loop import progress_bar
from embedcore.vectors.vectors import Vectors


@dataclass(frozen=True, eq=False, repr=False)
class Aligned:
    """What `align` gives. It keeps none of the sentences."""

    source: Vectors
    target: Vectors
    retrieval_accuracy: float | None  # how often a held-out sentence finds its translation first
    train_pairs: int
    held_out_pairs: int
    loss: float
    mean_norm: float

    def translate(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The target language's words that are nearest to a word of the source language."""
        STRING.require(word=word)
        return self.target.neighbours(self.source[word], k)

    def __repr__(self) -> str:
        return f"<Alignment of {len(self.source):,} and {len(self.target):,} words>"  # not translated

    def _repr_html_(self) -> str:
        names = ("retrieval_accuracy", "held_out_pairs", "train_pairs")
        return notebook_table(repr(self)[1:-1], names, [[getattr(self, name) for name in names]])


def align(
    source_texts: Iterable[str] | str,
    target_texts: Iterable[str] | None = None,
    *,
    name: str = "texts",
    progress: bool | None = None,
    **settings: Any,
) -> Aligned:
    """Train two languages' vectors in one space from sentences and their translations, in the same order.

    Without `target_texts`, `source_texts` names built-in pairs. docs/tasks.md lists the settings.

    >>> import embedcore as ec
    >>> aligned = ec.align(["the cat", "the dog", "a cat"], ["die Katze", "der Hund", "eine Katze"], dim=8)
    >>> aligned.source["cat"].shape, len(aligned.translate("cat", k=2))
    ((8,), 2)
    """
    chosen = settings_of(AlignSettings, settings)
    STRING.require(name=name)
    FLAG.require(progress=progress)
    if target_texts is not None:
        source = [text or "" for text in checked_texts(source_texts, "source_texts")]
        target = [text or "" for text in checked_texts(target_texts, "target_texts")]
        pairs = split_pairs(name, source, target)
    elif isinstance(source_texts, str) and source_texts in builtin.PAIRS:
        pairs = builtin.load_pairs(source_texts)
    else:
        raise InputError(
            "Give a translation for each text, or the name of built-in pairs: {names}.",
            names=list(builtin.PAIRS),
        )
    for note in pairs.notes:
        warnings.warn(note, stacklevel=2)
    from embedcore.tasks.bilingual_training import train_bilingual  # torch, once the input is accepted

    with progress_bar("bilingual", progress) as report:
        trained = train_bilingual(pairs, chosen, report)
    last = trained.curve[-1]
    return Aligned(
        trained.source,
        trained.target,
        last.retrieval,
        len(pairs.train),
        len(pairs.test),
        last.loss,
        last.norm,
    )
