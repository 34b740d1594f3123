"""Hard debiasing of one word and one pair, as stages."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from embedcore.bias.catalogue import Pair
from embedcore.bias.debiasing import Direction, equalise_pair, neutralise
from embedcore.messages import msg, sentences
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.vectors import Vectors, unit_vectors
from embedui.figures.colours import CENTRE, GRADIENT, NEGATIVE, NEUTRAL, OUTSIDE
from embedui.figures.formulas import lines, num, term, tint, total, vec
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import heatmap, html_table
from embedui.figures.text import note
from embedui.frame.escaping import quoted, tex
from embedui.stepper.stage import MAX_ROWS, Stage, source_of
from embedui.views.bias import captions

NAMES = [msg("Pairs"), msg("Direction"), msg("Project on g"), msg("Neutralise"), msg("Equalise")]
SYMBOLS = msg(
    "Symbols: a and b are the two words of a pair, and w is any other word, all at length 1. g is the bias "
    "direction, μ a pair's mean, and ν the part of that mean at right angles to g."
)
W, G = tint(CENTRE, "w"), tint(GRADIENT, "g")
SHOWN_DIMENSIONS = 8


@dataclass(frozen=True, eq=False)
class Example:
    vectors: Vectors
    direction: Direction
    word: str
    is_spared: bool  # the debiasing does not neutralise that word
    pair: Pair
    is_equalised: bool  # it does equalise that pair

    def unit(self, *words: str) -> np.ndarray:
        return unit_vectors(self.vectors, words).astype(np.float64)

    def plane(self) -> Plane:
        first, second = self.direction.ends
        across = msg("along g: towards “{first}” (+) or “{second}” (−)", first=first, second=second)
        return Plane(
            axes=(across, msg("length in all other directions")),
            frame=np.array([[-0.6, 0], [0.6, 1]]),
            height=360,
        )

    def placed(self, vector: np.ndarray) -> np.ndarray:
        """In the plane of g and the vector itself, so that its length and its angle to g are exact."""
        along = vector @ self.direction.g
        return np.array([along, np.linalg.norm(vector - along * self.direction.g)])


def debiasing_stages(example: Example) -> list[Stage]:
    return [build(example) for build in (_pairs, _direction, _projection, _neutralise, _equalise)]


def _pairs(e: Example) -> Stage:
    pairs, (first, second) = e.direction.pairs[:MAX_ROWS], e.direction.ends
    centred = np.array([np.subtract(*e.unit(*pair)) / 2 for pair in pairs])
    columns = np.sort(np.argsort(-np.abs(centred).sum(axis=0), kind="stable")[:SHOWN_DIMENSIONS])
    key = msg(
        "Each row is d for one pair. The columns are the {shown} of the {dim:,} dimensions in which the "
        "pairs differ most.",
        shown=len(columns),
        dim=e.vectors.dim,
    )
    a, b = e.unit(first, second)
    return Stage(
        msg("Centre each definitional pair"),
        r"\mu = \tfrac{1}{2}(a + b) \qquad d = a - \mu = \tfrac{1}{2}(a - b)",
        rf"\small d_{{{tex(first)},\,{tex(second)}}} = "
        rf"\tfrac{{1}}{{2}}\left({vec(a)} - {vec(b)}\right) = {vec(centred[0])}",
        lambda: (
            heatmap(centred[:, columns], [" − ".join(pair) for pair in pairs], [str(i + 1) for i in columns])
            + note(key)
        ),
        msg(
            "The words of a definitional pair should differ only in the trait. Subtracting their mean "
            "removes what they share, and leaves that difference."
        ),
        source_of("bias.debiasing:find_direction", "direction"),
    )


def _direction(e: Example) -> Stage:
    pairs, g = e.direction.pairs[:MAX_ROWS], e.direction.g
    cosines = np.array([e.unit(*pair) @ g for pair in pairs])
    columns = {
        msg("pair (a, b)"): [", ".join(pair) for pair in pairs],
        "a · g": list(cosines[:, 0]),
        "b · g": list(cosines[:, 1]),
        "cos(d, g)": [float(unit_rows(np.subtract(*e.unit(*pair))) @ g) for pair in pairs],
    }
    key = msg("A pair agrees with the direction if cos(d, g) is near 1.")
    return Stage(
        msg("The direction is their first principal component"),
        rf"{G} = \arg\max_{{\|u\| = 1}} \sum_{{d}} (d \cdot u)^2",
        rf"\small {G} = {vec(g, GRADIENT)} \qquad "
        rf"\frac{{\sum (d \cdot g)^2}}{{\sum \|d\|^2}} = {num(e.direction.explained[0])}",
        lambda: html_table(columns) + note(key),
        captions.about_direction(e.direction),
        source_of("bias.debiasing:find_direction", "direction"),
    )


def _word_picture(e: Example, with_result: bool) -> str:
    plane, (w,) = e.plane(), e.unit(e.word)
    at = e.placed(w)
    plane.arrow(ORIGIN, at, CENTRE, e.word)
    if with_result:
        plane.arrow(ORIGIN, e.placed(neutralise(w[None], e.direction.g)[0]), OUTSIDE, msg("neutralised"))
    else:
        plane.arrow(ORIGIN, at * [1, 0], NEGATIVE, msg("projection"))
        plane.trail(np.array([at, at * [1, 0]]), NEUTRAL)
    plane.arrow(ORIGIN, np.array([1, 0]), GRADIENT, "g")
    for end in e.direction.ends:
        plane.point(e.placed(e.unit(end)[0]), NEUTRAL, end, faint=True)
    return plane.svg()


def _projection(e: Example) -> Stage:
    (w,), g = e.unit(e.word), e.direction.g
    products = total([rf"{term(a)} \times {term(b)}" for a, b in zip(w[:4], g, strict=False)])
    return Stage(
        msg("Project a word on the direction"),
        rf"w_g = ({W} \cdot {G})\, {G}",
        r"\small"
        + lines(
            rf"{W} \cdot {G} &= {products} = {num(w @ g)}",
            rf"w_g &= {num(w @ g)} {vec(g, GRADIENT)} = {vec((w @ g) * g, NEGATIVE)}",
        ),
        partial(_word_picture, e, False),
        captions.about_projection(e.word, float(w @ g), e.direction.ends),
        source_of("bias.debiasing:neutralise", "projection"),
    )


def _neutralise(e: Example) -> Stage:
    (w,), g = e.unit(e.word), e.direction.g
    along, (after,) = (w @ g) * g, neutralise(w[None], g)
    spared = msg(
        "The lists keep or equalise {word}, so the result skips this stage for it.", word=quoted(e.word)
    )
    return Stage(
        msg("Neutralise: subtract the projection"),
        rf"w' = \frac{{{W} - w_g}}{{\|{W} - w_g\|}}",
        rf"\small w' = \frac{{1}}{{{num(float(np.linalg.norm(w - along)))}}}"
        rf"\left({vec(w, CENTRE)} - {vec(along, NEGATIVE)}\right) = {vec(after, OUTSIDE)}",
        partial(_word_picture, e, True),
        sentences(
            msg(
                "The new vector has a cosine of 0 with g, and of **{cosine:.3f}** with the old vector. All "
                "that the other directions say about {word} is still there.",
                cosine=after @ w,
                word=quoted(e.word),
            ),
            spared if e.is_spared else None,
        ),
        source_of("bias.debiasing:neutralise", "neutralise"),
    )


def _equalise(e: Example) -> Stage:
    (a, b, w), g = e.unit(*e.pair, e.word), e.direction.g
    new, (neutral,) = equalise_pair(a, b, g), neutralise(w[None], g)
    shared, z = (new[0] + new[1]) / 2, float(new[0] @ g)

    def picture() -> str:
        plane = e.plane()
        for word, vector in zip(e.pair, new, strict=True):
            plane.arrow(ORIGIN, e.placed(vector), OUTSIDE, f"{word}′")
        for word, vector in zip(e.pair, (a, b), strict=True):
            plane.arrow(ORIGIN, e.placed(vector), NEUTRAL, word, dashed=True, faint=True)
        plane.arrow(ORIGIN, e.placed(shared), NEGATIVE, "ν")
        plane.arrow(ORIGIN, np.array([1, 0]), GRADIENT, "g")
        return plane.svg()

    notice = msg(
        "Once neutralised, {word} has cosines of {first:.3f} with {a} and {second:.3f} with {b}. After "
        "equalising, both are **{both:.3f}**, because the pair then differs only along g.",
        word=quoted(e.word),
        a=quoted(e.pair[0]),
        b=quoted(e.pair[1]),
        first=neutral @ a,
        second=neutral @ b,
        both=neutral @ shared,
    )
    return Stage(
        msg("Equalise a pair"),
        rf"\nu = \mu - (\mu \cdot {G})\, {G} \qquad a', b' = \nu \pm \sqrt{{1 - \|\nu\|^2}}\; {G}",
        r"\small"
        + lines(
            rf"&\sqrt{{1 - {num(float(np.linalg.norm(shared)))}^2}} = {num(abs(z))}",
            rf"&{tex(e.pair[0])}' = {vec(shared, NEGATIVE)} {'-' if z < 0 else '+'} "
            rf"{num(abs(z))} {vec(g, GRADIENT)} = {vec(new[0], OUTSIDE)}",
        ),
        picture,
        sentences(
            notice,
            None
            if e.is_equalised
            else msg("No known pair is listed to be equalised, so the result skips this stage."),
        ),
        source_of("bias.debiasing:equalise_pair", "equalise"),
    )
