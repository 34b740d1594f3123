import json
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import embedcore as ec
from embedcore.counts.huffman import huffman
from embedcore.models.base import Windows
from embedcore.models.cbow import CBOW
from embedcore.models.glove import GloVe
from embedcore.models.losses import Hierarchical, NegativeSampling, Softmax
from embedcore.models.skipgram import SkipGram
from embedcore.models.subwords import SubwordSkipGram
from embedcore.trace import glove, verification
from embedcore.trace.cbow import cbow_update
from embedcore.trace.gradients import trace_prediction
from embedcore.trace.hierarchical import path_update, word_probabilities
from embedcore.trace.lesson import State
from embedcore.trace.ranking import ranking_update
from embedcore.trace.subwords import subword_update
from embedcore.vectors.subwords import NgramComposition, ngrams_of

ORACLE = json.loads((Path(__file__).parents[1] / "oracles" / "skipgram_gradients.json").read_text())


@pytest.mark.parametrize("case", ORACLE["cases"])
def test_the_published_gradients(case):
    step = ec.trace_skipgram(ORACLE["V"], ORACLE["U"], case["centre"], case["outside"], case["negatives"])
    for name in ("loss", "grad_V", "grad_U"):
        np.testing.assert_allclose(getattr(step, name), case[name], atol=ORACLE["atol"], rtol=0)


@st.composite
def windows(draw):
    size, dim, spread = draw(st.integers(1, 9)), draw(st.integers(1, 6)), draw(st.sampled_from([0.01, 1, 40]))
    V, U = np.random.default_rng(draw(st.integers(0, 999))).normal(0, spread, (2, size, dim))
    word = st.integers(0, size - 1)
    outside = draw(st.lists(word, min_size=1, max_size=5))
    negatives = draw(st.none() | st.tuples(*[st.lists(word, max_size=6)] * len(outside)))
    return V, U, draw(word), outside, negatives


def loaded(model, V, U):
    model.V.weight.data, model.U.weight.data = torch.tensor(V), torch.tensor(U)
    return model


def assert_gradients(model, loss, ours):
    loss.backward()
    for theirs, mine in zip(
        (loss.detach(), *(p.grad.to_dense() for p in model.parameters())), ours, strict=True
    ):
        np.testing.assert_allclose(mine, theirs, rtol=1e-9, atol=1e-8)


@given(windows())
def test_the_trace_equals_autograd_for_any_sizes_repeats_and_large_scores(window):
    V, U, centre, outside, negatives = window
    criterion = Softmax() if negatives is None else NegativeSampling()
    step, model = ec.trace_skipgram(*window), loaded(SkipGram(*V.shape, criterion), V, U)
    drawn = (
        [None] * len(outside)
        if negatives is None
        else [torch.tensor(row, dtype=torch.long) for row in negatives]
    )
    loss = sum(
        model.loss(torch.tensor(centre), torch.tensor([o]), k)[0] for o, k in zip(outside, drawn, strict=True)
    )
    assert_gradients(model, loss, (step.loss, step.grad_V, step.grad_U))


@given(windows())
def test_the_trained_softmax_loss_is_the_traced_one(window):
    V, U, centre, outside, _ = window
    step, model = ec.trace_skipgram(V, U, centre, outside), loaded(SkipGram(*V.shape, Softmax()), V, U)
    batch = Windows(
        torch.tensor([centre]),
        torch.tensor([[*outside, 0]]),
        torch.tensor([[*[True] * len(outside), False]]),
        None,
    )
    assert_gradients(model, model(batch)[0], (step.loss, step.grad_V, step.grad_U))


@given(windows(), st.sampled_from(["mean", "sum"]))
def test_cbows_trace_equals_autograd(window, combine):
    V, U, centre, context, _ = window
    update, model = (
        cbow_update(State(V, U), context, centre, combine, 0.1),
        loaded(CBOW(*V.shape, Softmax(), combine=combine), V, U),
    )
    batch = Windows(
        torch.tensor([centre]), torch.tensor([context]), torch.ones(1, len(context), dtype=torch.bool), None
    )
    assert_gradients(model, model(batch)[0], (update.trace.loss, update.grad_V, update.trace.grad_U))


@pytest.mark.parametrize("merge", [False, True])  # merged, one row can be several of a word's pieces
@pytest.mark.parametrize("centre", range(4))
def test_the_subword_trace_equals_autograd(centre, merge):
    words = ["banana", "bandana", "a", "老师"]
    pieces = NgramComposition.of(words, 2, 4, merge)
    row_of = dict(zip(pieces.ngrams, pieces.rows.tolist(), strict=True))
    rows = [centre, *(row_of[ngram] for ngram in ngrams_of(words[centre], 2, 4))]
    rng = np.random.default_rng(centre)
    Z, U = rng.standard_normal((pieces.shares.shape[1], 3)), rng.standard_normal((4, 3))
    model = SubwordSkipGram(pieces, 3, Softmax())
    model.V.Z.weight.data, model.U.weight.data = torch.tensor(Z), torch.tensor(U)
    (loss := model.loss(torch.tensor(centre), torch.tensor([1]))[0]).backward()
    update = subword_update(Z, U, rows, 1, lr=0.1)
    assert update.trace.loss == pytest.approx(loss.item(), abs=1e-6)  # the module's 1/n is a float32
    np.testing.assert_allclose(update.Z, Z - 0.1 * model.V.Z.weight.grad.to_dense().numpy(), atol=1e-7)
    np.testing.assert_allclose(update.U, U - 0.1 * model.U.weight.grad.to_dense().numpy(), atol=1e-7)


