"""How often Stability's intervals cover: `python -m benchmarks.resampling [sentences]`."""

import sys
from collections import defaultdict

import numpy as np

import embedcore as ec
from embedcore.evaluation.stability import prediction_interval, retrain, units_of
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute

ROUNDS, PAIRS, WORDS = 10, 150, range(30, 1000)
SETTINGS = {"dim": 50, "epochs": 10, "threads": 1}


def coverage(text: ec.Corpus, other_text: ec.Corpus, method: str) -> dict[str, list[list[bool]]]:
    """By kind of pair: whether its interval holds one more retraining, the run, and other text's run."""
    plan = make_plan(text, method, SETTINGS)
    run, independent = execute(plan), execute(make_plan(other_text, method, SETTINGS))
    again = retrain(plan, run.words, units_of(text, "document"), ROUNDS + 1, lambda _: None)
    held = defaultdict(list)
    for row, drawn in np.random.default_rng(0).choice(WORDS[: len(run) - WORDS.start], (PAIRS, 2)):
        word, cosines = run.words[row], np.array([retraining.cosines(row) for retraining in again])
        for kind, other in (("random", run.words[drawn]), ("nearest", run.neighbours(word, 1)[0][0])):
            last, ends = cosines[-1, run.index[other]], prediction_interval(cosines[:-1, run.index[other]])
            if ends and word != other and not np.isnan(last) and word in independent and other in independent:
                values = (last, run.similarity(word, other), independent.similarity(word, other))
                held[kind].append([ends[0] < value < ends[1] for value in values])
    return held


def main(sentences: int = 12_000) -> None:
    glosses = ec.load_corpus("glosses")
    order = np.random.default_rng(0).permutation(glosses.sentence_count)
    text, other_text = (glosses.select(part, "glosses") for part in order[: 2 * sentences].reshape(2, -1))
    print(f"{text.token_count:,} tokens. Held: one more retraining, the run, other text's run")
    for method in ("svd", "skipgram"):
        for kind, held in coverage(text, other_text, method).items():
            print(method, kind, f"({len(held)} pairs)", *(f"{share:.0%}" for share in np.mean(held, axis=0)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
