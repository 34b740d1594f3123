"""A method is one file and one line of the registry. This adds one to a copy of the project."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
METHOD = """
from dataclasses import dataclass

import numpy as np

from embedcore.methods.base import CountedMethod
from embedcore.methods.citations import Reference
from embedcore.training.settings import MIN_COUNT, Settings, Spec, setting


@dataclass(frozen=True)
class SpellingSettings(Settings):
    min_count: int = setting(MIN_COUNT)
    letters: int = setting(Spec("Letters", "How many of the alphabet's letters to count.", int, 26, 1, 26))


class Spelling(CountedMethod[SpellingSettings]):
    name = "spelling"
    label = "Spelling"
    about = "How often each letter is in the word."
    settings = SpellingSettings
    reference = Reference("Author", "2000", "Author, A.", "Title", "Venue")

    def matrix(self, run):
        letters = [chr(ord("a") + i) for i in range(run.settings.letters)]
        return np.array([[word.count(letter) for letter in letters] for word in run.vocabulary.words])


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
    registry, line = (
        tmp_path / "embedcore/methods/registry.py",
        "from embedcore.methods.spelling import SPELLING",
    )
    registry.write_text(registry.read_text("utf-8").replace("\nMETHODS", f"{line}\n\nMETHODS"), "utf-8")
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
    assert {"Spelling · animals", "Spelling · glosses"} <= set(found["compare"])
