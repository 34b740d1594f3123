import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import embedcore as ec
from embedcore.methods.registry import METHODS
from embedui.frame import navigation

ROOT = Path(__file__).parents[2]


def imports_in(folder):
    nodes = [
        node
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("embedcore", {"streamlit", "plotly", "embedui", "pages", "gensim"}),
        ("embedui", {"pages", "umap", "gensim"}),
        ("pages", {"torch", "umap", "numpy"}),
    ],
)
def test_imports_go_one_way(folder, forbidden):
    assert not imports_in(folder) & forbidden


def test_slow_libraries_load_only_when_work_needs_them():
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for path in (ROOT / "embedui").rglob("[!_]*.py")
    ]
    # Those three are, or give, scikit-learn classes.
    public = ", ".join(set(ec.__all__) - {"TextVectorizer", "TextClassifier", "load_classifier"})
    script = f"import sys, embedcore.cli, {', '.join(modules)}; from embedcore import {public}"
    script += "; print(*sys.modules); from embedcore import *; assert 'torch' not in sys.modules"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"torch", "umap", "numba", "sklearn", "nltk", "transformers", "huggingface_hub"} & set(loaded)


def test_the_public_names():
    assert all(getattr(ec, name).__name__ == name for name in ec.__all__)
    assert not hasattr(ec, "no_such_name")


def test_requirements_are_within_the_packages_ranges():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = project["dependencies"] + project["optional-dependencies"]["context"]
    ranges = {r.name: r for r in map(Requirement, listed)}
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] not in "#-"]
    pinned = {r.name: r for r in map(Requirement, lines)}
    assert pinned.keys() == ranges.keys()
    for name, requirement in pinned.items():
        assert next(iter(requirement.specifier)).version in ranges[name].specifier


@pytest.mark.parametrize("name", navigation.PAGES)
def test_a_page_draws_only_from_its_own_folder(name):
    assert set(re.findall(r"embedui\.views\.(\w+)", (ROOT / navigation.script(name)).read_text("utf-8"))) == {
        name
    }


def test_nothing_below_the_methods_names_one():
    named = {
        (path.name, node.value)
        for folder in ("training", "models", "vectors", "text", "files")
        for path in (ROOT / "embedcore" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in METHODS
    }
    assert not named
