"""A method is one file and one line of the registry. This adds one to a copy of the project."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.methods import registry
from embedcore.methods.base import CountMethod
from embedcore.methods.count import WEIGHTING
from embedcore.methods.registry import METHODS
from embedcore.training.settings import DIM, MIN_COUNT, WINDOW, Settings, setting

ROOT = Path(__file__).parents[2]
METHOD = """
from dataclasses import dataclass

import numpy as np

from embedcore.methods.base import CountMethod
from embedcore.methods.citations import Reference
from embedcore.training.settings import MIN_COUNT, Settings, Spec, setting


@dataclass(frozen=True)
class SpellingSettings(Settings):
    min_count: int = setting(MIN_COUNT)
    letters: int = setting(Spec("Letters", "How many of the alphabet's letters to count.", int, 26, 1, 26))


class Spelling(CountMethod[SpellingSettings]):
    name = "spelling"
    label = "Spelling"
    about = "How often each letter is in the word."
    settings = SpellingSettings
    reference = Reference("Author", "2000", "Author, A.", "Title", "Venue")

    def memory(self, plan):
        return 50 * len(plan.vocabulary) * plan.settings.letters

    def seconds(self, plan):
        return 1e-7 * len(plan.vocabulary) * plan.settings.letters

    def matrix(self, plan):
        letters = [chr(ord("a") + i) for i in range(plan.settings.letters)]
        return np.array([[word.count(letter) for letter in letters] for word in plan.vocabulary.words])


SPELLING = Spelling()
"""
USE = """
import json
from streamlit.testing.v1 import AppTest
import embedcore as ec
from embedcore.cli import main
from embedui.queries import warm_up

warm_up.start = lambda: None
found = {"library": ec.train(ec.load_corpus("animals"), "spelling", letters=3).vector("cat").tolist()}
main("train animals --method spelling --letters 4 --out run.safetensors".split())
saved = ec.load_vectors("run.safetensors")
found["command"] = [saved.origin.method, saved.vector("dog").tolist()]

def opened(page, **query):
    app = AppTest.from_file("app.py", default_timeout=60).switch_page(f"pages/{page}.py")
    app.query_params, app.session_state["record"] = query, True
    app.session_state["more-settings"] = True
    app.run()
    while app.get("progress"):
        app.run()
    assert not app.exception and not app.error
    return app

run = "animals:spelling:letters=5"
train = opened("train", corpus="animals", method="spelling", letters="5", run=run)
found["train"] = [train.selectbox("train.method").options[-1], train.number_input("train.letters").value]
found["facts"] = " ".join(element.proto.json for element in train.get("bidi_component"))
found["record"] = [block.value for block in train.code]
compare = opened("compare", corpus="animals", models="animals:onehot|animals:count")
found["compare"] = compare.multiselect("compare.models").options
print(json.dumps(found))
"""


def test_a_new_method_is_found_in_the_library_the_command_and_the_app(tmp_path, animals):
    for folder in ("embedcore", "embedui", "pages"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "embedcore/methods/spelling.py").write_text(METHOD)
    listing, line = tmp_path / "embedcore/methods/registry.py", '    "embedcore.methods.spelling:SPELLING",'
    listing.write_text(listing.read_text("utf-8").replace('FASTTEXT",\n', f'FASTTEXT",\n{line}\n'), "utf-8")
    (tmp_path / "use.py").write_text(USE)

    done = subprocess.run(
        [sys.executable, "use.py"], cwd=tmp_path, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["library"] == [1, 0, 1]
    assert found["command"] == ["spelling", [0, 0, 0, 1]]
    assert found["train"] == ["Spelling", 5]
    assert f"{len(animals.vocabulary)} × 5" in found["facts"].replace("\\u00d7", "×")
    assert "The method was Spelling (Author, 2000), with letters 5." in found["record"][0]
    assert "Author, A. (2000). Title. Venue." in found["record"][0]
    assert 'ec.train(corpus, "spelling", min_count=1, letters=5)' in found["record"][1]
    assert {"Spelling · Animal sentences", "Spelling · WordNet definitions"} <= set(found["compare"])


def method_with(**settings):
    """A method named `ones` with these settings besides the minimum count."""
    fields = {"min_count": setting(MIN_COUNT), **settings}
    declared = type("OnesSettings", (Settings,), {"__annotations__": dict.fromkeys(fields, object), **fields})

    class Ones(CountMethod):
        name = label = about = "ones"
        settings = dataclass(frozen=True)(declared)

        def memory(self, plan):
            return 8 * len(plan.vocabulary)

        def seconds(self, plan):
            return 1e-3

        def matrix(self, plan):
            return np.ones((len(plan.vocabulary), 1))

    return Ones()


def test_each_method_checks_a_shared_setting_by_its_own_range(animals, monkeypatch):
    ones = method_with(
        window=setting(WINDOW, high=500),
        dim=setting(DIM, high=10),
        weighting=setting(WEIGHTING, choices=("flat", "square")),
    )
    monkeypatch.setitem(METHODS, "ones", ones)
    monkeypatch.setattr(registry, "SPECS", registry.merged_specs(METHODS.values()))

    for method, given in [
        ("ones", {"window": 500, "weighting": "square"}),
        ("svd", {"dim": 11, "weighting": "harmonic"}),
    ]:
        assert given.items() <= ec.train(animals, method, **given).origin.settings.items()
    for method, given, refusal in [
        ("svd", {"window": 501}, "from 1 to 50,"),
        ("svd", {"window": 51}, "from 1 to 50,"),
        ("svd", {"weighting": "square"}, "Choose from: flat, linear, harmonic.$"),
        ("ones", {"dim": 11}, "from 1 to 10,"),
        ("ones", {"weighting": "harmonic"}, "Choose from: flat, square.$"),
        ("onehot", {"window": 501}, "from 1 to 500,"),  # it ignores the window, but no method takes this one
    ]:
        with pytest.raises(ec.InputError, match=refusal):
            ec.train(animals, method, **given)
    assert registry.SPECS["weighting"].choices == ("flat", "linear", "harmonic", "square")  # of the flag


def test_a_shared_setting_keeps_its_type():
    with pytest.raises(TypeError, match="ones must give 'dim' the type int"):
        registry.merged_specs([*METHODS.values(), method_with(dim=setting(DIM, kind=float))])


def test_two_methods_cannot_share_a_name():
    with pytest.raises(ValueError, match="Two methods are named 'ones'"):
        registry.by_name([method_with(), method_with()])


@pytest.mark.parametrize(("given", "missing"), [("memory", "seconds"), ("seconds", "memory")])
def test_a_method_must_state_both_its_costs(given, missing):
    incomplete = type("Incomplete", (CountMethod,), dict.fromkeys(["matrix", given], lambda self, plan: 1))
    with pytest.raises(TypeError, match=missing):
        incomplete()


@pytest.mark.parametrize("name", METHODS)
def test_no_method_costs_nothing(name, animals):
    plan = registry.make_plan(animals, name)
    assert METHODS[name].memory(plan) > 0 and METHODS[name].seconds(plan) > 0
