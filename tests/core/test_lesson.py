import numpy as np
import pytest
import torch

import embedcore as ec
from embedcore.trace import verification
from embedcore.trace.gradients import trace_prediction
from embedcore.trace.lesson import Lesson, LessonSettings, Objective, Pair
from embedcore.trace.matrix_notation import parse_matrix

V, U = np.random.default_rng(0).uniform(-1, 1, (2, 4, 3))


def lesson(**settings):
    return Lesson(ec.load_corpus("banking"), LessonSettings(**settings))


@pytest.mark.parametrize("negatives", [0, 3])
def test_any_update_is_the_same_however_it_is_reached(negatives):
    wandering, direct = lesson(negatives=negatives), lesson(negatives=negatives)
    updates = {number: wandering.update(number) for number in (500, 3, 131, 130, 0)}
    np.testing.assert_array_equal(updates[131].before, updates[130].after)
    np.testing.assert_array_equal(updates[131].before, direct.update(131).before)
    for end in (0, 40, 500):
        numbers, states = wandering.history(end)
        assert (numbers[0], numbers[-1]) == (0, end) and len(numbers) <= 62
        np.testing.assert_array_equal(states, [direct.update(number).before for number in numbers])


def test_an_epoch_visits_every_pair_starting_at_the_classic_window():
    course = lesson()
    assert [course.words[word] for word in (course.update(0).c, course.update(0).o)] == ["banking", "crises"]
    assert sorted(map(course.pair, range(len(course.pairs)))) == course.pairs


def test_a_picked_pair_changes_what_follows_and_nothing_before():
    usual, picked = lesson(), lesson(picks=((2, Pair(0, 1)), (3, Pair(0, 30))))
    assert picked.update(2).pair == Pair(0, 1)
    assert picked.update(3).pair == usual.update(3).pair  # those two words share no window
    np.testing.assert_array_equal(picked.update(2).before, usual.update(2).before)
    assert not np.array_equal(picked.update(3).before, usual.update(3).before)


def test_a_diverging_run_stops_while_its_numbers_are_finite():
    course = lesson(lr=1000)
    update = course.update(5000)
    assert course.has_diverged(update) and update.number < 5000
    assert np.isfinite([*np.ravel(update.after), update.retraced().loss]).all()


def test_the_objective_and_its_gradient_are_the_sums_over_pairs():
    course = lesson()
    state, tokens, objective = course.update(7).before, course.corpus.tokens, Objective(course.corpus, 2)
    steps = [ec.trace_skipgram(*state, tokens[c], [tokens[o]]) for c, o in course.pairs]
    assert objective.value(state) == pytest.approx(sum(step.loss for step in steps) / len(tokens))
    np.testing.assert_allclose(
        objective.gradient(state), sum(np.array([s.grad_V, s.grad_U]) for s in steps) / len(tokens)
    )
    assert objective.floor < objective.value(objective.full_batch_step(state, 0.1)) < objective.value(state)


@pytest.mark.parametrize(
    ("sentences", "cause"), [([["a"], ["b"]], "two words"), ([["a", "b"] * 1001], "at most 2,000")]
)
def test_text_that_cannot_be_stepped_through(sentences, cause):
    with pytest.raises(ec.InputError, match=cause):
        Lesson(ec.Corpus.from_sentences(sentences), LessonSettings())


@pytest.mark.parametrize(
    "text",
    [
        "1 -0.5\n2 3",
        "1, −1/2; 2, 3",
        "U = np.array([[1., -0.5],\n [2., 3.]], dtype=float32)",
        "tensor([[1, -.5], [2, 3]])",
        r"\begin{bmatrix} 1 & -5e-1 \\ 2 & 3 \end{bmatrix}",
        "[1 -0.5\n2 3]",
        "tensor([[1, -.5],\n [2, 3]], device='cuda:0', dtype=torch.float64,\n grad_fn=<AddmmBackward0>)",
        "U.grad = torch.tensor([[1, -.5], [2, 3]], device=torch.device('cuda', 0), requires_grad=True)",
        "[[np.float64(1.0), np.float64(-0.5)], [np.int64(2), np.float32(3.0)]]",
        "1\t-0.5\r\n2\t3\r\n",
        *(
            f"[1 2; -0.5 3]{mark}"
            for mark in ("^T", "^{T}", r"^\top", r"^{\mathsf{T}}", "'", ".';", "’", "ᵀ")
        ),
        "np.array([[1, 2], [-.5, 3]]).T",
        "U^T = [1 2; -0.5 3]",
        "[1 -0.5; 2 3]''",
        r"$\begin{pmatrix} 1 & -\frac{1}{2} \\ \dfrac{4}{2} & \frac62 \end{pmatrix}$",
        "$$\n\\left[\\begin{array}{c|r}\n1 &\n"
        " - \\tfrac{1}{2} \\\\[2pt]\n2 & 3 \\\\\n\\end{array}\\right]\n$$",
        r"\[ \frac{\partial J}{\partial U} \approx "
        r"\begin{bmatrix*}[r]1&-5{\cdot}10^{-1}\\2&3\end{bmatrix*}. \]",
        r"\frac{1}{2}\begin{bmatrix} 2 & 4 \\ -1 & 6 \end{bmatrix}^\top",
        "dJ/dU = [1, –0.5; 2, 3]",
        "∂J/∂U = (P - y) v = [[1, —0.5], [2, 3]]",
        "u0 = (1, -1 / 2)\nu1 = (2, 3)",
        "a=[1, -0.5], b=[2, 3]",
        "ans =\n\n   1.0e-03 *\n\n   1000  -500\n   2000  3000\n",
        "-[-1 0.5; -2 -3]",
        "梯度：【【1，－0。5】，【２、3】】。",
        "（1，-5×10⁻¹）；（2，3）",
        "{{1, -0.5}, {2, 3}}",
    ],
)
def test_matrices_as_people_paste_them(text):
    assert parse_matrix(text, "U").tolist() == [[1, -0.5], [2, 3]]


