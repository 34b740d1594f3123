import html
import json
import re
from urllib.parse import parse_qsl

import pytest

from embedui.session import runs
from embedui.walkthrough.guide import about_lecture
from embedui.walkthrough.stops import load_stops
from tests.pages.conftest import unescaped

STOPS = load_stops()
NOUNS = "\n".join(STOPS[3].answer["among"])
SECOND_SEED = "glosses:skipgram:seed=1"
# For each stop: words that mark the lines with its answer's numbers, then what to change on its page to see
# them. A whole address is for numbers that its page leaves out.
SHOWN = {
    1: ("senses", "word=break"),
    2: ("selfie", ""),
    3: ("motel", "", "view=search&documents=motel"),
    4: ("", "", f"documents={NOUNS}"),
    5: ("occurs", "hide=0"),
    6: ("", "windows="),
    7: ("Cosine similarity to “ship”", "", "stage=ppmi"),
    8: ("crises|guess", "stage=5", "stage=6"),
    9: ("J:", "stage=9&predict=0"),
    10: (r"log L\(|never reach", "", "update=580"),
    11: ("rows of U", "stage=8"),
    12: (
        "",
        "",
        f"run={SECOND_SEED}",
        "explore?view=neighbours&word=violin",
        f"explore?view=neighbours&word=violin&vectors={SECOND_SEED}",
    ),
    13: ("", ""),
    14: ("", "a=walk&b=walking&c=swim"),
    15: ("", "view=odd&group=nurse,he,she"),
    16: ("WordSim", "view=scorecard&models=glosses:skipgram|glosses:svd"),
    17: ("", "explore?view=neighbours", "explore?view=neighbours&vectors=glosses:cbow"),
    18: ("", "pairs=positive negative, positive favorable"),
    19: ("", "view=words&word=friendly"),
    20: ("With 200 examples", ""),
}
# The same for the second lecture, by title.
SHOWN_SECOND = {
    "Ratios carry meaning": (r"^\s*pipe ", "probes=pipe"),
    "Not every count deserves a say": ("Counts above", "x_max=100"),
    "One update of GloVe": ("J &:", "stage=6"),
    "A good fit, and a fair test": (
        "",
        "explore?view=neighbours",
        "explore?view=neighbours&vectors=glosses:glove",
    ),
    "GloVe counts, and is trained": ("with PMI", ""),
    "Two corpora, and what chance gives": ("", "view=word&word=scale"),
    "What the full softmax costs": ("words", ""),
    "A tree of coin tosses": ("sum to", "given=markets"),
    "One update down the tree": ("rows of U", "stage=8"),
    "Short paths for common words": ("The path to", "leaf=the"),
    "A word in pieces": ("-grams", ""),
    "A word never seen": ("", ""),
    "One vector for every bank": ("", "explore?view=neighbours&word=bank"),
    "A vector for each use": ("two uses|input embeddings", "layer=2", "view=pair"),
    "A cosine needs a floor": ("at the top", "first=The bank raised its rates&second=She robbed a bank"),
    "Telling senses apart": ("%", ""),
    "Three losses, timed": ("softmax", ""),
}
# The answers that would train on all of `glosses`, and the tokens that they are checked on instead.
SAMPLED = dict.fromkeys(
    ["common_cells", "neighbours", "glove_fit", "tree_path", "tree_cost", "pieces", "senses_told"], 25_000
)
NUMBER = r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?%?"
WORD_AND_COSINE = r"(\S+) \((-?\d\.\d\d)\)"
LABEL_OR_TALLY = r"[^;:\n]+ · [^:]+:|The lists share \d+"

