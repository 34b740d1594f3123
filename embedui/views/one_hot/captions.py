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
        example = msg("So {first} · {second} = **{dot:.0f}**.", **values)
    else:
        example = msg(
            "So {first} · {second} = **{dot:.0f}**, and {first} · {last} = **{last_dot:.0f}** too.",
            last=quoted(words[-1]),
            last_dot=dots[0, -1],
            **values,
        )
    return sentences(
        msg("Each word gets a dimension of its own: a *localist* representation."),
        example,
        msg("The vectors say that words differ, and never how much."),
    )


def about_dimensions(vectors: Vectors, drawn: int) -> str:
    if drawn < vectors.dim:
        share = msg_n(
            "This is the first of its {total:,} dimensions.",
            "These are the first {count} of its {total:,} dimensions.",
            drawn,
            total=vectors.dim,
        )
    else:
        share = None
    return sentences(share, _what_dimensions_hold(vectors))


def _what_dimensions_hold(vectors: Vectors) -> str:
    origin = vectors.origin
    if vectors.is_orthogonal:
        return msg("No two words share a dimension here, so E is no more than one-hot again.")
    if origin.columns:
        return msg("Each dimension is a context word, and what it holds is counted, not learned.")
    if origin.losses:
        return msg("What the dimensions hold is learned, and has no names.")
    if origin.method == "imported":
        return msg("The file does not say what its dimensions stand for.")
    return msg("What the dimensions hold is computed from counts, not learned.")


def about_ranking(name: str, scores: np.ndarray, texts: Sequence[str]) -> str:
    """One line of a list. Scores that look equal in the table are a tie."""
    best = [i for i, score in enumerate(scores) if same_as_shown(score, scores.max())]
    if all(same_as_shown(score, 0) for score in scores):
        return msg("- **{name}** scores every document 0.", name=name)
    if len(texts) == 1:
        return msg("- **{name}** has only one document to rank.", name=name)
    if len(best) > 1:
        return msg(
            "- **{name}** has a tie for first: {tied} documents score {score:.3f}.",
            name=name,
            tied=len(best),
            score=scores.max(),
        )
    text = texts[best[0]].strip()
    quotation = plain(text[:MAX_QUOTED]) + "…" * (len(text) > MAX_QUOTED)
    return msg("- **{name}** ranks first: “{document}”", name=name, document=quotation)


def about_averages(vectors: Vectors | None) -> str | None:
    if vectors is None:
        return None
    if vectors.is_orthogonal:
        return msg("No two of the chosen vectors share a dimension, so their average has it too.")
    return msg("An average of the chosen word vectors also matches words that are merely alike.")
