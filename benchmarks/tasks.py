"""C&W, the classifier, transfer and the bilingual model at their defaults: python -m benchmarks.tasks

It needs NLTK's sentence_polarity, gutenberg and comtrans, which are downloaded if they are absent.
"""

import argparse
import time
from collections.abc import Iterator

from embedcore.datasets.catalogue import load_corpus
from embedcore.evaluation.intrinsic import builtin_pairs, score_pairs
from embedcore.experiments.window_models import hold_out, ranking_accuracy
from embedcore.methods.cw import train_ranker
from embedcore.methods.registry import make_plan
from embedcore.methods.train import train
from embedcore.tasks import builtin
from embedcore.tasks.baselines import majority_accuracy, tfidf_accuracy
from embedcore.tasks.bilingual_training import train_bilingual
from embedcore.tasks.classifier_training import train_classifier
from embedcore.tasks.settings import AlignSettings, ClassifierSettings
from embedcore.tasks.transfer import train_multitask, transfer_curve
from embedcore.vectors.vectors import Vectors


def wordsim(vectors: Vectors, *others: Vectors) -> str:
    score = score_pairs(vectors, builtin_pairs("wordsim353"), others)
    return f"WordSim-353 {score['score']:.3f} on {score['covered']} pairs"


def ranking() -> Iterator[str]:
    text, held_out = hold_out(load_corpus("glosses"))
    ranker = train_ranker(make_plan(text, "cw", {"threads": 1}))
    share = ranking_accuracy(ranker, held_out)
    yield f"C&W: ranks {share:.1%} of held-out windows rightly (target 85%), {wordsim(ranker.vectors)}"


def classifier() -> Iterator[str]:
    for name in ("sentence_polarity", "topic", "author"):
        task = builtin.load_task(name)
        ours, tfidf = train_classifier(task).test_accuracy, tfidf_accuracy(task)
        yield (
            f"{name}: classifier {ours:.1%}, TF-IDF {tfidf:.1%}, majority {majority_accuracy(task):.1%} on "
            f"{len(task.test):,} texts; {100 * (ours - tfidf):+.1f} points (target -1.5 or better)"
        )


def transfer() -> Iterator[str]:
    task = builtin.load_task("topic")
    vectors = train(builtin.without_held_out(load_corpus("glosses"), task), "skipgram", threads=1)
    yield f"skip-gram on {vectors.origin.source}: {wordsim(vectors)}"
    curve = transfer_curve(vectors, task)
    lines = [
        f"{size:5} examples: "
        + ", ".join(f"{start} {curve.mean(start, size):.1%}" for start in curve.accuracy)
        for size in curve.sizes
    ]
    gain = 100 * (curve.mean("frozen", 200) - curve.mean("random", 200))
    yield "\n".join([*lines, f"topic, 200 examples: frozen vectors gain {gain:.1f} points (target 15)"])


def multitask() -> Iterator[str]:
    task, settings = builtin.load_task("topic"), ClassifierSettings(dim=100)
    text = builtin.without_held_out(load_corpus("glosses"), task)
    runs = [train_multitask([task], None, settings), train_multitask([task], text, settings)]
    both = [run.vectors for run in runs]
    yield "\n".join(
        f"{r.vectors.origin.source}: {r.accuracy[0]:.1%}, {wordsim(r.vectors, *both)}" for r in runs
    )


def bilingual() -> Iterator[str]:
    pairs = builtin.load_pairs("europarl")
    for settings in (AlignSettings(), AlignSettings(composition="bi"), AlignSettings(loss="plain")):
        first, *_, last = train_bilingual(pairs, settings).curve
        target = " (target 70%)" * (settings == AlignSettings())
        yield (
            f"Europarl, {settings.composition.upper()}, {settings.loss} loss: {last.retrieval:.1%} first "
            f"among {len(pairs.test):,}{target}; mean norm {first.norm:.2f} to {last.norm:.2f}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (ranking, classifier, transfer, multitask, bilingual)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    for name in parser.parse_args().only:
        started = time.perf_counter()
        for line in parts[name]():
            print(f"{line}  [{time.perf_counter() - started:.1f} s]", flush=True)
            started = time.perf_counter()


if __name__ == "__main__":
    main()
