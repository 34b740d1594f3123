"""The sentences of the Documents page, each chosen by the numbers beside it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from embedcore.documents.scoring import LabelScores
from embedcore.evaluation.intervals import accuracy_difference
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import same_as_shown, share

# G² is χ² with one degree of freedom for one word. The best of thousands passes this by chance only rarely.
CLEAR_KEYNESS = 25
SIGNIFICANT = 0.01


def about_map(shown: int, mapped: int, notes: Sequence[str]) -> str:
    if shown < mapped:
        size = msg(
            "The filter keeps {shown:,} of the {mapped:,} documents on the map.", shown=shown, mapped=mapped
        )
    else:
        size = msg_n("The map has {count:,} document.", "Each of the {count:,} points is a document.", shown)
    return sentences(size, *notes)


def about_nearest(listed: int, is_shown: bool, reason: str | None) -> str:
    """`reason` is why the document has no vector."""
    if reason:
        return msg("This document is not on the map: {reason}.", reason=reason)
    if not is_shown:
        return msg("The filter hides this document.")
    if not listed:
        return msg("No other document on this map has a positive cosine with this one.")
    return msg("Cosines are those of the document vectors, and not distances on the map.")


def about_search(matches: int, lit: int, by_keyword: bool) -> str:
    if by_keyword:
        found = msg_n(
            "{count:,} document has a word of the query, and is highlighted.",
            "{count:,} documents have a word of the query, and are highlighted.",
            matches,
        )
        advice = msg("To search by meaning, choose word vectors or an encoder as the document vectors.")
        return sentences(
            found if matches else msg("No document on this map has a word of the query."), advice
        )
    if not matches:
        return msg("No document has a positive cosine with the query. The vectors may not know its words.")
    return msg_n(
        "The {count:,} document nearest in meaning is highlighted.",
        "The {count:,} documents nearest in meaning are highlighted.",
        lit,
    )


def about_selection(size: int, total: int, words: Mapping[str, list]) -> str:
    """`words` has the columns of `distinctive_words`."""
    if size == total:
        return msg("Every document on the map is selected, so there are no others to compare with.")
    count = msg("Selected: {size:,} of {total:,} documents.", size=size, total=total)
    if not words["word"] or words["keyness"][0] < CLEAR_KEYNESS:
        return sentences(count, msg("No word sets the selection apart by clearly more than chance would."))
    best = msg(
        "The most distinctive word is “{word}”: {inside} of the selected documents have it, and {outside} "
        "of the others.",
        word=words["word"][0],
        inside=share(words["share"][0]),
        outside=share(words["share_elsewhere"][0]),
    )
    return sentences(count, best)


def about_scores(scores: LabelScores, names: Sequence[str], label: str) -> str:
    best, *others = np.argsort(-np.array(scores.scores), kind="stable").tolist()
    if scores.p[best] > SIGNIFICANT or scores.intervals[best][0] <= scores.chance:
        return msg(
            "These vectors do not keep documents with the same “{label}” together clearly better than "
            "chance.",
            label=label,
        )
    score = msg(
        "With “{name}”, {score:.1%} of a document's nearest neighbours have the same “{label}”, where "
        "chance gives {chance:.1%}.",
        name=names[best],
        score=scores.scores[best],
        label=label,
        chance=scores.chance,
    )
    if not others:
        return score
    tied = [
        other
        for other in others
        if accuracy_difference(scores.shares[best], scores.shares[other]).sign <= 0
        or same_as_shown(scores.scores[best], scores.scores[other])
    ]
    if tied:
        return sentences(score, msg("Its lead over “{name}” is not significant.", name=names[tied[0]]))
    return sentences(score, msg("That is significantly more than with any other vectors here."))


def about_scoring(scores: LabelScores) -> str:
    method = msg(
        "The score averages over {queries:,} of the {documents:,} documents that have a label and every kind "
        "of vector. Neighbours are found by cosine among the vectors, and not on the maps.",
        queries=scores.shares.shape[1],
        documents=scores.documents,
    )
    copies = msg_n(
        "{count:,} near-duplicate is left out.", "{count:,} near-duplicates are left out.", scores.copies
    )
    return sentences(method, copies if scores.copies else None)


class CopyCounts(NamedTuple):
    documents: int
    pairs: int
    groups: int
    members: int
    redundant: int


def about_copies(counts: CopyCounts, label: str | None, differing: int, note: str | None = None) -> str:
    if not counts.pairs:
        return sentences(note, msg("No two documents are near-duplicates at this minimum similarity."))
    found = msg_n(
        "{members:,} of the {documents:,} documents form {count:,} group of near-duplicates.",
        "{members:,} of the {documents:,} documents form {count:,} groups of near-duplicates.",
        counts.groups,
        members=counts.members,
        documents=counts.documents,
    )
    left = msg(
        "Removing the later copies, {removed:,} in all, leaves {left:,}.",
        removed=counts.redundant,
        left=counts.documents - counts.redundant,
    )
    labels = msg_n(
        "In {count:,} pair, the documents disagree on “{label}”.",
        "In {count:,} pairs, the documents disagree on “{label}”.",
        differing,
        label=label,
    )
    agreed = msg("No pair disagrees on “{label}”.", label=label)
    return sentences(note, found, left, None if label is None else labels if differing else agreed)
