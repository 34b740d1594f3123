"""Fitting a preparation to a table's texts, with no phrase taken from those that are held out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from embedcore.files.source import collected_warnings
from embedcore.text.archive import Archive
from embedcore.text.cutting import prepared_tokens
from embedcore.text.fitting import fitted
from embedcore.text.preparation import Preparation
from embedcore.text.preparing import prepare

Words = tuple[str, ...]


def without_phrases(preparation: Preparation, texts: Sequence[str], name: str) -> Preparation:
    """For splitting the texts. One that a corpus has fitted stays, so that the corpus's vectors fit."""
    return preparation if preparation.is_fitted else fitted(preparation, Archive.of_texts(list(texts), name))


def wants_phrases(preparation: Preparation) -> bool:
    return preparation.phrases and not preparation.is_fitted


def with_phrases(
    preparation: Preparation, texts: Iterable[str], trained: Iterable[Words], name: str
) -> tuple[Preparation, dict[Words, Words]]:
    """The phrases of the training texts, and each text's words with them, by its words without."""
    written = {tuple(prepared_tokens(text, preparation)): text for text in texts}
    with collected_warnings():  # the split's notes have said it all
        training = prepare(Archive.of_texts([written[words] for words in trained], name), preparation, name)
    preparation = replace(preparation, found=training.preparation.found)
    return preparation, {words: tuple(prepared_tokens(text, preparation)) for words, text in written.items()}
