import base64
import html
import json
import re

import numpy as np
import pytest

from embedcore.classroom.classes import classes
from embedui.session import runs
from embedui.walkthrough.guide import about_lecture
from embedui.walkthrough.steps import load_steps
from tests.pages.conftest import unescaped

LECTURE = load_steps()
# By lecture and step: what marks the lines of the page that must hold the answer's numbers.
MARKS = {
    (1, 1): "senses",
    (1, 2): "selfie",
    (1, 3): "motel",
    (1, 5): "occurs",
    (1, 7): "violin",
    (1, 8): "crises|guess|10 words",
    (1, 9): "J:",
    (1, 10): r"log L\(|never reach",
    (1, 11): "rows of U",
    (1, 15): "^nurse ",
    (1, 16): "WordSim",
    (1, 20): "200",
    (2, 1): r"^\s*pipe ",
    (2, 2): "above 100",
    (2, 3): "J &:",
    (2, 5): "PMI",
    (2, 6): "words",
    (2, 7): "sum to",
    (2, 8): "rows of U",
    (2, 9): "path to",
    (2, 10): "softmax",
    (2, 11): "-grams",
    (2, 15): "cosine",
    (2, 16): "top",
    (2, 17): "%",
    (2, 18): "k-means|Chance",
}
# The answers that would train on all of `glosses`, and the tokens that they are checked on instead.
SAMPLED = dict.fromkeys(
    ["common_cells", "neighbours", "glove_fit", "tree_path", "tree_cost", "pieces", "senses_told"], 25_000
)
NUMBER = r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?%?"
WORD_AND_COSINE = r"(\S+) \((-?\d\.\d\d)\)"
LABEL_OR_TALLY = r"[^;:\n]+ · [^:]+:|The lists share \d+"
# What an answer says, for the options that it does not name.
CHOSEN = {
    "The same words": "the same words",
    "Some words in common": "share",
    "No word in common": "no word in common",
    "Neither is significantly better": "not statistically",
    "Well below 1 (under 0.5)": r"ratio is 0(\.[0-4]|\. )",
}

OWN = """[[step]]
title = "Owls"
minutes = 2
page = "explore"
state = { view = "neighbours", vectors = "animals:skipgram", word = "owl" }
notice = "Birds."
question = "Nearest?"
answer = { kind = "neighbours", word = "owl", vectors = "animals:skipgram", k = 1 }
"""


def as_read(markdown):
    return unescaped(markdown).replace("**", "").replace("−", "-")


def charts_of(visitor):
    return [json.loads(chart.proto.spec)["data"] for chart in visitor.app.get("plotly_chart")]


def lines_of(visitor):
    """Each paragraph, formula, table row and bar label of the page."""
    figures = "\n".join(data.get("html", "") for data in visitor.components)
    rows = html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</(tr|div)>", "\n", figures)))
    charts = charts_of(visitor)
    bars = [
        line for traces in charts for trace in traces if trace["type"] == "bar" for line in bars_of(trace)
    ]
    return as_read(f"{visitor.text}\n{rows}").splitlines() + bars


def bars_of(trace):
    """Each bar's text, and the name and height of an upright one."""
    names, heights = trace.get("x"), trace.get("y")
    if isinstance(heights, dict):
        heights = np.frombuffer(base64.b64decode(heights["bdata"]), heights["dtype"])
    is_upright = isinstance(names, list) and trace.get("orientation") != "h"
    upright = zip(names, heights, strict=True) if is_upright else []
    return [*trace.get("text", []), *(f"{name} {height:.4f}" for name, height in upright)]


def agree(first, second):
    """Whether one number could be written in both ways."""
    values, slack = [], 1e-9
    for text in (first, second):
        digits, unit = text.rstrip("%").replace(",", ""), 0.01 if text.endswith("%") else 1
        values.append(unit * float(digits))
        slack = max(slack, unit * 0.5001 * 10 ** -len(digits.partition(".")[2]) * ("." in digits))
    return abs(values[0] - values[1]) <= slack


def press(visitor, key, page):
    """AppTest does not follow a change of page by itself."""
    visitor.app.button(key=key).click().run()
    return visitor.open(page, **visitor.query)


def written(state):
    return {name: str(value) for name, value in state.items()}


