"""One update of the subword model, as stages."""

from functools import partial

import numpy as np

from embedcore.messages import msg
from embedcore.text.ngrams import Pieces, ngrams_of
from embedcore.trace.gradients import trace_softmax
from embedcore.trace.lesson import Lesson
from embedcore.trace.subwords import starting_table, subword_update
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, NEUTRAL
from embedui.figures.formulas import V_C, lines, num, tint, total, vec
from embedui.figures.plane import ORIGIN, Plane
from embedui.figures.tables import html_table
from embedui.figures.text import note
from embedui.frame.escaping import tex
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import Prediction, Stage, source_of
from embedui.views.models.subword_sentences import about_piece_steps, about_pieces

NAMES = [msg("Pieces"), msg("Mean"), msg("Dots"), "exp, Z", "P", msg("Loss"), "∂v", "∂u", "∂z", msg("Update")]
MAX_LISTED = 12
source = partial(source_of, "trace.subwords:subword_update")


class Step:
    """The lesson's first pair, with each word in pieces. No two n-grams share a row here."""

    def __init__(self, lesson: Lesson, shortest: int, longest: int) -> None:
        first, self.words, self.lr = lesson.update(0), lesson.words, lesson.settings.lr
        self.centre, self.word = first.c, lesson.words[first.c]
        pieces = Pieces.of(self.words, shortest, longest, merge=False)
        self.shares = pieces.shares.astype(np.float64)
        self.ngrams = ngrams_of(self.word, shortest, longest)
        self.rows = [first.c, *(int(pieces.rows[pieces.ngrams.index(ngram)]) for ngram in self.ngrams)]
        self.Z, self.U = starting_table(first.before.V, pieces, lesson.settings.seed), first.before.U
        self.update = subword_update(self.Z, self.U, self.rows, first.o, self.lr)
        self.names = [msg("the word itself"), *self.ngrams]
        self.holds = self.shares[:, self.rows].toarray() > 0  # (words, the centre's pieces)
        others = np.argsort(-self.holds.sum(axis=1), kind="stable").tolist()
        self.relatives = [word for word in others if word != first.c and self.holds[word].any()]


def _pieces_table(step: Step, with_gradient: bool = False) -> str:
    values, name = (step.update.grad_Z, "∂J/∂z") if with_gradient else (step.Z, "z")
    columns: dict[str, list] = {msg("piece g"): step.names}
    columns |= {f"{name}{index}": values[step.rows, d].tolist() for d, index in enumerate("₁₂")}
    columns[msg("also in")] = [
        ", ".join([step.words[word] for word in step.relatives if held[word]][:3]) for held in step.holds.T
    ]
    shared = dict.fromkeys(np.flatnonzero(step.holds.sum(axis=0) > 1).tolist(), CENTRE)
    return html_table(columns, digits=3 if with_gradient else 2, colours=shared, height=360)


def _mean_picture(step: Step) -> str:
    plane = Plane()
    plane.arrow(ORIGIN, step.update.v, CENTRE, f"v({step.word})")
    for place, (name, z) in enumerate(zip(step.names, step.Z[step.rows], strict=True)):
        plane.point(z, NEUTRAL, name, faint=place >= MAX_LISTED)
    return plane.svg() + note(msg("Dots are the pieces' vectors z. The arrow is their mean."))


def _moves_table(step: Step) -> str:
    moved = [step.centre, *step.relatives][:MAX_LISTED]
    shares, distance = step.shares[moved], msg("its v moved by")
    columns: dict[str, list] = {
        msg("word"): [step.words[word] for word in moved],
        msg("its pieces that moved"): step.holds[moved].sum(axis=1).tolist(),
        msg("of"): np.diff(shares.indptr).tolist(),
        distance: np.linalg.norm(shares @ (step.update.Z - step.Z), axis=1).tolist(),
    }
    counted = msg(
        "Words whose v moved: {moved:,} of {size:,}.", moved=1 + len(step.relatives), size=len(step.words)
    )
    return html_table(columns, digits=4, colours={0: CENTRE}) + note(counted)


def stages(lesson: Lesson, shortest: int, longest: int) -> list[Stage]:
    step = Step(lesson, shortest, longest)
    update, n, z = step.update, len(step.rows), step.Z[step.rows]
    trace, gradient = update.trace, update.grad_Z[step.rows[-1]]
    again = trace_softmax(update.Z[step.rows].mean(axis=0), update.U, trace.target)
    relatives = [step.words[word] for word in step.relatives]
    listed = [tint(CENTRE, tex(step.word)), *map(tex, step.ngrams[:3]), *[r"\dots"] * (n > 4)]
    last = rf"z_{{{tex([step.word, *step.ngrams][-1])}}}"
    return [
        Stage(
            msg("The centre word in pieces"),
            r"G_c = \{c\} \cup \{g : g \subset \langle c \rangle\} \qquad n = |G_c|",
            rf"G_c = \{{{', '.join(listed)}\}} \qquad n = {n}",
            partial(_pieces_table, step),
            about_pieces(step.word, len(step.ngrams), relatives),
            source_of("text.ngrams:ngrams_of"),
        ),
        Stage(
            msg("Its vector is their mean"),
            rf"{V_C} = \frac{{1}}{{n}} \sum_{{g \in G_c}} z_g",
            rf"\small {V_C} = \frac{{1}}{{{n}}} \left({total([*map(vec, z)])}\right) "
            rf"= {vec(update.v, CENTRE)}",
            partial(_mean_picture, step),
            msg(
                "Skip-gram looks v up, and this model adds it up. An unseen word lacks only the first term, "
                "and any n-gram that no known word has. From here to stage 8, the two models are the same."
            ),
            source("mean"),
        ),
        *softmax_stages(Prediction(step.words, f"v({step.word})", update.v, step.U, trace)),
        Stage(
            msg("The gradients for the pieces"),
            rf"{formulas.partial('z_g')} = \frac{{1}}{{n}} {formulas.partial('v_c')}",
            rf"= \frac{{1}}{{{n}}} {vec(trace.grad_v, GRADIENT)} = {vec(gradient, GRADIENT)}",
            partial(_pieces_table, step, True),
            msg(
                "A mean treats its terms alike, so by the chain rule every piece gets the same gradient. "
                "Pieces differ in the end because they stand in different words."
            ),
            source("piece gradients"),  # not translated
        ),
        Stage(
            msg("The update"),
            rf"z_g \leftarrow z_g - \alpha {formulas.partial('z_g')} \qquad u_w \leftarrow u_w - \alpha "
            rf"{formulas.partial('u_w')}",
            r"\small"
            + lines(
                rf"{last} &\leftarrow {vec(z[-1])} - {step.lr:g} {vec(gradient, GRADIENT)} = "
                rf"{vec(update.Z[step.rows[-1]])}",
                rf"J &: {num(trace.loss)} \to {num(again.loss)}",
            ),
            partial(_moves_table, step),
            about_piece_steps(n, relatives),
            source("update"),
        ),
    ]
