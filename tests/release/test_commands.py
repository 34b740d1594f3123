"""A script written against release 0.1.0 keeps working: its commands, their output and its variables."""

import json
import tomllib
import zipfile
from pathlib import Path

import click
import pytest

import embedcore as ec
from embedcore.cli import commands, main

HERE = Path(__file__).parent
RELEASED = tomllib.loads((HERE / "commands.toml").read_text("utf-8"))
RUN = HERE / "stored" / "dense.safetensors"
REVIEWS = HERE / "goldens" / "reviews.tsv"
SAMPLES = {"text": "x", "integer": 2, "float": 0.25}


def parameters(name, kind):
    return [parameter for parameter in commands.commands[name].params if isinstance(parameter, kind)]


@pytest.mark.parametrize("name", RELEASED)
def test_a_command_keeps_its_arguments(name):
    released, now = RELEASED[name]["arguments"], parameters(name, click.Argument)
    assert [argument.name for argument in now[: len(released)]] == [was["name"] for was in released]
    for was, argument in zip(released, now, strict=False):
        assert argument.required <= was["required"] and (argument.nargs == -1) >= was["many"], was["name"]
    assert not any(argument.required for argument in now[len(released) :])


@pytest.mark.parametrize("name", RELEASED)
def test_a_command_keeps_its_flags(name):
    released, options = RELEASED[name].get("flags", {}), parameters(name, click.Option)
    now = {flag: option for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert set(released) <= set(now)
    for flag, was in released.items():
        option, takes = now[flag], was["takes"]
        assert option.is_flag == (takes == "switch"), flag
        if not option.is_flag:
            values = takes if isinstance(takes, list) else [SAMPLES[takes]]
            assert [option.type.convert(str(value), option, None) for value in values] == values, flag
        if "default" in was:
            assert option.default == was["default"], flag
    required = {flag for flag, was in released.items() if was.get("required")}
    assert [option.opts for option in options if option.required and not required & set(option.opts)] == []


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def printed(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help(run, flag):
    listed = run(flag)
    assert all(name in listed for name in RELEASED)


def test_the_group_keeps_its_version_flag():
    assert any("--version" in option.opts for option in commands.params)


def test_a_refusal_is_one_line_and_status_2(capsys):
    assert main(["neighbours", str(RUN), "zebra"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_neighbours_prints_a_word_and_a_cosine_on_each_line(run):
    rows = [line.split("\t") for line in run("neighbours", RUN, "debt", "-k", 3).splitlines()]
    nearest = ec.load_vectors(RUN).neighbours("debt", 3)
    assert [(word, pytest.approx(float(cosine), abs=1e-4)) for word, cosine in rows] == nearest


def test_the_json_of_evaluate(run):
    Path("pairs.txt").write_text("debt crises 5\n")
    Path("analogies.txt").write_text("debt crises markets fall\n")
    scores = json.loads(
        run("evaluate", RUN, "--pairs", "pairs.txt", "--analogies", "analogies.txt", "--json")
    )
    benchmarks = ("wordsim353", "simlex999", "google_analogies", "google_analogies_3cosmul")
    for name in (*benchmarks, "pairs", "analogies", "analogies_3cosmul"):
        assert {"score", "covered", "total", "interval", "reason"} <= set(scores[name])


def test_the_json_of_classify(run):
    assert set(json.loads(run("classify", REVIEWS, "--init", RUN, "--epochs", 1, "--json"))) >= {
        *("test_accuracy", "validation_accuracy", "majority_accuracy", "tfidf_accuracy", "init_coverage"),
        *("train_examples", "validation_examples", "test_examples"),
        *("best_epoch", "seconds", "classes", "confusion"),
    }


def test_the_json_of_align(run):
    files = ("--out-source", "en.vec", "--out-target", "de.vec")
    assert set(json.loads(run("align", "reviews_de", *files, "--epochs", 1, "--json"))) >= {
        *("retrieval_accuracy", "train_pairs", "held_out_pairs", "source_words", "target_words"),
        *("loss", "mean_norm", "seconds"),
    }


# EMBEDCORE_WALKTHROUGH is held by tests/pages/test_released_stops.py.
def test_embedcore_profile_sets_the_limits(monkeypatch):
    corpus = ec.Corpus.from_sentences([[f"w{i}" for i in range(13_000)]])
    monkeypatch.setenv("EMBEDCORE_PROFILE", "local")
    assert len(ec.train(corpus, "onehot").words) == 13_000
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    with pytest.raises(ec.InputError, match="25,000,000"):
        ec.train(corpus, "svd", dim=2000)


def test_nltk_data_supplies_a_corpus_and_embedcore_cache_keeps_it(monkeypatch, tmp_path):
    (tmp_path / "nltk" / "corpora").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "nltk" / "corpora" / "brown.zip", "w") as archive:
        archive.writestr("brown/ca01", "The/at owl/nn flies/vbz ./.\n")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk"))
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path / "cache"))
    assert list(ec.load_corpus("brown").sentences()) == [["the", "owl", "flies"]]
    assert any(path.is_file() for path in (tmp_path / "cache").rglob("*"))
