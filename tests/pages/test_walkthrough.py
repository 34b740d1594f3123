import re

import pytest

from embedui.walkthrough.stops import load_stops

OWN = """[[stop]]
title = "Owls"
minutes = 2
page = "explore"
state = { view = "neighbours", vectors = "animals:skipgram", word = "owl" }
notice = "Birds."
question = "Nearest?"
answer = { kind = "neighbours", word = "owl", vectors = "animals:skipgram", k = 1 }
"""


def test_every_stop_opens_in_its_state_and_computes_its_answer(visitor):
    stops = load_stops()
    assert 70 <= sum(stop.minutes for stop in stops) <= 80
    visitor.open("home").click("start-home")
    for number, stop in enumerate(stops, 1):
        visitor.open(stop.page, **visitor.query)  # AppTest does not follow a change of page by itself
        assert visitor.query == {name: str(value) for name, value in (stop.state | {"stop": number}).items()}
        assert stop.question in visitor.text and not visitor.app.success
        assert re.search(r"\d", visitor.click("stop-answer").app.success[0].value)
        assert visitor.errors == ""
        if number < len(stops):
            visitor.app.button(key="stop-next").click().run()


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
