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
    """The result of `align`. It keeps none of the sentences.

    Attributes:
        source: The first language's vectors.
        target: The second language's, in the same space.
        retrieval_accuracy: The share of held-out sentences whose nearest is their translation, or None if
            none were held out.
        train_pairs: The number of pairs trained on.
        held_out_pairs: The number held out.
        loss: The final mean loss, on a sample of the training pairs.
        mean_norm: The mean length of the word vectors, weighted by frequency.
    """

    source: Vectors
    target: Vectors
    retrieval_accuracy: float | None
    train_pairs: int
    held_out_pairs: int
    loss: float
    mean_norm: float

    def translate(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The words of the target language that are nearest to a word of the source language.

        Args:
            word: A word of `source`.
            k: How many to return.

        Returns:
            (word, cosine) pairs, the nearest first.
        """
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
    """Train two languages' word vectors in one space, from sentences and their translations.

    The model is that of Hermann and Blunsom (2014). From 40 pairs on, a tenth is held out, at most 1,000.

    Args:
        source_texts: The sentences, or without `target_texts` the name of built-in pairs, such as
            "reviews_de".
        target_texts: Their translations, in the same order.
        name: What messages and each side's `origin` call the data.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.
        **settings: Any of those below.

    Keyword Args:
        dim: Dimensions. 64.
        lr: Adagrad's initial learning rate, at most 2. 0.1.
        epochs: Passes over the training pairs. 6 to 60, by their number.
        composition: A sentence's vector: "add" (default) sums its words, and "bi" sums tanh of its bigrams.
        loss: "margin" (default), or "plain", the squared distance alone, which collapses towards zero.
        margin: How much nearer a translation must be than the batch's nearest wrong sentence. 32.
        decay: Weight decay, at most 0.4. 0.01.
        seed: Of the initial weights and the batches. 0. Giving one keeps the run on the CPU, where it
            repeats, unless `device` is given.
        device: "auto" (default; CUDA if present), "cpu", "cuda", "cuda:N" or "mps".

    Returns:
        An `Aligned`, with the `Vectors` of `source` and `target`, `translate` and `retrieval_accuracy`.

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
