import inspect

import numpy as np
import pytest

import embedcore as ec
from embedcore.trace.lesson import Lesson, LessonSettings
from embedcore.training.reference import plain_skipgram
from embedui.stepper import skipgram_stages
from embedui.views.skipgram import one_update

LONG_TEXT = "\n".join(" ".join(f"w{(7 * i + j * j) % 150}" for j in range(12)) for i in range(40))


def lesson(**settings):
    return Lesson(ec.load_corpus("banking"), LessonSettings(**settings))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"loss": "negative", "negatives": 1},
        {"corpus": "chinese", "dim": 7, "update": 90},
        {"dim": 1, "text": "a b"},
        {"text": LONG_TEXT, "loss": "negative", "negatives": 10},
        {"lr": 1000, "update": 500},
        {"text": "我们喜欢音乐。他们喜欢电影。"},
    ],
)
def test_every_stage_draws_and_back_undoes_exactly(visitor, settings):
    visitor.open("skipgram", **settings)
    seen = []
    for stage in range(1, 10):
        assert f"**{stage}. " in visitor.text and visitor.errors == ""
        seen.append((visitor.text, visitor.components))
        if stage < 9:
            visitor.click("next")
    for earlier in reversed(seen[:-1]):
        assert (visitor.click("back").text, visitor.components) == earlier


@pytest.mark.parametrize(
    "settings",
    [
        *({"stage": stage, "text": LONG_TEXT, "dim": 5} for stage in (2, 5, 8)),
        *({"stage": stage, "loss": "negative", "text": "hello world", "dim": 1} for stage in (3, 6, 7, 9)),
        {"stage": 6, "lr": 30, "update": 500},
        *({"view": view, "lr": 30, "update": 500} for view in ("objective", "batch", "check")),
        {"view": "converge", "text": LONG_TEXT, "window": 1},
        {"stage": 7, "predict": 1},
        {"view": "homework", "solution": 1, "drawn": "0 2", "of": "U", "answer": "1 x"},
        {"view": "homework", "solution": 1, "answer": "1 2 3"},
    ],
)
def test_off_the_defaults_all_is_translated_and_numbers_are_well_written(foreigner, settings):
    foreigner.app.session_state["loop"] = True
    foreigner.open("skipgram", **settings)
    assert not foreigner.untranslated and not foreigner.ill_written_numbers


def test_a_probability_that_fell_is_no_less_of_a_surprise(visitor):
    text = visitor.open("skipgram", loss="negative", update=2, stage=9).text
    assert r"0.177 \to 0.150" in text
    assert "softmax probability fell" in text and "a higher probability" not in text


def test_the_objective_has_a_floor_only_where_a_word_has_several_neighbours(visitor):
    assert "own proportions give J(θ) = 5.21." in visitor.open("skipgram", view="objective").text
    text = visitor.open("skipgram", view="objective", text="hello world").text
    assert "never reach 0" not in text and "can approach 0" in text


def test_checking_work_with_small_printed_tensors(visitor):
    U = "tensor([[0.005, 0.004, -0.006],\n [-0.005, 0.006, 0.004]], requires_grad=True)"
    visitor.open("skipgram", view="homework", V="1 0 1", U=U, answer="0 0 0", solution=1)
    assert "Wrong entries: 3 of 3" in visitor.text and "0.00500" in visitor.figure("solution")
    assert (
        "All 3 entries are correct"
        in visitor.set(answer="tensor([0.005, -0.001, -0.005], grad_fn=<MvBackward0>)").text
    )


def test_a_text_past_the_limit_is_refused_and_never_cut(visitor):
    assert "50,001 characters" in visitor.open("skipgram", text="a " * 25_000 + "b").errors


def test_the_plain_loop_is_shown_as_it_is_written(visitor):
    visitor.app.session_state["loop"] = True
    assert inspect.getsource(plain_skipgram).strip() in [
        code.value for code in visitor.open("skipgram").app.code
    ]