@pytest.mark.parametrize("shape", [(3,), (30,), (2, 3), (2, 30)])
def test_whatever_torch_and_numpy_print_is_read_back(shape):
    values = np.random.default_rng(0).uniform(-1, 1, shape)
    leaf = torch.tensor(values, requires_grad=True)
    for printed in (leaf, leaf * 1, leaf.float(), torch.nn.Parameter(leaf), values.astype(np.float32)):
        np.testing.assert_allclose(parse_matrix(repr(printed), "U"), np.atleast_2d(values), atol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[("", "empty"), ("dJ/dv =", "empty"), ("1 2\n3", "row 2 has 1"), ("1 x", "'x'"), ("nan", "finite")],
        *[
            (text, "not a number")
            for text in ("1/0", "1 - 2", "a = [1 2] b = [3 4]", "[1 2]^2", "[1 2]^T; [3 4]^T")
        ],
    ],
)
def test_bad_matrices_are_named(text, cause):
    with pytest.raises(ec.InputError, match=cause):
        parse_matrix(text, "U")


@pytest.mark.parametrize("of_centre", [True, False])
def test_marking_finds_wrong_cells_and_the_common_mistakes(of_centre):
    def gradient(negatives):
        trace = trace_prediction(V[0], U, 1, negatives)
        return trace.grad_v if of_centre else trace.grad_U

    def mark(answer, negatives=None):
        return verification.mark_gradient(answer, trace_prediction(V[0], U, 1, negatives), V[0], U, of_centre)

    right = gradient(None)
    assert not mark(right.round(3)).wrong.any() and mark(right).mistake is None
    assert "sign is flipped" in mark(-right).mistake
    assert (
        "observed term is missing"
        in mark(right + (U[1] if of_centre else np.outer([0, 1, 0, 0], V[0]))).mistake
    )
    assert "counted once" in mark(gradient(np.array([2, 3])), np.array([2, 3, 3])).mistake
    one_off = right.copy()
    one_off.flat[2] += 0.3
    assert np.flatnonzero(mark(one_off).wrong).tolist() == [2] and mark(one_off).mistake is None
    with pytest.raises(ec.InputError, match="shape"):
        mark(np.zeros(7))


@pytest.mark.parametrize(("layout", "shape"), [("row", "4 × 3"), ("column", "3 × 4")])
def test_feedback_is_in_the_layout_of_the_answer(layout, shape):
    trace, in_columns = trace_prediction(V[0], U, 1, None), layout == "column"

    def mark(by_word):
        answer = by_word.T if in_columns else by_word
        return verification.mark_gradient(answer, trace, V[0], U, False, in_columns=in_columns)

    assert not mark(trace.grad_U).wrong.any()
    marking = mark(trace.grad_U + np.outer([0, 1, 0, 0], V[0]))
    assert marking.mistake.endswith(f"the true word's {layout}.")
    assert np.flatnonzero(marking.wrong.any(axis=0 if in_columns else 1)).tolist() == [1]
    with pytest.raises(
        ec.InputError, match=f"{shape}, with a {layout} for each word. Yours is {shape[::-1]}"
    ):
        mark(trace.grad_U.T)


@pytest.mark.parametrize("scale", [1e-5, 0.005, 1, 300])
def test_the_tolerance_follows_the_gradients_size(scale):
    v, scaled = V[0] / max(scale, 1), U * scale
    trace = trace_prediction(v, scaled, 1, None)

    def mark(answer):
        return verification.mark_gradient(np.array(answer), trace, v, scaled, of_centre=True)

    assert mark([0, 0, 0]).wrong.any()
    assert not mark([float(f"{value:.3g}") for value in trace.grad_v]).wrong.any()
    assert mark(1.02 * trace.grad_v).wrong.any() and mark(1.02 * trace.grad_v).mistake is None
    assert "sign is flipped" in mark(-trace.grad_v).mistake


def test_zeros_are_right_for_a_gradient_that_cancels_and_rounded_too_far_for_a_small_one():
    def mark(outside):
        return verification.mark_gradient(
            np.zeros(3), trace_prediction(V[0], outside, 1, None), V[0], outside, True
        )

    assert not mark(np.tile(U[0], (7, 1))).wrong.any()
    assert "Give more decimals" in mark(U * 0.005).mistake


def test_the_largest_lesson_says_what_a_far_update_costs_and_then_replays_little(monkeypatch):
    text = ec.Corpus.from_sentences([[f"w{i}" for i in range(2000)]])
    large, steps, step = Lesson(text, LessonSettings(dim=10)), [], Lesson._step
    assert large.cost_to(20_000).seconds > 3
    large.update(1000)
    monkeypatch.setattr(Lesson, "_step", lambda self, *given: steps.append(1) or step(self, *given))
    numbers, _ = large.history(999)
    assert large.cost_to(999).seconds == 0 and len(steps) <= 200 and (numbers[0], numbers[-1]) == (0, 999)
