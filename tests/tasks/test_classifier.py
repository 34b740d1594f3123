from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

import embedcore as ec
from embedcore.datasets.downloads import is_present
from embedcore.errors import Cancelled
from embedcore.evaluation.intervals import accuracy_difference
from embedcore.experiments import probes
from embedcore.models.base import embedding
from embedcore.models.classifier import BagClassifier, Texts
from embedcore.tasks import builtin
from embedcore.tasks.baselines import majority_accuracy, tfidf_baseline
from embedcore.tasks.classifier_training import train_classifier
from embedcore.tasks.settings import ClassifierSettings
from embedcore.tasks.splits import split_at_random
from embedcore.tasks.task import disjoint_from
from embedcore.tasks.transfer import extrinsic_score, train_multitask, transfer_curve


@pytest.fixture(scope="module")
def sentiment(reviews):
    return train_classifier(reviews)


@pytest.fixture(scope="module")
def toy(colours_and_animals):
    texts, labels, vectors = colours_and_animals
    return split_at_random("toy", texts, labels).task, vectors


@pytest.mark.parametrize("hidden", [0, 5])
def test_the_model_is_its_equation(hidden):
    E = torch.randn(4, 3, generator=torch.Generator().manual_seed(0))
    model = BagClassifier(embedding(E), classes=2, hidden=hidden)
    texts = Texts(torch.tensor([0, 1, 1, 3]), torch.tensor([0, 0, 0, 2]), size=3)
    bags = torch.stack([E[0] + 2 * E[1], torch.zeros(3), E[3]])
    scores = (torch.tanh(bags @ model.W_h.T) if hidden else bags) @ model.W_c.T + model.b
    labels = torch.tensor([1, 0, 1])
    torch.testing.assert_close(model.loss(texts, labels), -scores.softmax(1)[range(3), labels].log())


def test_the_mean_and_the_hidden_bias_follow_their_equation():
    E = torch.randn(4, 3, generator=torch.Generator().manual_seed(0))
    model = BagClassifier(embedding(E), classes=2, hidden=5, mean=True, hidden_bias=True)
    model.b_h.data += torch.arange(5) / 5
    texts = Texts(torch.tensor([0, 1, 1, 3]), torch.tensor([0, 0, 0, 2]), size=3)
    bags = torch.stack([(E[0] + 2 * E[1]) / 3, torch.zeros(3), E[3]])
    expected = torch.tanh(bags @ model.W_h.T + model.b_h) @ model.W_c.T + model.b
    torch.testing.assert_close(model.scores(model.bag(texts)), expected)


def test_a_mean_learns_its_hidden_bias_and_answers_as_it_was_tested(reviews):
    trained = train_classifier(
        reviews, ClassifierSettings(combine="mean", hidden=10, hidden_bias=True, epochs=4)
    )
    assert trained.model.b_h.abs().min() > 0 and trained.test_accuracy > 0.7
    answers = [trained.probabilities(reviews.corpus.sentence(i)).argmax() for i in reviews.test]
    assert answers == trained.predicted.tolist()
    assert trained.probabilities(["good", "zzz", "good"]) == pytest.approx(trained.probabilities(["good"]))
    assert builtin.has_learned_labels(trained.vectors, reviews)


def test_the_best_epoch_is_kept_and_scored(reviews, sentiment):
    for part, accuracy in [
        (reviews.validation, max(sentiment.validation.accuracy)),
        (reviews.test, sentiment.test_accuracy),
    ]:
        predicted = [sentiment.probabilities(reviews.corpus.sentence(i)).argmax() for i in part]
        assert np.mean(predicted == reviews.labels[part]) == pytest.approx(accuracy)
    assert sentiment.test_accuracy > majority_accuracy(reviews) + 0.2
    assert train_classifier(reviews).vectors.digest == sentiment.vectors.digest


@pytest.mark.parametrize("name", ["topic", "sentence_polarity"])
def test_it_keeps_up_with_tfidf_on_real_data(name, topic):
    if name != "topic" and not is_present(name):
        pytest.skip(f"NLTK's {name} is not installed")
    task = topic.with_examples(8000, seed=0) if name == "topic" else builtin.load_task(name)
    truth = task.labels[task.test]
    ours, theirs = train_classifier(task).predicted == truth, tfidf_baseline(task).predicted == truth
    assert min(ours.mean(), theirs.mean()) > 0.74 and accuracy_difference(ours, theirs).high > -0.015


