"""One update of CBOW, as stages."""

from functools import partial

from embedcore.messages import msg
from embedcore.trace.cbow import cbow_update
from embedcore.trace.gradients import trace_softmax
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import lines, num, tint, total, vec
from embedui.figures.text import note
from embedui.frame.escaping import tex
from embedui.stepper import pictures
from embedui.stepper.skipgram_stages import whole_text
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import Prediction, Stage, source_of
from embedui.views.models.sentences import about_cbow_steps, about_cbow_window, about_pooling
from embedui.views.models.window import REACH, Window

NAMES = [msg("Window"), msg("Pool"), msg("Dots"), "exp, Z", "P", msg("Loss"), "∂h", "∂u", msg("Update")]


def cbow_stages(window: Window, combine: str) -> list[Stage]:
    lesson, context = window.lesson, window.context
    before, lr, words = lesson.update(0).before, lesson.settings.lr, lesson.words
    update = cbow_update(before, context, window.centre, combine, lr)
    p = Prediction(words, "h", update.h, before.U, update.trace, from_centre=False)
    again = trace_softmax(update.weight * update.after.V[context].sum(axis=0), update.after.U, window.centre)
    share, H = r"\tfrac{1}{n}" * (combine == "mean"), p.input_tex
    names = [words[word] for word in context]
    worked = max(context, key=context.count)  # a repeated word, if there is one, shows its several steps
    places = context.count(worked)
    steps = rf"{places} \times " * (places > 1)
    return [
        Stage(
            msg("The window"),
            rf"P({tint(CENTRE, 'w_t')} \mid {tint(OUTSIDE, 'w_{t-m}, …, w_{t+m}')})",
            rf"P({tint(CENTRE, tex(words[window.centre]))} \mid "
            rf"{tint(OUTSIDE, tex(', '.join(names)))})",
            lambda: (
                note(msg("Click any word to make it the centre:"))
                + whole_text(window.corpus, window.position, REACH)
            ),
            about_cbow_window(names, p.target),
            source_of("trace.cbow:cbow_update"),
        ),
        Stage(
            msg("Pool the context"),
            rf"{H} = {share} \sum_j v_{{w_{{t+j}}}}",
            rf"\small {H} = {update.weight:.3g} "
            rf"\left({total([vec(before.V[word]) for word in context])}\right) = {vec(update.h, OUTSIDE)}",
            partial(pictures.lookup, p, before.V, context),
            about_pooling(names),
            source_of("trace.cbow:cbow_update", "pool"),
        ),
        *softmax_stages(p),
        Stage(
            msg("The update"),
            rf"v_j \leftarrow v_j - \alpha {share} {formulas.partial('h')} \qquad u_w \leftarrow u_w - "
            rf"\alpha {formulas.partial('u_w')}",
            r"\small"
            + lines(
                rf"v_{{{tex(words[worked])}}} &\leftarrow {vec(before.V[worked], OUTSIDE)} - {steps}{lr:g} "
                rf"{vec(update.grad_V[worked] / places, GRADIENT)} = {vec(update.after.V[worked], OUTSIDE)}",
                rf"J &: {num(update.trace.loss)} \to {num(again.loss)}",
            ),
            partial(pictures.movement, p, context, [before], update.after),
            about_cbow_steps(names, 2 * before.V.size),
            source_of("trace.cbow:cbow_update", "update"),
        ),
    ]