def check_step(visitor, lecture, number):
    """Uses the step as a presenter does, and finds the answer's numbers on the page that is under it."""
    step = load_steps(lecture)[number - 1]
    place = {"stop": number} | ({"lecture": lecture} if lecture > 1 else {})
    assert visitor.query == written(step.state | place)
    assert step.question in visitor.text and not visitor.app.success
    if step.then or "→" in step.notice:
        arrows = {
            button.key == "step-on" for button in visitor.app.button if button.proto.shortcut == "right"
        }
        assert "→" in step.notice and arrows == {bool(step.then)}, "the step and its page must not share →"
    opening, charts = lines_of(visitor), charts_of(visitor)
    for changes in step.then[:1]:
        assert visitor.click("step-on").query == written(step.state | changes | place)
        assert visitor.errors == "" and (lines_of(visitor), charts_of(visitor)) != (opening, charts), (
            step.title
        )
    page, state = step.answer_view
    answer = as_read(press(visitor, "step-answer", page).app.success[0].value)
    assert visitor.errors == "" and visitor.query == written(state | place | {"revealed": number})

    kind, lines = step.answer["kind"], lines_of(visitor)
    for line in answer.splitlines():
        lines.remove(line)  # once, as a page may have the same sentence
    lines += opening * (kind == "objective")  # its first number is J before training
    lines = [line for line in lines if step.question not in line and f"· {step.title} ·" not in line]
    pairs = re.findall(WORD_AND_COSINE, answer)
    words = {word for word, _ in pairs} | set(re.findall(r"(?<!starts with )“(.*?)”", answer))
    assert words <= set(re.findall(r"[\w']+", " ".join(lines))), step.title
    for word, cosine in pairs:  # the search's table has two columns of zeros first
        beside = re.findall(rf"\b{word}\s+(?:0\.000\s+)*({NUMBER})", "\n".join(lines))
        assert any(agree(cosine, shown) for shown in beside), (step.title, word, cosine, beside)
    values = re.findall(NUMBER, re.sub(f"{LABEL_OR_TALLY}|{WORD_AND_COSINE}", "", answer))
    if kind == "between_uses":  # the page opens with all the uses on one point
        assert values.pop(0) == "1.00"
    if kind == "association":  # the chart gives the second list's words negative bars
        values = [f"{'-' * ('with “she”. Its' in answer)}{value}" for value in values]
    mark = MARKS.get((lecture, number), "")
    marked = re.findall(NUMBER, " ".join(line for line in lines if re.search(mark, line)))
    for value in values:
        assert any(agree(value, shown) for shown in marked), (step.title, value, marked)
    assert pairs or values
    check_asking(visitor, place, answer)


def check_asking(visitor, place, answer):
    """The step's question goes to a class, with a right answer that is the one just shown."""
    instructor, _ = classes().create(visitor.app.session_state["workspace-key"], "Lecture")
    assert visitor.open("files", **place).click("class-ask").errors == ""
    question = instructor.room.poll.question
    right = question.key.right
    assert right and as_read(question.key.explanation["en"]) == answer
    assert question.text["zh"] != question.text["en"]
    if question.form == "word":
        assert all(word.strip("<>") in answer for word in right)
    if question.form == "number":
        shown = re.findall(NUMBER, answer)
        if answer.startswith("The loss falls"):
            assert right == pytest.approx([float(shown[0]) - float(shown[1])], abs=0.0011)
        else:
            for own in right:  # a percentage may be shown whole
                forms = [f"{own:.7f}%", f"{own:.0f}%"] if question.unit else [f"{own:.7f}"]
                assert any(agree(form, text) for form in forms for text in shown), (own, answer)
    if question.form == "choice":
        (chosen,) = (question.options[place]["en"] for place in right)
        assert re.search(CHOSEN.get(chosen, re.escape(chosen.split(",")[0])), answer), (chosen, answer)


@pytest.mark.parametrize("number", range(1, len(LECTURE) + 1))
def test_a_step_of_the_first_lecture_answers_what_its_page_shows(visitor, number):
    if number == 1:
        press(visitor.open("home"), "start-home", LECTURE[0].page)
    else:
        press(
            visitor.open("files", stop=number - 1, revealed=number - 1), "step-next", LECTURE[number - 1].page
        )
    check_step(visitor, 1, number)


@pytest.fixture
def sample_of_glosses(monkeypatch, glosses):
    def use(tokens):
        monkeypatch.setattr("embedcore.experiments.window_models.TIMED_SECONDS", 0)
        sample, whole = glosses.subset(tokens), runs.need_corpus
        monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))

    return use


