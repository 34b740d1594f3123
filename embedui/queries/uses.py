"""Jobs that sample a word's uses, cluster them, and score word-sense disambiguation."""

from collections.abc import Callable, Sequence

import numpy as np

from embedcore.context import occurrences, wsd
from embedcore.context.clustering import cluster_uses
from embedcore.context.occurrences import Use
from embedcore.context.wsd import LabelledUses
from embedcore.errors import unknown_choice
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.jobs.costs import wordnet_cost
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job
from embedui.queries import encoders, wordnet
from embedui.session import runs
from embedui.session.run_manager import get_run_manager
from embedui.session.vectors_ref import VectorsRef

EXAMPLES = "wordnet"  # the id of WordNet's examples, among the sets of labelled uses
FLOOR_WORDS = 60
LEARNING = Cost(2.5, 80 * MB)


_sample_uses = job(msg("Finding sentences"))(occurrences.sample_uses)
_random_uses = job(msg("Finding sentences"))(occurrences.random_uses)
_inflected_forms = job(msg("Looking up WordNet"), cost=wordnet_cost)(occurrences.inflected_forms)
cluster_senses = job(msg("Clustering the uses"), cost=LEARNING)(cluster_uses)
_wordnet_examples = job(msg("Reading WordNet's examples"), cost=LEARNING)(wsd.wordnet_examples)
_senseval = job(msg("Reading {name}", name=wsd.DOWNLOAD), cost=LEARNING)(wsd.senseval)
_remove_examples = job(msg("Removing the test sentences"), cost=LEARNING, public=is_public)(
    wsd.without_the_examples
)


def need_uses(corpus: str, word: str, most: int, with_wordnet: bool) -> list[Use]:
    text, is_asked = runs.need_corpus(corpus), with_wordnet and word.isascii()
    examples = (
        occurrences.labelled_examples(word, await_result(wordnet.look_up_senses(word))) if is_asked else []
    )
    return await_result(_sample_uses(text, word, most, tuple(examples), corpus == "glosses"))


def need_typed_uses(sentence: str, word: str) -> list[Use]:
    """Every use of the word in a visitor's sentence, inflected or not."""
    candidates = occurrences.possible_forms(sentence, word)
    forms = await_result(_inflected_forms(word, candidates)) if candidates else []
    return occurrences.uses_in(sentence, word, forms)


def need_random_uses(corpus: str) -> list[Use]:
    return await_result(_random_uses(runs.need_corpus(corpus), FLOOR_WORDS))


@job(msg("Averaging the contexts"))
def embed_uses(
    rows: Callable[[Vectors, Sequence[Use]], np.ndarray], vectors: Vectors, found: Sequence[Use]
) -> np.ndarray:
    return rows(vectors, found)


def need_labelled(name: str) -> LabelledUses:
    """WordNet's examples, or one word of Senseval."""
    if name == EXAMPLES:
        return await_result(_wordnet_examples())
    if name not in wsd.SENSEVAL:
        raise unknown_choice("data", name, [EXAMPLES, *wsd.SENSEVAL])
    return await_result(_senseval(name))


def need_held_out_vectors(name: str, choice: VectorsRef) -> Vectors:
    """A run on `glosses` is made again without WordNet's examples, if those are the test."""
    if name != EXAMPLES or choice.source != "glosses" or not (spec := choice.spec):
        return choice.vectors()
    rest = await_result(_remove_examples(runs.training_corpus(spec)))
    plan = runs.plan_for(rest, spec.method, spec.settings, get_run_manager().initial_vectors(spec))
    return await_result(runs.run_request(plan))


@job(msg("Cross-validating the sense classifier"), cost=LEARNING, key=lambda name, data, rows: (name, rows))
def _cross_validate(name: str, data: LabelledUses, rows: np.ndarray | None) -> np.ndarray:
    return wsd.cross_validate(data, rows)


def need_wsd_correct(name: str, rows: np.ndarray | None) -> np.ndarray:
    return await_result(_cross_validate(name, need_labelled(name), rows))


def wsd_by_vectors(name: str, vectors: Vectors, with_context: bool) -> np.ndarray:
    rows = occurrences.context_means if with_context else occurrences.word_rows
    return need_wsd_correct(name, await_result(embed_uses(rows, vectors, wsd.all_uses(need_labelled(name)))))


def wsd_by_encoder(name: str, encoder: str) -> np.ndarray:
    return need_wsd_correct(name, encoders.need_top_layer(encoder, wsd.all_uses(need_labelled(name))))
