import numpy as np
import pytest
import torch

from embedcore.datasets.downloads import is_present
from embedcore.models.bilingual import Bilingual, margin_loss, plain_loss
from embedcore.models.classifier import Texts
from embedcore.tasks import builtin
from embedcore.tasks.bilingual_training import retrieval_accuracy, train_bilingual
from embedcore.tasks.parallel import merged, mutual_translations, split_pairs, translate
from embedcore.tasks.settings import AlignSettings


@pytest.fixture(scope="module")
def german():
    pairs = builtin.load_pairs("reviews_de")
    return pairs, train_bilingual(pairs)


def test_composition_follows_its_equations_and_stays_within_a_sentence():
    sentences = Texts(torch.tensor([0, 1, 2, 3]), torch.tensor([0, 0, 0, 1]), size=2)
    add, bi = Bilingual(4, 3), Bilingual(4, 3, composition="bi")
    t = add.V.weight
    torch.testing.assert_close(add.compose(sentences), torch.stack([t[:3].sum(0), t[3]]))
    first = (t[0] + t[1]).tanh() + (t[1] + t[2]).tanh() + t[2].tanh()
    torch.testing.assert_close(bi.compose(sentences), torch.stack([first, t[3].tanh()]))


def test_the_losses_follow_their_equations():
    e, g = torch.tensor([[0.0], [4], [10]]), torch.tensor([[1.0], [2], [10]])
    assert plain_loss(e, g).tolist() == [1, 4, 0]
    assert margin_loss(e, g, 6).tolist() == [6 + 1 - 4, 6 + 4 - 9, 0]


def test_zero_vectors_solve_only_the_plain_loss_and_retrieve_by_chance():
    zero = torch.zeros(4, 2)
    assert plain_loss(zero, zero).tolist() == [0] * 4 and margin_loss(zero, zero, 3).tolist() == [3] * 4
    assert retrieval_accuracy(np.zeros((4, 4))) == 0.25


def test_words_and_held_out_sentences_find_their_translations(german):
    _, trained = german
    assert trained.curve[0].retrieval < 0.1 and trained.retrieval > 0.85
    assert translate("room", trained.source, trained.target)[0][0] == "zimmer"
    mutual = mutual_translations(trained.source, trained.target, 50)
    assert ("and", "und") in [(trained.source.words[i], trained.target.words[j]) for i, j, _ in mutual]


def test_weight_decay_collapses_the_plain_loss_but_not_the_margin_loss(german):
    plain, margin = (
        train_bilingual(german[0], AlignSettings(loss=loss, decay=0.1)) for loss in ("plain", "margin")
    )
    assert plain.curve[-1].norm < 0.1 and margin.curve[-1].norm > 0.5
    assert margin.retrieval > plain.retrieval + 0.2


def test_a_spelling_in_both_languages_keeps_both_its_vectors(german):
    pairs, trained = german
    both = merged(trained.source, trained.target, pairs.languages)
    assert len(both) == len(trained.source) + len(trained.target)
    assert np.array_equal(both.vector("was"), trained.source.vector("was"))
    assert np.array_equal(both.vector("was (German)"), trained.target.vector("was"))


def test_two_pairs_train_without_any_held_out():
    trained = train_bilingual(split_pairs("own", ["a cat", "a dog"], ["un chat", "un chien"]))
    assert trained.retrieval is None and translate("cat", trained.source, trained.target)[0][0] == "chat"


@pytest.mark.skipif(not is_present("comtrans"), reason="NLTK's comtrans is not installed")
def test_europarl_retrieval():
    trained = train_bilingual(builtin.load_pairs("europarl"), AlignSettings(epochs=2))
    assert trained.cosines.shape == (1000, 1000) and trained.retrieval > 0.7
