"""Jobs that query WordNet. Loading it takes seconds, so the pages' opening results are cached on disk."""

from embedcore.datasets import wordnet_senses
from embedcore.evaluation import intrinsic
from embedcore.messages import msg
from embedui.jobs.costs import wordnet_cost
from embedui.jobs.request import job

FIRST_WORD = "car"
PATHS = msg("Measuring paths in WordNet")

# No word that a visitor typed reaches the disk.
look_up_senses = job(msg("Opening WordNet"), cost=wordnet_cost, persist=lambda word: word == FIRST_WORD)(
    wordnet_senses.senses
)
count_entries = job(msg("Counting WordNet's entries"), cost=wordnet_cost, persist=lambda: True)(
    wordnet_senses.size
)
look_up_categories = job(msg("Looking up words in WordNet"), cost=wordnet_cost)(wordnet_senses.categories)
find_close_spellings = job(msg("Looking for close spellings"), cost=wordnet_cost)(
    wordnet_senses.close_spellings
)
measure_paths = job(PATHS, cost=wordnet_cost)(wordnet_senses.tree_similarities)


@job(PATHS, cost=wordnet_cost, persist=lambda benchmark: True)
def measure_benchmark_paths(benchmark: str) -> list[tuple[float, float] | None]:
    return wordnet_senses.tree_similarities([pair[:2] for pair in intrinsic.builtin_pairs(benchmark)])
