import json
import shlex
from pathlib import Path

import pytest

import embedcore as ec
from embedcore.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, colours_and_animals):
    monkeypatch.chdir(tmp_path)
    texts, labels, vectors = colours_and_animals
    vectors.save("start.vec")
    contents = {
        "train.csv": "text,label\n"
        + "".join(f"{t},{label}\n" for t, label in zip(texts, labels, strict=True)),
        "test.csv": "text,label\nunseen filler1,animal\ncolour3,colour\n",
        "one.csv": "text,label\nfirst text,a\nsecond text,a\n",
        "pairs.tsv": "source\ttarget\n" + "".join(f"{t}\t{t.replace('l', 'r')}\n" for t in texts),
        "unequal.tsv": "source\ttarget\nthe cat\tdie Katze\nthe dog\t\n",
        "other.vec": "2 2\nx 1 0\ny 0 1\n",
    }
    for name, content in contents.items():
        Path(name).write_text(content)


def test_classify_with_frozen_vectors_and_a_test_file(capsys):
    assert (
        main(shlex.split("classify train.csv --init start.vec --freeze --test test.csv --json --out e.vec"))
        == 0
    )
    results = json.loads(capsys.readouterr().out)
    assert (results["test_accuracy"], results["test_examples"]) == (1, 2)
    assert "unseen" in ec.load_vectors("e.vec")


def test_classify_with_the_mean_a_hidden_bias_and_a_split_in_order(capsys):
    rows = "".join(f"{kind} item{i},{kind}\n" for i in range(30) for kind in ("colour", "animal"))
    Path("mixed.csv").write_text(f"text,label\n{rows}")
    flags = "--combine mean --hidden 5 --hidden-bias --split 40/12/8 --out e.safetensors --json"
    assert main(["classify", "mixed.csv", *flags.split()]) == 0
    results, vectors = json.loads(capsys.readouterr().out), ec.load_vectors("e.safetensors")
    assert [results[f"{part}_examples"] for part in ("train", "validation", "test")] == [40, 12, 8]
    assert results["test_accuracy"] == 1 and "item19" in vectors and "item20" not in vectors
    assert vectors.origin.settings.items() >= {"combine": "mean", "hidden_bias": True}.items()


def test_align_writes_two_languages_in_one_space(capsys):
    assert main(shlex.split("align pairs.tsv --out-source a.vec --out-target b.bin --json")) == 0
    assert json.loads(capsys.readouterr().out)["retrieval_accuracy"] > 0.9
    source, target = ec.load_vectors("a.vec"), ec.load_vectors("b.bin")
    assert target.best(target.cosines_to(source.vector("filler7")), 1)[0][0] == "firrer7"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("classify one.csv", "only one class"),
        ("classify absent.csv", "No such file"),
        ("classify train.csv --init other.vec", "cover none"),
        ("classify train.csv --freeze", "--init"),
        ("classify train.csv --hidden-bias", "needs a hidden layer"),
        ("classify train.csv --split 80,10", "such as 1585/250/250"),
        ("classify train.csv --split 8/1/1 --test test.csv", "give one of them"),
        ("classify reviews --split 8/1/1", "Use --split with a file"),
        ("classify train.csv --epochs 0", "epochs"),
        ("classify train.csv --lr 1e6", "learning rate"),
        ("align unequal.tsv --out-source a.vec --out-target b.vec", "one side missing"),
        ("align pairs.tsv --out-source a.vec --out-target ./a.vec", "the same file"),
        ("align pairs.tsv --out-source a.vec --out-target b.vec --decay 2", "weight decay"),
        ("align pairs.tsv --out-source a.vec --out-target b.vec --lr 1e6", "learning rate"),
    ],
)
def test_a_refusal_is_one_line(command, cause, capsys):
    assert main(command.split()) == 2
    output = capsys.readouterr()
    assert output.out == "" and output.err.count("\n") == 1 and cause in output.err
    assert not Path("a.vec").exists()


def test_classify_takes_a_folder_a_class_and_fasttexts_format(capsys):
    for kind in ("colour", "animal"):
        Path("texts", kind).mkdir(parents=True)
        for i in range(20):
            Path("texts", kind, f"{i}.txt").write_text(f"{kind} item{i}")
    Path("test.txt").write_text("__label__colour colour new\n__label__animal animal new\n")
    assert main(shlex.split("classify texts --test test.txt --json")) == 0
    results = json.loads(capsys.readouterr().out)
    assert (results["test_accuracy"], results["test_examples"]) == (1, 2)


def test_align_takes_two_files_and_overwrites_neither():
    Path("en.txt").write_text("a cat\na dog\n")
    Path("fr.txt").write_text("un chat\nun chien\n")
    command = shlex.split("align en.txt fr.txt --epochs 1 --out-source en.vec --out-target")
    assert main([*command, "fr.txt"]) != 0
    assert main([*command, "fr.vec"]) == 0
    assert sorted(ec.load_vectors("fr.vec").words) == ["chat", "chien", "un"]