def test_the_url_reopens_the_very_state(visitor, stranger):
    visitor.open("skipgram").set(corpus="royalty").set(seed=4, lr=0.5, loss="negative").click(
        "run+100"
    ).click("back")
    assert visitor.query == {
        "corpus": "royalty",
        "seed": "4",
        "lr": "0.5",
        "loss": "negative",
        "update": "100",
        "stage": "8",
    }
    stranger.open("skipgram", **visitor.query)
    assert (stranger.text, stranger.components) == (visitor.text, visitor.components)


def test_next_goes_on_to_the_next_update_and_an_epoch_is_every_pair(visitor):
    assert visitor.open("skipgram", stage=9).click("next").query == {"update": "1", "stage": "1"}
    assert visitor.click("run+epoch").query["update"] == str(1 + len(lesson().pairs))
    assert visitor.set(update=3).query["update"] == "3"


def test_a_large_vocabulary_shows_all_others_and_exact_sums(visitor):
    *listed, others, total = visitor.open("skipgram", text=LONG_TEXT, stage=5).rows("stage-picture")
    assert len(listed) == 11 and others[0].startswith("all ")
    assert sum(float(row[2]) for row in [*listed, others]) == pytest.approx(float(total[2]), abs=0.01)
    assert total[3] == "1.000"


def test_divergence_is_a_lesson_and_the_subtracted_maximum_is_named(visitor):
    visitor.open("skipgram", lr=30, update=2000, stage=4)
    assert "has diverged" in visitor.text and "learning rate of 30" in visitor.text
    assert "is subtracted" in visitor.text
    assert "is subtracted" not in visitor.open("skipgram", stage=4).text


def test_predict_then_reveal(visitor):
    loss = f"{lesson().update(0).trace.loss:.3f}"
    assert loss not in visitor.open("skipgram", predict=1, stage=6).text and "Predict:" in visitor.text
    assert loss in visitor.click("Reveal").text
    assert "**7. " in visitor.click("Next").text and "Predict:" in visitor.text


def test_checking_work_in_columns_with_a_repeated_negative(visitor):
    V, U = np.array([[1, 0.5], [0, 1]]), np.array([[0.5, 1], [-1, 0.5], [1, -0.5]])

    def typed(matrix):
        return "\n".join(" ".join(map(str, row)) for row in matrix.T)

    def answer(negatives):
        return typed(ec.trace_skipgram(np.vstack([V, V[:1]]), U, 0, [1], [negatives]).grad_U.round(3))

    visitor.open(
        "skipgram", view="homework", layout="columns", V=typed(V), U=typed(U), drawn="0, 2, 2", of="U"
    )
    assert "counted once" in visitor.set(answer=answer([0, 2])).text
    assert visitor.figure("marked").count("data-wrong") == 2
    assert "All 6 entries are correct" in visitor.set(answer=answer([0, 2, 2])).text
    assert "<th>2</th>" in visitor.set(solution=True).figure("solution")  # a row is a dimension
    assert "from 0 to 2" in visitor.set(drawn="5").errors
    assert "rows, or in columns" in visitor.set(layout="rows", V="1 2").errors


@pytest.mark.parametrize("negatives", [0, 2])
def test_the_worked_step_downloads_with_its_numbers(negatives):
    course = lesson(negatives=negatives)
    update = course.update(0)
    for write in (one_update.as_markdown, one_update.as_latex):
        document = write(course, update, skipgram_stages.stages(course, update))
        assert (
            f"{update.trace.loss:.3f}" in document and f"{update.trace.grad_U[update.o, 0]:.4f}" in document
        )
        assert (
            document.count("{") == document.count("}")
            and "textcolor" not in document
            and ":orange" not in document
        )


def test_a_stage_that_the_browser_wrote_into_a_bare_address_is_no_new_link(visitor):
    visitor.open("skipgram").app.query_params["stage"] = "5"
    assert visitor.set(stage=5, loss="negative").query == {"stage": "5", "loss": "negative"}
