"""Benchmark scores as text, and the notes that explain them."""

from collections.abc import Mapping, Sequence
from functools import reduce

import streamlit as st

from embedcore.datasets import downloads
from embedcore.evaluation.benchmarks import CHINESE
from embedcore.evaluation.intrinsic import MIN_PAIRS, Score, covered_pairs
from embedcore.messages import msg
from embedcore.vectors.row_order import is_chinese
from embedcore.vectors.vectors import Vectors
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.remote_data import RemoteFile, require_file
from embedui.queries.scores import pair_sets
from embedui.session.vectors_ref import VectorsRef

RULES = {"3cosadd": "3CosAdd", "3cosmul": "3CosMul"}
DICTIONARY_NOTE = msg(
    "`glosses` is a dictionary, so synonyms share lines, and SimLex-999 runs higher than on prose of its "
    "size."
)


def score_text(score: Score) -> str:
    if score["score"] is None or score["interval"] is None:
        return msg("undefined")
    low, high = score["interval"]
    return msg("{score:.3f} ({low:.2f} to {high:.2f})", score=score["score"], low=low, high=high)


def explain(scores: Mapping[VectorsRef, Sequence[Score]], simlex: bool = True) -> None:
    """Why scores are undefined, where n-grams came in, and the warning about a dictionary's score."""
    for label, own in zip(labels(list(scores)), scores.values(), strict=True):
        if any(score["built"] for score in own):
            st.caption(
                tr(
                    "For {model}, the items scored include words outside its vocabulary, with vectors built "
                    "from n-grams.",
                    model=plain(label),
                )
            )
        if reasons := list(dict.fromkeys(score["reason"] for score in own if score["reason"])):
            listed = reduce(
                lambda first, second: msg("{first}; {second}", first=first, second=second), reasons
            )
            st.caption(tr("Undefined for {model}: {reason}.", model=plain(label), reason=plain(listed)))
    scored = (choice for choice, own in scores.items() if any(score["score"] is not None for score in own))
    if simlex and any(choice.id.startswith("glosses:") for choice in scored):
        st.caption(shown(DICTIONARY_NOTE))


def _offer_chinese(models: list[str]) -> None:
    entries = [downloads.DOWNLOADS[name] for name in CHINESE]
    st.info(
        tr(
            "The built-in benchmarks are lists of English words. For {models}, Chinese word pairs and "
            "analogies are one download away. Licence: {licence}.",
            models=models,
            licence=plain(entries[0].licence),
        )
    )
    require_file(
        RemoteFile(
            msg("the Chinese benchmarks"),
            sum(entry.size for entry in entries),
            lambda: len(downloads.present_among(CHINESE)) == len(CHINESE),
            lambda progress: [downloads.fetch(name, progress) for name in CHINESE],
        )
    )


def note_unscorable(models: Mapping[VectorsRef, Vectors]) -> None:
    """Say which vectors the built-in benchmarks cover too little of, and offer the Chinese ones."""
    chinese = [choice for choice, vectors in models.items() if is_chinese(vectors)]
    if chinese and len(downloads.present_among(CHINESE)) < len(CHINESE):
        with section():
            _offer_chinese([plain(choice.label) for choice in chinese])
    unscorable = [
        plain(choice.label)
        for choice, vectors in models.items()
        if choice.needs_own_examples
        and choice not in chinese
        and all(len(covered_pairs(pairs, [vectors])) < MIN_PAIRS for pairs in pair_sets([]).values())
    ]
    if unscorable:
        st.info(
            tr(
                "The built-in benchmarks are lists of English words, too few of which are in {models}. For "
                "a short text or another language, add word pairs or analogies under **Your own files** on "
                "the Evaluate page.",
                models=unscorable,
            )
        )


def labels(choices: Sequence[VectorsRef]) -> list[str]:
    """Distinct labels, for column headings."""
    names = [choice.label for choice in choices]
    return [
        name if names.count(name) == 1 else msg("{label} ({number})", label=name, number=number)
        for number, name in enumerate(names, 1)
    ]
