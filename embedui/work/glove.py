"""Requests for what the lessons on GloVe show."""

from embedcore.cost import SLIGHT, Cost
from embedcore.counts.cooccurrence import counting_bytes
from embedcore.errors import InputError, Unsuited
from embedcore.experiments.glove_fit import BATCH, MEASURED, GloveFit, Spread, fit_of, spread_of
from embedcore.experiments.ratios import Study, study_ratios
from embedcore.messages import msg, sentences
from embedcore.methods.glove import GloveSettings
from embedcore.methods.plan import Plan
from embedcore.text.corpus import Corpus
from embedcore.text.vocabulary import find_word
from embedui.work.choices import Choice, why_unknown
from embedui.work.current import quick_run
from embedui.work.waiting import Request, compute, need

RATIO_WINDOW = 10  # the paper's
X_MAX = GloveSettings.x_max
COUNTING = msg("Counting the pairs")


def word_in(corpus: Corpus, word: str) -> int:
    if not word:
        raise InputError("Type a word.")
    if (found := find_word(corpus.vocabulary.index, word)) is None:
        raise InputError(
            sentences(msg("{word!r} has no counts.", word=word), why_unknown(word, corpus, None))
        )
    return found


def need_ratios(corpus: Corpus, first: str, second: str) -> Study:
    ids = word_in(corpus, first), word_in(corpus, second)
    if ids[0] == ids[1]:
        raise Unsuited("A word set against itself gives a ratio of 1 everywhere. Type two different words.")
    return compute(COUNTING, study_ratios, corpus, *ids, RATIO_WINDOW)


def usual_run(corpus: str) -> Choice:
    return Choice(quick_run(corpus, "glove"))


def _counting_cost(plan: Plan) -> Cost:
    window = plan.used_settings["window"]
    peak = counting_bytes(plan.corpus, len(plan.vocabulary), window)
    return SLIGHT.plus(plan.corpus.token_count * window / 8e6, peak)


def need_spread(plan: Plan) -> Spread:
    return need(Request(COUNTING, ("spread", plan.key), lambda job: spread_of(plan), _counting_cost(plan)))


def need_fit(run: Choice) -> GloveFit:
    if not run.recipe or run.recipe.method != "glove":
        raise Unsuited("This needs a GloVe run that was trained here, with both its tables and its biases.")
    plan, vectors = run.recipe.plan(), run.vectors()
    content = ("glove-fit", plan.key, vectors.digest)
    cost = _counting_cost(plan)
    cost = cost.plus(0, cost.peak_bytes / 4 + 100 * MEASURED + 8 * BATCH * vectors.dim)
    return need(Request(COUNTING, content, lambda job: fit_of(plan, vectors), cost))
