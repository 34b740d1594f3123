"""Worked solutions, as the step-through's stages. A prediction's are the lessons' own."""

from dataclasses import replace
from functools import partial

from embedcore.classroom.exercises import counting, prediction, similarity, trees
from embedcore.classroom.exercises.problem import Problem
from embedcore.messages import msg
from embedcore.trace.gradients import SamplingTrace
from embedcore.trace.lesson import State
from embedui.figures import formulas
from embedui.figures.colours import CENTRE, GRADIENT, OUTSIDE
from embedui.figures.formulas import V_C, lines, term, total, vec
from embedui.frame.escaping import plain, tex
from embedui.frame.language import all_shown
from embedui.stepper import pictures
from embedui.stepper.sampling_stages import stages_after_sampling
from embedui.stepper.skipgram_stages import NAMES, SAMPLING_NAMES, SYMBOLS
from embedui.stepper.softmax_stages import softmax_stages
from embedui.stepper.stage import Prediction, Stage, source_of
from embedui.views.exercises import counting_stages, similarity_stages, tree_stages

Stages = dict[str, Stage]  # by their short names
LOOKUP, UPDATE = NAMES[1], NAMES[-1]
CBOW_SYMBOLS = msg(
    "Symbols: c is the centre word, and h is the mean of the n context words' input vectors v. u is a word's "
    "output vector, Z the softmax's denominator and J the loss."
)


def _lookup(problem: prediction.Pair, p: Prediction) -> Stage:
    return Stage(
        msg("Look up the centre vector"),
        rf"{V_C} = V^\top x_c",
        rf"{V_C} = v_{{{tex(p.words[problem.c])}}} = {vec(problem.v, CENTRE)}",
        partial(pictures.lookup, p, problem.V, [problem.c]),
        msg(
            "The centre vector is the row of :blue[**{word}**] in V. No other row of V is used: every word "
            "that is predicted takes its vector from U.",
            word=plain(p.words[problem.c]),
        ),
        source_of("trace.skipgram:trace_skipgram"),
    )


def _update(problem: prediction.SgdStep, p: Prediction) -> Stage:
    return Stage(
        msg("The update"),
        rf"{V_C} \leftarrow {V_C} - \alpha {formulas.partial('v_c')}",
        rf"\small {vec(problem.v, CENTRE)} - {problem.lr:g} {vec(p.trace.grad_v, GRADIENT)} = "
        + vec(problem.solve(), CENTRE),
        partial(pictures.movement, p, [problem.c], [State(problem.V, problem.U)], problem.after),
        msg("The step goes against the gradient. The gradient is computed before any vector has moved."),
        source_of("trace.lesson:descend", "update"),
    )


def _with_every_term(stage: Stage, p: Prediction) -> Stage:
    """The lesson's stage writes out only the first negative sample."""
    assert isinstance(p.trace, SamplingTrace)
    rows = p.trace.rows.tolist()
    terms = [
        f"{term(p.trace.errors[i])} {vec(p.U[rows[i]], colour)}" for i, colour in p.colours(rows).items()
    ]
    rest = f"&+ {' + '.join(terms[2:])} = {vec(p.trace.grad_v, GRADIENT)}"
    return replace(stage, numbers=r"\footnotesize" + lines(f"&= {' + '.join(terms[:2])}", rest))


def _pair(problem: prediction.Pair) -> Stages:
    words = all_shown(problem.words)
    p = Prediction(words, f"v({words[problem.c]})", problem.v, problem.U, problem.trace)
    if problem.negatives is None:
        steps = list(zip(NAMES[2:-1], softmax_stages(p), strict=True))
    else:
        steps = list(zip(SAMPLING_NAMES[3:-1], stages_after_sampling(p), strict=True))
    *to_probabilities, loss, of_centre, of_outside = steps
    match problem:
        case prediction.SamplingGradient():
            rest = [loss, (of_centre[0], _with_every_term(of_centre[1], p))]
        case prediction.Loss():
            rest = [loss]
        case prediction.CentreGradient():
            rest = [loss, of_centre]
        case prediction.OutsideGradient():
            rest = [loss, of_outside]
        case prediction.SgdStep():
            rest = [loss, of_centre, (UPDATE, _update(problem, p))]
        case _:
            rest = []
    return dict([(LOOKUP, _lookup(problem, p)), *to_probabilities, *rest])


def _cbow(problem: prediction.Cbow) -> Stages:
    p = Prediction(all_shown(problem.words), "h", problem.update.h, problem.U, problem.trace, False)
    terms = total([vec(problem.V[word]) for word in problem.context], 4)
    pool = Stage(
        msg("Pool the context vectors"),
        rf"{p.input_tex} = \tfrac{{1}}{{n}} \sum_j v_{{w_{{t+j}}}}",
        r"\footnotesize"
        + lines(rf"&= \tfrac{{1}}{{{len(problem.context)}}} \left({terms}\right)", f"&= {vec(p.v, OUTSIDE)}"),
        partial(pictures.lookup, p, problem.V, problem.context),
        msg("Each context word's vector comes from V, and counts once for each place that the word fills."),
        source_of("trace.cbow:cbow_update", "pool"),
    )
    return {msg("Pool"): pool} | dict(zip(NAMES[2:6], softmax_stages(p), strict=False))


def stages_of(problem: Problem) -> tuple[Stages, str]:
    """With the caption that explains their symbols."""
    match problem:
        case prediction.Pair():
            return _pair(problem), SYMBOLS
        case prediction.Cbow():
            return _cbow(problem), CBOW_SYMBOLS
        case similarity.Cosine():
            return similarity_stages.cosine(problem), similarity_stages.SYMBOLS
        case similarity.Analogy():
            return similarity_stages.analogy(problem), similarity_stages.SYMBOLS
        case counting.CountMatrix():
            return counting_stages.count_matrix(problem), counting_stages.COUNT_SYMBOLS
        case counting.Tfidf():
            return counting_stages.tfidf(problem), counting_stages.TFIDF_SYMBOLS
        case counting.Ppmi():
            return counting_stages.ppmi(problem), counting_stages.COUNT_SYMBOLS
        case counting.GloveWeight():
            return counting_stages.glove_weight(problem), counting_stages.COUNT_SYMBOLS
        case trees.HuffmanPath():
            return tree_stages.huffman_path(problem), tree_stages.SYMBOLS
    assert isinstance(problem, trees.PathProbability)
    return tree_stages.path_probability(problem), tree_stages.SYMBOLS