@pytest.mark.parametrize("negatives", [None, np.array([3, 3, 0])])
def test_the_three_gradients_of_the_check_agree(negatives):
    v, U, rows = np.array(ORACLE["V"][0]), np.array(ORACLE["U"]), [0, 1, 3]
    trace = trace_prediction(v, U, 1, negatives)
    hand = verification.Gradients(trace.grad_v, trace.grad_U[rows]).flat()
    np.testing.assert_allclose(verification.by_autograd(v, U, 1, negatives, rows).flat(), hand, atol=1e-12)
    np.testing.assert_allclose(verification.by_differences(v, U, 1, negatives, rows).flat(), hand, atol=1e-8)


def test_the_scorers_trace_adds_up_and_descends():
    update = ranking_update(np.array(ORACLE["V"]), [None, 0, 1, 2, 0], 4, lr=0.01)
    np.testing.assert_allclose(update.hidden @ update.output, update.scores)
    assert update.loss == pytest.approx(max(0, 1 - update.scores[0] + update.scores[1]))
    assert update.loss_after < update.loss
    assert not update.grad_V[3].any()


def test_iterators_and_tensors_give_what_lists_give():
    V, U = ORACLE["V"], ORACLE["U"]
    expected = ec.trace_skipgram(V, U, 0, [1, 2], [[3, 3], [0]])
    weights = [torch.tensor(table, dtype=torch.float64, requires_grad=True) for table in (V, U)]
    for step in (
        ec.trace_skipgram(iter(V), U, 0, iter([1, 2]), map(iter, [[3, 3], [0]])),
        ec.trace_skipgram(*weights, torch.tensor(0), torch.tensor([1, 2]), [torch.tensor([3, 3]), [0]]),
    ):
        assert step.loss == expected.loss > 0
        np.testing.assert_array_equal(step.grad_U, expected.grad_U)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"centre": 5}, "centre"),
        ({"centre": -1}, "centre"),
        ({"outside": [0.5]}, "outside"),
        ({"outside": 1}, "outside"),
        ({"negatives": [[1], [2]]}, "one for each outside"),
        ({"negatives": [1]}, "negatives"),
        ({"U": [[1.0]]}, "same shape"),
        ({"V": [[1], [1, 2]]}, "matrix of numbers"),
        ({"V": [[np.nan]]}, "finite"),
        *(({"V": value}, "^V must") for value in (None, "V", 3, {0: [1]}, [[1j]], [[10**400]], object())),
        ({"U": [torch.ones(2, requires_grad=True)]}, "^U must"),
        *(({"centre": value}, "^centre must") for value in (None, "0", 0.0, [0])),
        *(({"outside": value}, "^outside") for value in (None, "", b"\x01", [[1]], np.array(1), iter(["a"]))),
        *(({"negatives": value}, "^negatives") for value in (3, "1", [None], ["1"], [[0.5]], iter([1]))),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.trace_skipgram(**{"V": ORACLE["V"], "U": ORACLE["U"], "centre": 0, "outside": [1]} | change)


@given(windows(), st.floats(0.1, 500), st.sampled_from([1, 10, 100]))
def test_a_glove_step_equals_autograds(window, x, x_max):
    V, U, i, (j, *_), _ = window
    before = glove.Parameters(V, U, V[:, 0] / 2, U[:, -1] / 3)
    trace = glove.trace_cell(before, i, j, x, x_max)
    model = loaded(GloVe(*V.shape, x_max), V, U)
    model.b.weight.data, model.c.weight.data = (torch.tensor(bias[:, None]) for bias in before[2:])
    steps = [
        (old - new).reshape(len(V), -1)
        for old, new in zip(before, glove.descend(before, trace, 1), strict=True)
    ]
    loss = model.loss(torch.tensor(i), torch.tensor(j), torch.tensor(x, dtype=torch.float64))
    assert_gradients(model, loss, [trace.loss, *steps])


@given(windows().filter(lambda window: len(window[0]) > 1), st.sampled_from(["skipgram", "mean", "sum"]))
def test_a_step_down_the_tree_equals_autograds_and_all_words_sum_to_1(window, kind):
    V, U, centre, outside, _ = window
    tree, before = huffman(np.arange(len(V), 0, -1) ** 2), State(V, U)
    if kind == "skipgram":
        outside, model = outside[:1], SkipGram(*V.shape, Hierarchical(tree))
        update = path_update(before, tree, [centre], outside[0], "sum", 1)
    else:
        model = CBOW(*V.shape, Hierarchical(tree), combine=kind)
        update = path_update(before, tree, outside, centre, kind, 1)
    batch = Windows(
        torch.tensor([centre]), torch.tensor([outside]), torch.ones(1, len(outside), dtype=bool), None
    )
    loss, _ = loaded(model, V, U)(batch)
    assert_gradients(model, loss, [update.trace.loss, V - update.after.V, U - update.after.U])
    chances = word_probabilities(update.v, U, tree)
    assert chances.sum() == pytest.approx(1) and chances[update.trace.target] == pytest.approx(
        update.trace.probability
    )
