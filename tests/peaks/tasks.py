"""The classifier, its baseline, transfer, joint training and alignment, on data of awkward shapes."""

import itertools
from functools import partial

import numpy as np

import embedcore as ec
from embedcore.tasks import costs
from embedcore.tasks.baselines import tfidf_predictions
from embedcore.tasks.bilingual_training import train_bilingual
from embedcore.tasks.builtin import PAIRS, TASKS, load_pairs, load_task
from embedcore.tasks.classifier_training import train_classifier
from embedcore.tasks.ngrams.model import NgramModel
from embedcore.tasks.ngrams.scanning import Tokens
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import AlignSettings, ClassifierSettings
from embedcore.tasks.task import Task
from embedcore.tasks.transfer import train_multitask, transfer_curve
from embedcore.text.preparation import DEFAULT_PREPARATION
from tests.peaks.methods import random_text


def task_of(name, texts, length, words, classes):
    corpus = random_text(texts * length, words, length, name)
    train, validation, test = np.split(np.arange(texts), [int(0.8 * texts), int(0.9 * texts)])
    labels = np.arange(texts) % classes
    return Task(corpus, labels, list(map(str, range(classes))), train, validation, test, [])


def pairs_of(name, count, length, words):
    side = random_text(count * length, words, length, name)
    test, train = np.split(np.arange(count), [count // 10])
    return Parallel(name, ("a", "b"), (side, side), train, test, [("a", "b")] * len(test), [])


def cases(thorough):
    epochs = None if thorough else 1
    tiny = task_of("tiny", 40, 5, 50, 2)
    train_classifier(tiny, ClassifierSettings(epochs=1))
    tfidf_predictions(tiny)
    many_labels = task_of("1,000 labels", 10_000, 10, 15_000, 1000)
    shapes = [many_labels, task_of("long texts", 20, 2000, 20_000, 2)]
    if thorough:
        shapes += [task_of("short texts", 100_000, 1, 5000, 20)]
        shapes += [load_task(name) for name, entry in TASKS.items() if not entry.download]
    for task in shapes:
        for given in [{"dim": 300, "hidden": 500}, {}] if thorough else [{"dim": 100, "hidden": 100}]:
            inputs = task, ClassifierSettings(epochs=epochs, **given), None
            name = f"classifier {task.name} {given}"
            yield name, costs.classifier_cost(*inputs), partial(train_classifier, *inputs)
    small = task_of("30 labels", 1500, 10, 5000, 30)
    for task in [*shapes, small] if thorough else [many_labels, small]:
        yield f"baseline {task.name}", costs.baseline_cost(task), partial(tfidf_predictions, task)
    ec.TextClassifier().fit(["a b", "c d"], [0, 1])
    for task in [*shapes, small] if thorough else [small]:
        cost = costs.ngram_cost(task.corpus.token_count, len(task.labels), len(task.classes))
        tokens = Tokens(task.corpus.tokens, task.corpus.offsets, task.corpus.vocabulary.words)
        inputs = tokens, task.labels, len(task.classes), DEFAULT_PREPARATION
        yield f"n-grams {task.name}", cost, partial(NgramModel.fit, *inputs)
    text = random_text(100_000, 5000, 10, "text")
    wide = ec.Vectors(
        text.vocabulary.words, np.random.default_rng(0).normal(size=(len(text.vocabulary), 500))
    )
    for kind, start in {"dense": wide, "sparse": ec.train(text, "ppmi", min_count=1)}.items():
        inputs = small, ClassifierSettings(epochs=epochs), start
        yield f"classifier from {kind}", costs.classifier_cost(*inputs), partial(train_classifier, *inputs)
        curve = start, small, 1, [20, 1000][: 1 + thorough], ["fine-tuned"]
        if thorough or kind == "sparse":
            yield f"transfer from {kind}", costs.transfer_cost(*curve), partial(transfer_curve, *curve)
    if thorough:
        inputs = [small, many_labels], text, ClassifierSettings(dim=300, epochs=1)
        yield "together", costs.multitask_cost(*inputs), partial(train_multitask, *inputs)
    sets = [pairs_of("long sentences", 60, 150, 5000)]
    if thorough:
        sets += [pairs_of("many", 10_000, 10, 20_000)]
        sets += [load_pairs(name) for name, entry in PAIRS.items() if not entry.download]
    for pairs, composition, dim in itertools.product(
        sets, ["bi", "add"][: 1 + thorough], [300, 64][: 1 + thorough]
    ):
        both = pairs, AlignSettings(dim=dim, composition=composition, epochs=3 if thorough else 1)
        name = f"bilingual {pairs.name} {composition} {dim}"
        yield name, costs.alignment_cost(*both), partial(train_bilingual, *both)
