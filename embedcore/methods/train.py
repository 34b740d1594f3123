"""From a corpus to vectors, by any method."""

import warnings
from typing import TYPE_CHECKING, Any

from embedcore.messages import msg
from embedcore.methods.base import NeuralMethod, Plan
from embedcore.methods.registry import make_plan
from embedcore.resources.limits import within_memory
from embedcore.text.corpus import Corpus
from embedcore.training.loop import Report, progress_bar
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.base import WordModel

NOTHING_SHARED = msg(
    "The earlier vectors have none of this corpus's words, so cosines between old and new words mean nothing."
)


def train(
    corpus: Corpus,
    method: str = "skipgram",
    *,
    init: Vectors | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Vectors:
    """Build word vectors from a corpus.

    Args:
        corpus: The text, from `load_corpus` or `Corpus.from_texts`.
        method: A count method ("onehot", "count", "tfidf", "ppmi", "svd") or a neural one ("skipgram",
            "cbow", "cw", "glove", "fasttext").
        init: Dense vectors to continue training from, with "skipgram" or "cbow". They are not changed.
            They set `dim`, and the result has their words as well as the corpus's.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.
        **settings: Any of those below. A method ignores those that it does not use. A default that is
            given as a range follows the size of the corpus.

    Keyword Args:
        min_count: Rarer words are left out. 1 to 5.
        window: Context words on each side, for all but "onehot" and "tfidf". 2 or 5; "glove" takes 10 for
            5, and "cw" and positional models take 2.
        dim: Dimensions, for "svd" and the neural methods. 8 to 100; "cw" takes at most 32.
        weighting: How "count", "ppmi" and "svd" weight a context at distance d: "flat" (default),
            "linear" or "harmonic" (1 / d).
        basis: Those three keep only so many of the most frequent context words. 0 (default) keeps all.
        smoothing: The power on context counts in the PMI of "ppmi" and "svd". 0.75.
        shift: k in their shifted PMI, PMI - log k. 1.
        exponent: p in U·Sᵖ, for "svd". 0.5.
        epochs: Passes of a neural method over the corpus. 200 for the smallest, down to 5.
        lr: The initial learning rate, which falls linearly to 0. 0.025 to 0.3, by method and corpus.
        loss: For "skipgram", "cbow" and "fasttext": "negative" (negative sampling, the default),
            "softmax" or "hierarchical".
        negatives: Noise words for each true word, under negative sampling. 5.
        subsample: The frequency above which those three subsample a word; 0 is off. 0 to 0.001.
        positional: Give "skipgram" or "cbow" separate weights for each offset in the window. False.
        output: What "skipgram", "cbow" and "glove" return: "v" (input vectors), "u" (output vectors) or
            "sum". "v", or "sum" for "glove".
        combine: How "cbow" pools the context: "mean" (default) or "sum".
        x_max: The count from which "glove" gives a pair full weight. 10.
        min_n: The shortest character n-gram of "fasttext". 3, or 1 for Chinese.
        max_n: The longest. 6, or 2 for Chinese.
        seed: For "svd" and the neural methods. Giving one also picks `threads` and `device`, unless they
            are given, so that the run repeats exactly.
        threads: CPU threads. 1 to 8. On more than two, only "glove" is repeatable.
        device: "cpu", "cuda", "cuda:N", "mps" or "auto" (default), which is CUDA if present, unless a CPU
            kernel should finish within a minute.

    Returns:
        `Vectors`, the corpus's most frequent word first. Its `matrix` is a (words, dim) array, or for
        "onehot", "count", "tfidf" and "ppmi" a SciPy sparse array with a column for each context.
        `origin.settings` has every setting as it was resolved.

    Raises:
        InputError: A setting is unknown or out of range, the corpus has nothing to learn from, the run
            would not fit in memory, or training diverged.

    >>> import embedcore as ec
    >>> vectors = ec.train(ec.load_corpus("royalty"), "skipgram", dim=8, seed=0)
    >>> more = ec.train(ec.load_corpus("animals"), init=vectors)
    >>> "king" in more and "cat" in more
    True
    """
    plan = make_plan(corpus, method, settings, init)
    if settings.get("seed") is not None and not plan.is_repeatable:
        warnings.warn(about_not_repeating(plan), stacklevel=2)
    if plan.start and not plan.start.known.any():
        warnings.warn(NOTHING_SHARED, stacklevel=2)
    with progress_bar(method, progress) as report:
        return execute(plan, report)


def about_not_repeating(plan: Plan) -> str:
    if plan.device != "cpu":
        return msg(
            "On {device}, the same seed does not give the same vectors. Use the device cpu.",
            device=plan.device,
        )
    return msg(
        "On {threads} threads, the same seed does not give the same vectors. Leave threads out, or give"
        " at most {most}.",
        threads=plan.threads,
        most=plan.definition.repeatable_threads(plan.settings),
    )


def execute(plan: Plan, report: Report | None = None) -> Vectors:
    plan.require_room()
    with within_memory(plan.device):  # an absent device is refused here, before any work
        return plan.definition.build(plan, report)


def train_model(plan: Plan, report: Report | None = None) -> tuple["WordModel", Vectors]:
    """A neural method's torch module, trained, and its vectors."""
    assert isinstance(plan.definition, NeuralMethod)
    return plan.definition.train_model(plan, report)