def test_contributions_add_up_to_the_log_odds(sentiment):
    words = ["good", "zzz", "but", "dirty", "dirty"]
    shares = sentiment.contributions(words)
    odds = np.diff(np.log(sentiment.probabilities(words))) - np.diff(np.log(sentiment.probabilities([])))
    assert np.diff(shares.sum(0)) == pytest.approx(odds, abs=1e-4)
    assert not shares[1].any() and shares[0, 1] > 0 > shares[3, 1]
    with pytest.raises(ec.InputError, match="knows none"):
        sentiment.contributions(["zzz"])


def test_antonyms_part_order_is_lost_and_neutral_words_add_noise(sentiment):
    cosine, rank = probes.cosine_and_rank(sentiment.vectors, "good", "bad")
    assert cosine < -0.4 and rank > len(sentiment.vectors) / 2
    words = ["good", "not", "bad"]
    assert sentiment.probabilities(words) == pytest.approx(sentiment.probabilities(words[::-1]))
    spread = np.ptp(probes.dilution(sentiment, words).probability, axis=0)
    assert spread[0] == 0 < spread[1] < spread[-1]


@pytest.mark.parametrize("freeze", [True, False])
def test_starting_vectors_move_only_when_not_frozen(toy, freeze):
    task, vectors = toy
    trained = train_classifier(task, ClassifierSettings(freeze=freeze), vectors)
    assert trained.test_accuracy == 1
    assert trained.classes[trained.probabilities(["unseen"]).argmax()] == "animal"
    before, after = (v.unit_rows([v.row("colour0")]) for v in (vectors, trained.vectors))
    assert np.allclose(before, after, atol=1e-6) == freeze


def test_trained_vectors_help_most_with_few_examples(toy):
    task, vectors = toy
    curve = transfer_curve(vectors, task, seeds=2, sizes=[10, 10_000])
    few, many = (curve.mean("frozen", size) - curve.mean("random", size) for size in curve.sizes)
    assert curve.sizes == [10, len(task.train)] and few > 0.15 and few > many


def test_wide_sparse_vectors_are_scored_too(toy):
    task, vectors = toy
    wide = ec.Vectors(
        vectors.words, sparse.hstack([vectors.matrix, sparse.csr_array((len(vectors), 30_000))])
    )
    score = extrinsic_score(wide, task, examples=20, seeds=1)
    assert score.projected and score.coverage == 1 and score.mean("frozen", 20) > 0.9


def test_useless_starts_are_refused(reviews):
    with pytest.raises(ec.InputError, match="cover none of the words"):
        train_classifier(reviews, start=ec.Vectors(["猫", "狗"], np.eye(2)))
    with pytest.raises(ec.InputError, match="Only pretrained vectors can be frozen"):
        train_classifier(reviews, ClassifierSettings(freeze=True))
    with pytest.raises(ec.InputError, match="hidden"):
        ClassifierSettings(hidden=-1)


def test_progress_runs_once_through_several_runs_and_can_cancel(toy):
    fractions = []

    def report(progress):
        fractions.append(progress.fraction)
        if progress.fraction > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        extrinsic_score(toy[1], toy[0], examples=10, seeds=2, report=report)
    assert fractions == sorted(fractions) and fractions[-1] < 0.7


def test_two_tasks_on_the_same_texts_never_train_on_each_others_tests(reviews):
    def texts(task, examples):
        return {tuple(task.corpus.sentence(i)) for i in examples}

    second = disjoint_from(builtin.load_task("review_topics"), reviews)
    assert len(second.test) and not texts(second, second.test) & texts(reviews, reviews.train)
    assert len(second.train) and not texts(second, second.train) & texts(reviews, reviews.held_out)
    seen = replace(reviews, test=reviews.train)
    assert len(train_multitask([reviews, seen], None, ClassifierSettings(epochs=1)).right[1]) == 0


def test_one_matrix_serves_two_tasks_and_skipgram(reviews, animals):
    shared = train_multitask([reviews, builtin.load_task("review_topics")], animals)
    assert shared.accuracy[0] > 0.7 and shared.accuracy[1] > 0.55  # of two classes, and of six
    assert shared.vectors.neighbours("cat", 1)[0][0] == "dog"
