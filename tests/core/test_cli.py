import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest

import embedcore as ec
from embedcore.cli import commands, main
from embedcore.resources import storage


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        return main(line.split()), *capsys.readouterr()

    assert run("train animals --method svd --dim 12 --out a.vec")[:2] == (0, "")
    return run


def test_train_then_ask_for_neighbours(run, tmp_path):
    (tmp_path / "own.txt").write_text("Cats drink milk. Dogs drink water.\n" * 20)
    assert (
        run("train own.txt --dim 5 --epochs 3 --min-count 2 --positional --keep-case --out own.safetensors")[
            0
        ]
        == 0
    )
    vectors = ec.load_vectors("own.safetensors")
    assert "Cats" in vectors.words and vectors.dim == 5 and vectors.origin.settings["positional"]
    status, out, _ = run("neighbours a.vec CAT -k 3")
    assert (status, len(out.splitlines()), out.split("\t")[0]) == (0, 3, "dog")


def test_train_reports_only_the_settings_that_its_loss_uses(run):
    report = run("train animals --loss hierarchical --epochs 1 --out h.vec")[2]
    assert "loss=hierarchical" in report and "negatives" not in report


def test_convert_and_project(run, tmp_path):
    assert run("convert a.vec a.bin")[0] == 0
    np.testing.assert_allclose(ec.load_vectors("a.bin").matrix, ec.load_vectors("a.vec").matrix)
    assert run("project a.bin --method pca --dims 3 --words cat,dog,owl,cow --out m.tsv")[0] == 0
    lines = (tmp_path / "m.tsv").read_text("utf-8-sig").splitlines()
    assert (lines[0], [line.split("\t")[0] for line in lines[1:]]) == (
        "word\tx\ty\tz",
        ["cat", "dog", "owl", "cow"],
    )
    assert run("project a.vec --method pca --out m.html")[0] == 0
    assert '"hawk"' in (tmp_path / "m.html").read_text()


def test_evaluate_own_files(run, tmp_path):
    (tmp_path / "p.csv").write_text(
        "cat,dog,9\ncow,sheep,8\nowl,hawk,8.5\ncat,hay,1\nowl,ball,0\nzebra,cat,3\n"
    )
    (tmp_path / "q.txt").write_text("cat dog owl hawk\n")
    scores = json.loads(run("evaluate a.vec --pairs p.csv --analogies q.txt --json")[1])
    assert (scores["pairs"]["covered"], scores["pairs"]["total"], scores["analogies"]["score"]) == (5, 6, 1)
    assert scores["pairs"]["score"] > 0.5 and scores["wordsim353"]["score"] is None
    assert "undefined: the vocabulary covers only 0 of 353 pairs" in run("evaluate a.vec")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("neighbours a.vec zebra", "zebra"),
        ("neighbours absent.vec cat", "absent.vec"),
        ("train glosess --out b.vec", "glosess"),
        ("train animals --out b.xyz", ".xyz"),
        ("train animals --out no/b.vec", "no"),
        ("train animals --dim 0 --out b.vec", "dim"),
        ("train animals --dim x --out b.vec", "--dim"),
        ("train animals --lr 99 --out a.vec", "learning rate"),
        ("train animals", "--out"),
        ("project a.vec --out m.gif", ".gif"),
        ("fly", "fly"),
    ],
)
def test_a_refusal_is_one_line_and_status_2_and_loses_nothing(run, tmp_path, line, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = run(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.fixture
def inputs(run, tmp_path, monkeypatch):
    """Inputs of every kind, and other names for them."""
    Path("texts/deep").mkdir(parents=True)
    for name in ("own.txt", "texts/deep/b.txt", "data.csv", "test.csv", "pairs.tsv", "t_metadata.tsv"):
        Path(name).write_text("Cats drink milk. Dogs drink water.\n")
    for name in ("p.tsv", "q.tsv.gz", "vectors.tsv"):
        ec.load_vectors("a.vec").save(name)
    Path("vectors_metadata.tsv").rename("metadata.tsv")
    Path("soft.txt").symlink_to("own.txt")
    Path("hard.txt").hardlink_to("own.txt")
    Path("inner.vec").hardlink_to("texts/deep/b.txt")
    Path("here").symlink_to(".")
    Path("map.html").symlink_to("a.vec")
    Path("later.vec").symlink_to("new.vec")
    monkeypatch.setenv("HOME", str(tmp_path))
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "train own.txt --out own.txt",
        "train own.txt --out texts/../own.txt",
        "train ~/own.txt --out here/own.txt",
        "train own.txt --out soft.txt",
        "train soft.txt --out ~/own.txt",
        "train data.csv own.txt --out hard.txt",
        "train texts --out texts/deep/b.txt",
        "train texts --out inner.vec",
        "train t_metadata.tsv --out t.tsv",
        "convert a.vec a.vec --first 2",
        "convert p.tsv p_metadata.tsv",
        "convert q.tsv.gz q_metadata.tsv.gz",
        "convert vectors.tsv metadata.tsv",
        "convert vectors.tsv --metadata p_metadata.tsv p.tsv",
        "project p.tsv --out p.tsv",
        "project p.tsv --out p_metadata.tsv",
        "project p.tsv --metadata metadata.tsv --out metadata.tsv",
        "project a.vec --out map.html",
        "classify data.csv --out data.csv",
        "classify data.csv --test test.csv --out test.csv",
        "classify data.csv --init a.vec --out a.vec",
        "classify data.csv --init p.tsv --out p_metadata.tsv",
        "align pairs.tsv --out-source pairs.tsv --out-target new.vec",
        "align t_metadata.tsv --out-source new.vec --out-target t.tsv",
    ],
)
def test_an_output_never_replaces_an_input(run, inputs, line):
    before = inputs()
    status, _, err = run(line)
    assert (status, inputs()) == (2, before)
    assert "would replace the input" in err


