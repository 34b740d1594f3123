"""The classifier and the aligner, on whichever devices there are."""

import numpy as np
import pytest
import torch

from embedcore.tasks.bilingual_training import train_bilingual
from embedcore.tasks.classifier_training import train_classifier
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import AlignSettings, ClassifierSettings
from embedcore.tasks.task import Task
from tests.gpu.test_gpu import caught_before_training, topics

needs_a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no CUDA GPU")
CORPUS = topics(600)
TRAIN, TEST = np.arange(500), np.arange(500, 600)
TOPIC = [int(min(words).partition("-")[0]) for words in CORPUS.sentences()]
TASK = Task(CORPUS, np.array(TOPIC), list(map(str, range(20))), TRAIN, TEST[:50], TEST[50:], [])
PAIRS = Parallel("twins", ("a", "b"), (CORPUS, CORPUS), TRAIN, TEST, [("", "")] * 100, [])


def classified(device, **settings):
    return train_classifier(TASK, ClassifierSettings(device=device, **settings))


def aligned(device, **settings):
    return train_bilingual(PAIRS, AlignSettings(device=device, **settings))


@pytest.mark.parametrize(
    ("module", "train", "settings"),
    [
        ("classifier_training", classified, {}),
        ("classifier_training", classified, {"hidden": 8, "combine": "mean"}),
        ("bilingual_training", aligned, {}),
        ("bilingual_training", aligned, {"composition": "bi", "loss": "plain"}),
    ],
)
def test_every_tensor_is_made_on_the_trainers_device(module, train, settings):
    trainer = caught_before_training(f"embedcore.tasks.{module}", lambda: train("cpu", **settings))
    before = trainer.embeddings()
    with torch.device("meta"):  # where a tensor made without naming its device lands
        loss, terms = trainer.step(np.arange(64), 0.05)
    assert loss > 0
    assert terms == 64
    assert (trainer.embeddings() != before).any()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_a_gpu)])
def test_both_learn(device):
    classifier, alignment = classified(device, epochs=5), aligned(device, epochs=5)
    assert classifier.vectors.origin.device == alignment.source.origin.device == device
    assert classifier.vectors.origin.losses[-1] < 0.5
    assert alignment.retrieval > 0.3
