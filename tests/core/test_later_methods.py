"""GloVe, subwords and hierarchical softmax as methods. test_kernels.py holds their kernels to autograd."""

import heapq

import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.counts.huffman import huffman
from embedcore.methods.glove import cells
from embedcore.methods.registry import make_plan
from embedcore.methods.train import train_model
from embedcore.models.losses import Hierarchical, NegativeSampling
from embedcore.models.subwords import ReversedSubwordSkipGram, SubwordSkipGram
from embedcore.vectors.subwords import NgramComposition, ngram_counts, ngrams_of


@pytest.mark.parametrize(
    "counts", [[3, 2], [1] * 7, [45, 16, 13, 12, 9, 5], (1e4 // np.arange(1, 300)).tolist()]
)
def test_the_tree_is_as_short_as_any_and_its_probabilities_sum_to_one(counts):
    tree, heap, least = huffman(np.array(counts)), sorted(counts), 0
    while len(heap) > 1:
        joined = heapq.heappop(heap) + heapq.heappop(heap)
        least += joined
        heapq.heappush(heap, joined)
    assert tree.lengths @ counts == tree.through(np.array(counts)).sum() == least
    for word, length in enumerate(tree.lengths):
        at = 0
        for node, sign in zip(tree.nodes[word, :length], tree.signs[word, :length], strict=True):
            assert node == at
            at = tree.children[node, int(sign < 0)]
        assert at == ~word
    losses = Hierarchical(tree)(torch.randn(5), torch.nn.Embedding(len(counts), 5), torch.arange(len(counts)))
    assert (-losses).exp().sum().item() == pytest.approx(1, abs=1e-5)


def test_ngrams_are_those_of_the_paper():
    assert ngrams_of("where", 3, 3) == ["<wh", "whe", "her", "ere", "re>"]
    assert ngrams_of("苹果", 1, 2) == ["苹", "果", "<苹", "苹果", "果>"]
    assert ngrams_of("aaaa", 3, 3) == ["<aa", "aaa", "aa>"]
    assert ngram_counts(["where", "a"], 3, 6).tolist() == [len(ngrams_of("where", 3, 6)), 1]


def test_sharing_rows_changes_no_step():
    words, results = ["cat", "cats", "scatter", "dog"], []
    for merge in (False, True):
        pieces = NgramComposition.of(words, 3, 6, merge)
        model = ReversedSubwordSkipGram(pieces, 4, NegativeSampling(1))
        model.V.Z.weight.data.zero_()
        model.U.weight.data = torch.arange(16.0).reshape(4, 4).sin()
        for centre in range(4):
            model.zero_grad()
            model.loss(
                torch.tensor([centre]), torch.tensor([[0, 1, 2]]), torch.tensor([[3]])
            ).sum().backward()
            model.V.Z.weight.data -= 0.3 * model.V.Z.weight.grad.to_dense()
        results.append([model.embeddings(), model.table()[pieces.rows], len(model.table())])
    apart, merged = results
    np.testing.assert_allclose(np.vstack(apart[:2]), np.vstack(merged[:2]), atol=1e-6)
    assert merged[2] == 6 < apart[2]  # the words, what all three cats share, and what two do


def test_the_plain_model_gives_each_piece_its_share_of_the_gradient():
    model = SubwordSkipGram(NgramComposition.of(["cat", "ox"], 3, 3, merge=False), 2, NegativeSampling(1))
    model.V(torch.tensor([0])).sum().backward()
    assert model.V.Z.weight.grad.to_dense()[:, 0].tolist() == [0.25, 0, 0.25, 0.25, 0.25, 0, 0]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("glove", {}),
        ("fasttext", {}),
        ("skipgram", {"loss": "hierarchical"}),
        ("cbow", {"loss": "hierarchical"}),
    ],
)
def test_the_kernel_and_the_batched_path_learn_alike(animals, method, settings):
    plan = make_plan(animals, method, settings | {"epochs": 100})
    by_kernel, batched = plan.definition.build(plan, None), train_model(plan)[1]
    assert by_kernel.origin.losses[-1] == pytest.approx(batched.origin.losses[-1], rel=0.05, abs=0.002)
    assert by_kernel.neighbours("cat", 1)[0][0] == batched.neighbours("cat", 1)[0][0] == "dog"


