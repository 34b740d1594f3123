"""Jobs that compare two sets of vectors, or counting with predicting."""

from functools import partial

from embedcore.evaluation.alignment import displacement, rotation_cost
from embedcore.evaluation.comparison import OVERLAP_WORDS, Movement, movement, neighbour_overlap, shared_words
from embedcore.experiments import count_or_predict
from embedcore.experiments.count_or_predict import SearchComparison
from embedcore.messages import msg
from embedcore.methods.base import Plan
from embedcore.methods.estimate import cost_of
from embedcore.resources.cost import Cost
from embedcore.vectors.vectors import Vectors
from embedui.jobs import costs
from embedui.jobs.request import current_job, job

find_shared_words = job(msg("Finding shared words"))(shared_words)
compare_neighbours = job(
    msg("Comparing the words' neighbours"), cost=partial(costs.neighbours_cost, OVERLAP_WORDS)
)(neighbour_overlap)
fit_pmi = job(
    msg("Counting the pairs"),
    cost=lambda corpus, vectors: costs.counting_cost(
        corpus, len(vectors), vectors.origin.settings.get("window", 1)
    ),
)(count_or_predict.dots_against_pmi)


@job(msg("Tuning the settings"), cost=lambda plans: cost_of(*plans))
def search_settings(plans: list[Plan]) -> SearchComparison:
    running = current_job()

    def report(done: float) -> None:
        trial = min(int(done * len(plans)) + 1, len(plans))
        running.report(done, msg("trial {trial} of {trials}", trial=trial, trials=len(plans)))

    return count_or_predict.compare_trials(count_or_predict.search(plans, report))


def _rotation_cost(first: Vectors, second: Vectors) -> Cost:
    return rotation_cost(first, second, len(first))


measure_displacement = job(msg("Aligning the vectors"), cost=_rotation_cost)(displacement)


@job(
    msg("Rotating the vectors"),
    cost=lambda first, second, _: _rotation_cost(first, second).plus(
        held_bytes=2 * first.nbytes * second.dim / first.dim
    ),
)
def align_vectors(first: Vectors, second: Vectors, owner: tuple[str, str]) -> Vectors:
    """The result carries the corpus's word lists, so `owner`, a workspace and an item, keeps it private."""
    return first.aligned_to(second)


@job(msg("Finding the words that moved"), cost=partial(costs.input_cost, copies=5))
def find_moved_words(
    before: Vectors, after: Vectors, count: int, nearest: int
) -> tuple[Movement, list[list[list[str]]]]:
    """With each listed word's nearest, before and after."""
    found = movement(before, after, count)
    return found, [
        [[near for near, _ in vectors.neighbours(word, nearest)] for word, _ in found.furthest]
        for vectors in (before, after)
    ]
