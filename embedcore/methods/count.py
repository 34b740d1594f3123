"""Raw co-occurrence counts, on which PPMI and SVD build."""

from dataclasses import dataclass
from typing import TypeVar

from embedcore.counts.cooccurrence import cooccurrence, counting_bytes
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.methods.base import CountMethod, Plan
from embedcore.training.settings import MIN_COUNT, WINDOW, Settings, Spec, setting
from embedcore.vectors.word_table import Matrix

BASIS = Spec(
    msg("Context words kept"),
    msg(
        "Only this many of the most frequent words are counted as context words, the "
        "columns of the matrix. 0 keeps all words."
    ),
    int,
    0,
)
WEIGHTING = Spec(
    msg("Window weighting"),
    msg("In a window of size m, a context word at distance d adds 1, (m − d + 1) / m or 1 / d to the count."),
    str,
    "flat",
    choices=("flat", "linear", "harmonic"),
)
RARE_WORDS_STAY = msg("A word outside the vocabulary kept its place.")


@dataclass(frozen=True)
class CountSettings(Settings):
    window: int = setting(WINDOW)
    min_count: int = setting(MIN_COUNT)
    basis: int = setting(BASIS)
    weighting: str = setting(WEIGHTING)


S = TypeVar("S", bound=CountSettings)


def counts(plan: Plan[CountSettings], threads: int = 1) -> Matrix:
    settings = plan.settings
    matrix = cooccurrence(plan.corpus, len(plan.vocabulary), settings.window, settings.weighting, threads)
    if not matrix.nnz:
        raise InputError(
            "There is nothing to count: no window holds two words of the vocabulary, and windows never "
            "cross sentences. Use running text, not a list of words, or lower the minimum count."
        )
    return matrix[:, : settings.basis] if settings.basis else matrix


def about_counts(settings: CountSettings, rare_words: str | None = RARE_WORDS_STAY) -> str:
    window = msg_n(
        "Co-occurrences ({work}) were counted within {count} word on each side, never across sentences.",
        "Co-occurrences ({work}) were counted within {count} words on each side, never across sentences.",
        settings.window,
        work=citations.COOCCURRENCE,
    )
    weights = {
        "flat": msg("Every distance had the same weight."),
        "linear": msg(
            "A word at distance d had the weight ({window} − d + 1) / {window}.", window=settings.window
        ),
        "harmonic": msg("A word at distance d had the weight 1 / d."),
    }
    basis = msg(
        "The contexts were limited to the most frequent words, {most:,} at most.", most=settings.basis
    )
    return sentences(window, rare_words, weights[settings.weighting], basis if settings.basis else None)


class CooccurrenceMethod(CountMethod[S]):
    """The cost of any method that starts from `counts`."""

    def memory(self, plan: Plan[S]) -> float:
        return counting_bytes(plan.corpus, len(plan.vocabulary), plan.settings.window)

    def seconds(self, plan: Plan[S]) -> float:
        return 80 * plan.corpus.token_count * plan.settings.window / 1e9


class Count(CooccurrenceMethod[CountSettings]):
    name = "count"
    label = msg("Counts")
    about = msg("Counts how often each word occurs in the context window of each other word.")
    settings = CountSettings
    columns_are_words = True

    def matrix(self, plan: Plan[CountSettings]) -> Matrix:
        return counts(plan)

    def describe(self, settings: CountSettings, device: str) -> str:
        return sentences(about_counts(settings), msg("Each word's vector is its row of these counts."))


COUNT = Count()