OWN = """[[stop]]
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


def lines_of(visitor):
    """Each paragraph, formula, table row and bar label of the page."""
    figures = "\n".join(data.get("html", "") for data in visitor.components)
    rows = html.unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</(tr|div)>", "\n", figures)))
    bars = [
        text
        for chart in visitor.app.get("plotly_chart")
        for trace in json.loads(chart.proto.spec)["data"]
        if trace["type"] == "bar"
        for text in trace.get("text", [])
    ]
    return as_read(f"{visitor.text}\n{rows}").splitlines() + bars


def agree(first, second):
    """Whether one number could be written in both ways."""
    values, slack = [], 1e-9
    for text in (first, second):
        digits, unit = text.rstrip("%").replace(",", ""), 0.01 if text.endswith("%") else 1
        values.append(unit * float(digits))
        slack = max(slack, unit * 0.5001 * 10 ** -len(digits.partition(".")[2]) * ("." in digits))
    return abs(values[0] - values[1]) <= slack


def check_against_its_page(answer, stop, shown, viewer):
    mark, *changes = shown
    own, others = [], []
    for change in changes:
        page, _, query = change.rpartition("?")
        state = ({} if page else stop.state) | dict(parse_qsl(query, keep_blank_values=True))
        lines = lines_of(viewer.open(page or stop.page, **state or {"stop": ""}))
        (others if page else own).extend(lines)

    pairs = re.findall(WORD_AND_COSINE, answer)
    words = {word for word, _ in pairs} | set(re.findall(r"“(.*?)”", answer))
    assert words <= set(re.findall(r"[\w']+", " ".join(own or others))), stop.title
    for word, cosine in pairs:  # the search's table has two columns of zeros first
        beside = re.findall(rf"\b{word}\s+(?:0\.000\s+)*({NUMBER})", "\n".join(own + others))
        assert any(agree(cosine, shown) for shown in beside), (stop.title, word, cosine, beside)
    values = re.findall(NUMBER, re.sub(f"{LABEL_OR_TALLY}|{WORD_AND_COSINE}", "", answer))
    marked = re.findall(NUMBER, " ".join(line for line in own if re.search(mark, line)))
    for value in values:
        assert any(agree(value, shown) for shown in marked), (stop.title, value, marked)
    assert pairs or values


def test_every_stop_opens_in_its_state_and_its_answer_is_what_the_page_shows(visitor, stranger):
    assert 70 <= sum(stop.minutes for stop in STOPS) <= 80
    visitor.open("home").click("start-home")
    for number, stop in enumerate(STOPS, 1):
        visitor.open(stop.page, **visitor.query)  # AppTest does not follow a change of page by itself
        assert visitor.query == {name: str(value) for name, value in (stop.state | {"stop": number}).items()}
        assert stop.question in visitor.text and not visitor.app.success
        answer = as_read(visitor.click("stop-answer").app.success[0].value)
        assert visitor.errors == ""
        check_against_its_page(answer, stop, SHOWN[number], stranger)
        if number < len(STOPS):
            visitor.app.button(key="stop-next").click().run()


@pytest.mark.parametrize(
    ("number", "stop"), list(enumerate(load_stops(2), 1)), ids=[stop.answer["kind"] for stop in load_stops(2)]
)
def test_a_stop_of_the_second_lecture_answers_what_its_page_shows(
    visitor, stranger, monkeypatch, glosses, downloaded, number, stop
):
    if (tokens := SAMPLED.get(stop.answer["kind"])) and stop.answer.get(
        "word"
    ) != "bank":  # not in the sample
        monkeypatch.setattr("embedcore.experiments.window_models.TIMED_SECONDS", 0)
        sample, whole = glosses.subset(tokens), runs.need_corpus
        monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    visitor.open("files", lecture=2, stop=number).app.button(key="stop-reset").click().run()
    state = stop.state | {"lecture": 2, "stop": number}
    assert visitor.query == {name: str(value) for name, value in state.items()}
    assert stop.question in visitor.open(stop.page, **visitor.query).text
    answer = as_read(visitor.click("stop-answer").app.success[0].value)
    assert visitor.errors == ""
    check_against_its_page(answer, stop, SHOWN_SECOND[stop.title], stranger)


def test_the_second_lecture_follows_the_first_and_leaves_nothing_behind(visitor):
    visitor.open("files", stop=len(STOPS), present=1).app.button(key="stop-lecture").click().run()
    assert visitor.open("one_hot").query == {"lecture": "2", "stop": "1", "present": "1"}
    assert load_stops(2)[0].question in visitor.text
    assert visitor.click("stop-leave").query == {"present": "1"}
    assert "lecture" not in visitor.open("files", lecture=2, stop=1).click("start-side").query
    assert STOPS[2].question in visitor.open("files", lecture=2, stop=1).open("one_hot", stop=3).text
    assert STOPS[0].question in visitor.open("files", lecture=9, stop=1).text


def test_each_lecture_can_be_an_instructors_own(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(OWN)
    assert about_lecture(1).endswith("20 stops in 75 minutes.")
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH_2", str(tmp_path / "mine.toml"))
    assert about_lecture(2) == "1 stop in 2 minutes." and load_stops() == STOPS


def test_a_stop_replaces_what_was_chosen_before(visitor):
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
        ("[[stop]]", "[[stop", "line 1"),
        ('kind = "neighbours"', 'kind = "oracle"', "oracle"),
        ("k = 1", "n = 1", "'n'"),
    ],
)
def test_an_instructors_own_file(visitor, tmp_path, monkeypatch, wrong, written, cause):
    (tmp_path / "mine.toml").write_text(OWN.replace(wrong, written))
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH", str(tmp_path / "mine.toml"))
    visitor.open("explore", stop=1, revealed=1, vectors="animals:skipgram")
    assert cause in visitor.errors if cause else "**hawk**" in visitor.text
