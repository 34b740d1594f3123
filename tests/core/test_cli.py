import json

import numpy as np
import pytest

import embedcore as ec
from embedcore.cli import main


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
    assert "undefined: only" in run("evaluate a.vec")[1]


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
        ("project a.vec --out m.png", ".png"),
        ("fly", "fly"),
    ],
)
def test_a_refusal_is_one_line_and_status_2_and_loses_nothing(run, tmp_path, line, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = run(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
