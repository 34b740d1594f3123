"""What a map is coloured by: each word's colour is checked against its legend entry."""

import datetime
import re

import numpy as np
import pandas as pd
import pytest
from lxml import etree

import embedcore as ec
from embedcore.cli import main
from embedcore.maps import colours
from embedcore.vectors.origin import Origin

WORDS = ["owl", "hawk", "oak", "elm", "猫", "new_york"]
KINDS = ["bird", "bird", "tree", "tree", "no value", "no value"]


@pytest.fixture(scope="module")
def vectors():
    origin = Origin(metadata={"kind": ["bird", "bird", "tree", "tree", "", ""]})
    return ec.Vectors(WORDS, np.random.default_rng(0).normal(size=(6, 4)), origin)


def entries(scene):
    """The legend's text for each point."""
    assert len({colour for colour, _ in scene["legend"]}) == len({text for _, text in scene["legend"]})
    return [dict(scene["legend"])[scene["palette"][shade]] for shade in scene["shades"]]


def coloured(vectors, **options):
    return entries(ec.project(vectors, "pca", **options).colours)


@pytest.mark.parametrize(
    "colour",
    [
        {"oak": "tree", "Owl": "bird", "hawk": "bird", "elm": "tree", "absent": "x", "ELM": "shrub"},
        pd.Series(["tree", "tree", "bird", "bird", None], ["elm", "oak", "hawk", "owl", "猫"]),
        ["bird", "bird", "tree", "tree", None, float("nan")],
        np.array(["bird", "bird", "tree", "tree", "", ""]),
        pd.Series(["bird", "bird", "tree", "tree", None, None], dtype="category"),
    ],
)
def test_a_column_in_any_form_colours_its_words(vectors, colour):
    assert coloured(vectors, colour=colour) == KINDS
    assert coloured(vectors, colour=colour, words=["elm", "owl", "猫"]) == ["tree", "bird", "no value"]


def test_the_other_colourings(vectors):
    assert coloured(vectors, colour=["a", "b", "c"], words=["elm", "owl", "猫"]) == ["a", "b", "c"]
    assert coloured(vectors, colour="kind")[3:5] == ["tree", "no label"]
    assert coloured(vectors, colour="frequency") == list("123456")
    assert len(set(coloured(vectors, colour="cluster"))) == 2
    assert coloured(vectors, colour={"owl": True, "oak": False})[:3] == ["True", "no value", "False"]
    lists = {"living": WORDS[:5], "birds": {"owl", "hawk"}, "places": ["New York"]}
    assert coloured(vectors, colour=lists) == ["birds", "birds", "living", "living", "living", "places"]


def holds(entry, value, slack):
    ends = [float(number.replace(",", "")) for number in re.findall(r"-?[\d,.]+", entry)]
    return ends[0] - slack <= value <= ends[-1] + slack


def test_an_axis_colours_each_word_by_its_cosine(vectors):
    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    direction = unit[2:4].mean(axis=0) - unit[0]
    found = coloured(vectors, axis=("owl", ["oak", "elm"]))
    assert all(map(holds, found, unit @ direction / np.linalg.norm(direction), [0.006] * 6))


@pytest.mark.parametrize("scale", [colours.by_number, colours.by_sign, colours.by_column])
@pytest.mark.parametrize("kind", ["normal", "tiny", "skewed", "zeros", "equal"])
def test_every_number_lies_in_the_range_that_its_colour_names(scale, kind):
    normal = np.random.default_rng(1).normal(size=500)
    skewed = np.exp(3 * normal).round()
    values = {"normal": normal, "tiny": normal / 1e5, "skewed": skewed, "zeros": skewed * (normal > 1.2)}
    values = values.get(kind, np.full(500, 2.5))
    found = entries(scale(np.append(values, np.nan)))
    assert found[-1] == "no value" and len(set(found)) > (1 if kind == "equal" else 3)
    assert all(map(holds, found, values, [max(values.std() / 20, 0.01 * (kind == "equal"))] * 500))


def test_dates_years_class_ids_and_many_categories():
    days = pd.Series(pd.date_range("2019-12-01", periods=70, tz="Asia/Shanghai"))
    assert entries(colours.by_column(days))[0] == "2019-12-01 to 2019-12-10"
    assert entries(colours.by_column([datetime.date(2020, 1, 1), None])) == ["2020-01-01", "no value"]
    assert entries(colours.by_column(range(1990, 2018)))[0] == "1990 to 1993"
    assert [text for _, text in colours.by_column([10, 2, 2, 1])["legend"]] == ["1", "2", "10"]
    many = entries(colours.by_category(["other", "other", *map(str, range(20))]))
    assert many[:3] == ["other", "other", "0"] and many[-1] == "all other values"
    assert entries(colours.by_column([None, None])) == ["no value"] * 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("word,kind\nowl,bird\nhawk,bird\noak,tree\nelm,tree\n猫,\n", "utf-8-sig"),
        ("kind;word\r\nbird;Owl\r\nbird;hawk \r\ntree;oak\r\ntree;elm\r\n", "utf-16"),
        ("owl\tbird\nhawk\tbird\noak\ttree\nelm\ttree\n", "utf-8"),
        ("oak,tree\nowl,bird\nhawk,bird\nelm,tree\n", "utf-8"),
        (",name,kind\n0,owl,bird\n1,hawk,bird\n2,oak,tree\n3,elm,tree\n", "utf-8"),
    ],
)
def test_a_table_as_people_save_it(vectors, tmp_path, text, encoding):
    (path := tmp_path / "kinds.csv").write_bytes(text.encode(encoding))
    assert coloured(vectors, colour=path) == coloured(vectors, colour=str(path)) == KINDS


def test_the_command_colours_by_a_column_a_list_or_an_axis(vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vectors.save("v.safetensors")
    (tmp_path / "t.csv").write_text("word;kind;size\nowl;bird;0,5\nhawk;bird;1,5\n", "utf-8")
    (tmp_path / "trees.txt").write_text("oak\nelm\n", "utf-8")

    def written(*flags):
        assert main(["project", "v.safetensors", "--method", "pca", "--out", "m.svg", *flags]) == 0
        return {text.text for text in etree.parse("m.svg").iter("{*}text")}

    assert {"size", "0.5", "1.5"} <= written("--colour", "t.csv", "--colour-column", "size")
    assert "Cosine with the axis from owl, hawk (−) to oak (+)" in written("--axis", "owl,hawk", "oak")
    assert coloured(vectors, colour="trees.txt")[1:4] == ["no value", "trees.txt", "trees.txt"]
    assert main(["project", "v.safetensors", "--out", "m.svg", "--colour-column", "size"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": ["a", "b"]}, "2 labels, but the map has 6"),
        ({"colour": {"zzz": 1}}, "None of the words"),
        ({"colour": "freqency"}, "frequency"),
        ({"colour": "absent.csv"}, "absent.csv"),
        ({"colour": 3}, "must be a mapping"),
        ({"colour": np.zeros((6, 2))}, "must be a mapping"),
        ({"axis": "owl"}, "two words"),
        ({"axis": ("owl", "zzz")}, "zzz"),
        ({"axis": ("owl", "owl")}, "no direction"),
        ({"axis": ("owl", "oak"), "colour": "kind"}, "not both"),
    ],
)
def test_a_bad_colouring_is_refused_with_its_cause(vectors, options, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.project(vectors, **options)
