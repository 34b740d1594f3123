"""Homework that was set and answered under format 1 gets the same marks in every later release.

The stored answers are all right. If one is marked wrong, a kind now draws other numbers from the same seed.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import embedcore as ec
from embedcore.classroom.exercises.handout import read_link

STORED = Path(__file__).with_name("stored") / "exercises"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_a_set_its_links_and_its_answers_keep_their_meaning(size):
    exercises = ec.load_exercises(STORED / f"{size}.toml")
    assert (exercises.handout.title, exercises.handout.tolerance) == (f"Week 1 作业, {size}", 0.001)
    table = ec.mark(exercises, STORED / size).table
    assert table[["name", "student_id", "total", "out_of", "note"]].values.tolist() == [
        [name, student_id, 16.5, 16.5, ""]
        for name, student_id in (("=Ada", "002"), ("Zoë Li", "000"), ("张伟", "001"))
    ]
    link, later = map(read_link, json.loads((STORED / "links.json").read_text("utf-8"))[size])
    assert link == exercises.handout and later == replace(link, has_solutions=True)