@pytest.mark.parametrize("output", ["v", "u", "sum"])
def test_glove_fits_the_log_counts_and_snapshots_what_it_returns(animals, output):
    plan = make_plan(animals, "glove", {"x_max": 1.0, "dim": 30, "output": output})
    vectors, X = plan.definition.build(plan, None), cells(plan).tocoo()
    V, U, (b, c) = vectors.origin.centre, vectors.origin.outside, vectors.origin.biases
    fitted = (V[X.row] * U[X.col]).sum(1) + b[X.row] + c[X.col]
    np.testing.assert_allclose(fitted, np.log(X.data), atol=0.02)
    np.testing.assert_array_equal(vectors.matrix, {"v": V, "u": U, "sum": V + U}[output])
    np.testing.assert_allclose(vectors.origin.snapshots.frames[-1], V + U, atol=2e-3)


def test_gloves_windows_close_up_over_rare_words_within_a_sentence():
    corpus = ec.Corpus.from_sentences(map(str.split, ["a x b", "y", "b z a a", "w", "c", "c v"]))
    X = cells(make_plan(corpus, "glove", {"min_count": 2, "window": 2}))
    assert X.toarray().tolist() == [[2, 2.5, 0], [2.5, 0, 0], [0, 0, 0]]


def test_a_word_of_a_subword_run_is_the_mean_of_its_pieces(animals):
    vectors = ec.train(animals, "fasttext", epochs=5)
    subwords = vectors.origin.subwords
    rows = [vectors.index["sheep"], *(subwords.index[ngram] for ngram in ngrams_of("sheep", 3, 6))]
    np.testing.assert_allclose(vectors["sheep"], subwords.table[rows].mean(0), atol=1e-6)


@pytest.mark.parametrize(
    ("corpus", "given", "lengths"),
    [
        ("animals", {}, (3, 6)),
        ("chinese", {}, (1, 2)),
        ("chinese", {"min_n": 3}, (3, 3)),
        ("animals", {"max_n": 2}, (2, 2)),
    ],
)
def test_the_ngrams_suit_the_script(corpus, given, lengths):
    settings = make_plan(ec.load_corpus(corpus), "fasttext", given).settings
    assert (settings.min_n, settings.max_n) == lengths


@pytest.mark.parametrize(
    ("text", "method", "settings", "cause"),
    [
        ("a b c", "fasttext", {"min_n": 4, "max_n": 3}, "4, is longer than.*option min_n"),
        ("a b c", "cbow", {"loss": "hierarchical", "output": "sum"}, "belong to the tree's nodes"),
        ("a a a", "skipgram", {"loss": "hierarchical"}, "two different words"),
        ("a", "glove", {}, "nothing to count"),
        ("a b c a c b", "glove", {"lr": 1e6}, "diverged"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_its_cause(text, method, settings, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.train(ec.Corpus.from_sentences([text.split()]), method, **settings)


def test_a_tree_continues_from_a_run_with_negatives_but_takes_none_of_its_u(animals):
    earlier = ec.train(ec.load_corpus("royalty"), dim=8, epochs=20)
    later = ec.train(animals, init=earlier, loss="hierarchical", epochs=20)
    assert later.origin.outside is None
    assert later.origin.losses[-1] < later.origin.losses[0]
    np.testing.assert_array_equal(later["king"], earlier["king"])


def test_auto_leaves_to_the_cpu_what_a_kernel_does_quickly(animals, glosses, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    for method in ("skipgram", "cbow", "glove", "fasttext"):
        assert make_plan(glosses, method).device == "cpu"
        assert make_plan(glosses, method, {"epochs": 5000}).device == "cuda"
        assert make_plan(animals, method, {"device": "cuda"}).device == "cuda"
    assert make_plan(animals, "cw").device == make_plan(animals, "cbow", {"loss": "softmax"}).device == "cuda"
