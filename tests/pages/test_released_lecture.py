"""A lecture's file that an instructor wrote for release 0.1.0 opens, whole, in every later release."""

import re
import tomllib
from pathlib import Path

import pytest

FILE = Path(__file__).parents[1] / "release" / "stored" / "stops.toml"
STOPS = tomllib.loads(FILE.read_text("utf-8"))["stop"]
# What an answer must hold, however it is worded. The others must hold a number.
FACTS = {
    "Senses": r"\b18\b",
    "Counting": r"\b3\b",
    "Birds": "hawk",
    "A stop with no state": "dog.*tree",
    "Kings and queens": "queen",
    "猫和狗": r"0\.00.*\d\.\d\d",
    "Few rows": r"\b2\b",
    "Translation": "zimmer",
}


@pytest.mark.parametrize("number", range(1, len(STOPS) + 1), ids=[stop["answer"]["kind"] for stop in STOPS])
def test_a_step_opens_in_its_state_and_gives_its_answer(visitor, monkeypatch, number):
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH", str(FILE))
    stop = STOPS[number - 1]
    visitor.open("files", stop=number).app.button(key="step-reset").click().run()
    state = {name: str(int(v) if isinstance(v, bool) else v) for name, v in stop.get("state", {}).items()}
    assert visitor.query == state | {"stop": str(number)}

    visitor.open(stop["page"], **visitor.query)  # AppTest does not follow a change of page by itself
    assert all(stop[field] in visitor.text for field in ("title", "notice", "question"))
    answer = visitor.click("step-answer").app.success[0].value
    assert re.search(FACTS.get(stop["title"], r"\d"), answer)
    assert visitor.errors == ""