@pytest.mark.parametrize("outputs", ["new.vec here/new.vec", "new.vec later.vec", "n.tsv n_metadata.tsv"])
def test_an_output_never_replaces_another(run, inputs, outputs):
    status, _, err = run("align pairs.tsv --out-source {} --out-target {}".format(*outputs.split()))
    assert status == 2 and "same file" in err


@pytest.mark.parametrize(
    "line",
    [
        "train texts --method count --out texts/new.vec",
        "train own.txt --method count --out a.vec",
        "convert p.tsv p.tsv.gz",
        "convert q.tsv.gz q.tsv",
    ],
)
def test_an_output_that_is_no_input_is_written(run, inputs, line):
    before = inputs()
    assert run(line)[0] == 0
    assert {path.name for path, data in inputs().items() if data != before.get(path, data)} <= {
        "a.vec",
        "map.html",
    }
    assert len(ec.load_vectors(line.split()[-1])) > 2


def test_a_file_that_only_has_the_name_of_labels_is_no_input(run):
    assert [run("convert a.vec a.vec.tsv")[0] for _ in range(2)] == [0, 0]


def test_built_in_data_is_an_input_too(run):
    Path("lesson.txt").symlink_to(storage.PACKAGED_DATA / "lessons" / "animals.txt")
    status, _, err = run("train animals --dim 0 --out lesson.txt")  # the bad setting spares it in any case
    assert status == 2 and "would replace the input" in err


def test_one_word_is_spoken_of_as_one(run):
    ec.Vectors(["cat"], [[0.5]]).save("one.bin")
    assert run("convert one.bin one.vec")[2] == "Wrote 1 word × 1 dimension to one.vec\n"
    assert run("neighbours one.vec cat") == (0, "", "'cat' is the only word, so it has no neighbours.\n")


def test_a_spare_comma_among_the_words_to_map_is_no_word(run):
    assert run("project a.vec --method pca --words cat,,dog,owl, --out m.tsv")[2].endswith(
        "3 words to m.tsv\n"
    )


@pytest.mark.parametrize("line", ["train absent.txt --out m.tsv", "project absent.vec --out m.tsv"])
def test_a_read_only_output_is_refused_before_any_reading(run, line):
    Path("m.tsv").touch(0o444)
    assert run(line) == (2, "", "error: Cannot write m.tsv: it is read-only.\n")


def test_words_that_standard_output_cannot_encode_are_escaped(run, monkeypatch):
    ec.Vectors(["cat", "猫", "café"], [[1, 0], [1, 0], [0, 1]]).save("z.vec")
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n"))
    assert main(["neighbours", "z.vec", "cat"]) == 0
    assert stream.buffer.getvalue() == b"\\u732b\t1.0000\ncaf\xe9\t0.0000\n"
    for line in (["evaluate", "z.vec"], *([name, "--help"] for name in commands.commands)):
        written = stream.buffer.tell()
        assert main(line) == 0 and stream.buffer.tell() > written
