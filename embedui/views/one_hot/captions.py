"""What the One-hot page concludes."""

from collections.abc import Sequence

import numpy as np

from embedcore.messages import msg, msg_n, sentences
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted

MAX_QUOTED = 120  # characters of a document


def about_dot_products(words: Sequence[str], dots: np.ndarray) -> str:
    values = {"first": quoted(words[0]), "second": quoted(words[1]), "dot": dots[0, 1]}
    if len(words) == 2:
        example = msg("So the dot product {first} · {second} = **{dot:.0f}**.", **values)
    else:
        example = msg(
            "So the dot product {first} · {second} = **{dot:.0f}**, and {first} · {last} = "
            "**{last_dot:.0f}** too.",
            last=quoted(words[-1]),
            last_dot=dots[0, -1],
            **values,
        )
    return sentences(
        msg(
            "A one-hot vector has a 1 in the word's own dimension, and 0 in all others. This is called "
            "a *localist* representation."
        ),
        example,
        msg("One-hot vectors show that two words differ, but not how similar they are."),
    )


def about_dimensions(vectors: Vectors, drawn: int) -> str:
    if drawn < vectors.dim:
        share = msg_n(
            "The figure shows the first of E's {total:,} dimensions.",
            "The figure shows the first {count} of E's {total:,} dimensions.",
            drawn,
            total=vectors.dim,
        )
    else:
        share = None
    return sentences(share, _what_dimensions_hold(vectors))


def _what_dimensions_hold(vectors: Vectors) -> str:
    origin = vectors.origin
    if vectors.is_orthogonal:
        return msg("No two words share a dimension here, so the rows of E are one-hot vectors again.")
    if origin.columns:
        return msg("Each dimension is a context word, and its values are counted, not learned.")
    if origin.losses:
        return msg("The values are learned in training, and the dimensions have no names.")
    if origin.method == "imported":
        return msg("The file does not say what its dimensions stand for.")
    return msg("The values are computed from counts, not learned.")


def about_ranking(name: str, scores: np.ndarray, texts: Sequence[str]) -> str:
    """One line of a list. Scores that look equal in the table are a tie."""
    best = [i for i, score in enumerate(scores) if same_as_shown(score, scores.max())]
    if all(same_as_shown(score, 0) for score in scores):
        return msg("- With **{name}**, every document scores 0.", name=name)
    if len(texts) == 1:
        return msg("- With **{name}**, there is only one document to rank.", name=name)
    if len(best) > 1:
        return msg(
            "- With **{name}**, there is a tie for first: {tied} documents score {score:.3f}.",
            name=name,
            tied=len(best),
            score=scores.max(),
        )
    text = texts[best[0]].strip()
    quotation = plain(text[:MAX_QUOTED]) + "…" * (len(text) > MAX_QUOTED)
    return msg("- With **{name}**, this document ranks first: “{document}”", name=name, document=quotation)


def about_averages(vectors: Vectors | None) -> str | None:
    if vectors is None:
        return None
    if vectors.is_orthogonal:
        return msg(
            "No two of the chosen vectors share a dimension, so their average also matches only "
            "identical words."
        )
    return msg(
        "With word vectors, a text is the average of its words' vectors, each scaled to length "
        "1, so similar words match too."
    )