@pytest.mark.parametrize("number", range(1, len(load_steps(2)) + 1))
def test_a_step_of_the_second_lecture_answers_what_its_page_shows(
    visitor, sample_of_glosses, downloaded, number
):
    step = load_steps(2)[number - 1]
    if (tokens := SAMPLED.get(step.answer["kind"])) and step.answer.get(
        "word"
    ) != "bank":  # not in the sample
        sample_of_glosses(tokens)
    press(visitor.open("files", lecture=2, stop=number), "step-reset", step.page)
    check_step(visitor, 2, number)


def test_the_tree_has_one_mean_path_length_in_both_its_steps(visitor, sample_of_glosses):
    sample_of_glosses(SAMPLED["tree_cost"])
    tree, cost = load_steps(2)[8:10]
    (mean,) = re.findall(
        r"mean path length[^.]*?\*\*([\d.]+)\*\*", visitor.open(tree.page, **tree.state).text
    )
    rows = visitor.open(cost.page, **cost.state).rows("costs")
    products = [row[2] for row in rows if "hierarchical" in row[0]]
    assert len(products) == 2 and all(agree(mean, shown) for shown in products)


def test_the_arrows_go_through_a_steps_states_and_back(visitor):
    step = LECTURE[1]
    visitor.open(step.page, stop=2, **step.state)
    assert visitor.app.button(key="step-back").disabled
    seen = [visitor.click("step-on").query["failing"] for _ in step.then]
    assert seen == ["new", "subjective", "upkeep", "graded"] and visitor.app.button(key="step-on").disabled
    assert visitor.click("step-back").query["failing"] == "upkeep"


def test_hiding_an_answer_returns_from_its_page(visitor, tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(OWN + 'answer_state = { page = "files", view = "report" }')
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH", str(tmp_path / "mine.toml"))
    state = load_steps()[0].state
    press(visitor.open("explore", stop=1, **state), "step-answer", "files")
    assert visitor.query == {"view": "report", "stop": "1", "revealed": "1"}
    assert press(visitor, "step-answer", "explore").query == state | {"stop": "1"}


def test_the_second_lecture_follows_the_first_and_leaves_nothing_behind(visitor):
    visitor.open("files", stop=len(LECTURE), present=1).app.button(key="step-lecture").click().run()
    assert visitor.open("one_hot").query == {"lecture": "2", "stop": "1", "present": "1"}
    assert load_steps(2)[0].question in visitor.text
    assert visitor.click("step-leave").query == {"present": "1"}
    assert "lecture" not in visitor.open("files", lecture=2, stop=1).click("start-side").query
    assert LECTURE[2].question in visitor.open("files", lecture=2, stop=1).open("one_hot", stop=3).text
    assert LECTURE[0].question in visitor.open("files", lecture=9, stop=1).text


def test_each_lecture_can_be_an_instructors_own(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(OWN)
    assert about_lecture(1).endswith("20 steps in 75 minutes.")
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH_2", str(tmp_path / "mine.toml"))
    assert about_lecture(2) == "1 step in 2 minutes." and load_steps() == LECTURE


def test_a_step_replaces_what_was_chosen_before(visitor):
    visitor.open("wordnet", word="dog", present=1).click("start-top")
    assert visitor.query == {"present": "1", "stop": "1"}
    assert visitor.open("map", vectors="animals:svd").query == {
        "present": "1",
        "stop": "1",
        "vectors": "animals:svd",
    }


@pytest.mark.parametrize(
    ("wrong", "written", "cause"),
    [
        ("", "", None),
        ('"explore"', '"moon"', "moon"),
        ("minutes", "mins", "mins"),
        ("[[step]]", "[[step", "line 1"),
        ('kind = "neighbours"', 'kind = "oracle"', "oracle"),
        ("k = 1", "n = 1", "'n'"),
        ("minutes = 2", "minutes = 2\nthen = [3]", "a list of tables"),
        ("minutes = 2", 'minutes = 2\nanswer_state = { page = "moon" }', "moon"),
        ("[[step]]", "[[stop]]\n[[step]]", "both"),
    ],
)
def test_an_instructors_own_file(visitor, tmp_path, monkeypatch, wrong, written, cause):
    (tmp_path / "mine.toml").write_text(OWN.replace(wrong, written))
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH", str(tmp_path / "mine.toml"))
    visitor.open("explore", stop=1, revealed=1, vectors="animals:skipgram")
    assert cause in visitor.errors if cause else "**hawk**" in visitor.text
