"""A word's uses, and how well their senses are told apart, as requests to the job queue."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from embedcore.context import occurrences, wsd
from embedcore.context.clustering import SenseClusters, cluster_uses
from embedcore.context.occurrences import Use
from embedcore.context.wsd import LabelledUses
from embedcore.errors import unknown_choice
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import Request, await_result, compute
from embedui.jobs.costs import originals_cost
from embedui.jobs.disk_cache import derived
from embedui.queries import encoders, wordnet
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef

EXAMPLES = "wordnet"  # the id of WordNet's examples, among the sets of labelled uses
FLOOR_WORDS = 60
LEARNING = Cost(2.5, 80 * MB)
Rows = Callable[[Vectors, Sequence[Use]], np.ndarray]


def need_uses(corpus: str, word: str, most: int, with_wordnet: bool) -> list[Use]:
    text, is_asked = runs.need_corpus(corpus), with_wordnet and word.isascii()
    examples = occurrences.labelled_examples(word, wordnet.need_senses(word)) if is_asked else []
    cost = originals_cost(text).plus(held_bytes=10 * (text.token_count + text.sentence_count))
    return compute(
        msg("Finding sentences"),
        occurrences.sample_uses,
        text,
        word,
        most,
        tuple(examples),
        corpus == "glosses",
        cost=cost,
    )


def need_random_uses(corpus: str) -> list[Use]:
    text = runs.need_corpus(corpus)
    return compute(
        msg("Finding sentences"), occurrences.random_uses, text, FLOOR_WORDS, cost=originals_cost(text)
    )


def need_static(rows: Rows, vectors: Vectors, found: Sequence[Use]) -> np.ndarray:
    return compute(msg("Averaging the contexts"), rows, vectors, found)


def _digest(rows: np.ndarray | None) -> str:
    return "" if rows is None else hashlib.sha256(np.ascontiguousarray(rows).data).hexdigest()


def need_groups(rows: np.ndarray, found: Sequence[Use], count: int | None) -> SenseClusters:
    content = ("groups", _digest(rows), found, count)
    return await_result(
        Request(msg("Grouping the uses"), content, lambda job: cluster_uses(rows, found, count), LEARNING)
    )


def need_labelled(name: str) -> LabelledUses:
    """WordNet's examples, or one word of Senseval."""
    if name == EXAMPLES:
        return compute(msg("Reading WordNet's examples"), wsd.wordnet_examples, cost=LEARNING)
    if name not in wsd.SENSEVAL:
        raise unknown_choice("data", name, [EXAMPLES, *wsd.SENSEVAL])
    return compute(msg("Reading {name}", name=wsd.DOWNLOAD), wsd.senseval, name, cost=LEARNING)


def need_held_out_vectors(name: str, choice: VectorsRef) -> Vectors:
    """A run on `glosses` is made again without WordNet's examples, if those are the test."""
    if name != EXAMPLES or choice.source != "glosses" or not (spec := choice.spec):
        return choice.vectors()
    whole = spec.text()
    rest = compute(msg("Taking out the test texts"), wsd.without_the_examples, whole, cost=LEARNING)
    plan = runs.plan_for(derived(rest, [whole]), spec.method, spec.settings, spec.earlier())
    return await_result(runs.run_request(plan))


def need_wsd_correct(name: str, rows: np.ndarray | None) -> np.ndarray:
    data, content = need_labelled(name), ("senses", name, _digest(rows))
    label = msg("Telling the senses apart")
    return await_result(Request(label, content, lambda job: wsd.cross_validate(data, rows), LEARNING))


def wsd_by_vectors(name: str, vectors: Vectors, with_context: bool) -> np.ndarray:
    rows = occurrences.context_means if with_context else occurrences.word_rows
    return need_wsd_correct(name, need_static(rows, vectors, wsd.all_uses(need_labelled(name))))


def wsd_by_encoder(name: str, encoder: str) -> np.ndarray:
    return need_wsd_correct(name, encoders.need_top_layer(encoder, wsd.all_uses(need_labelled(name))))
