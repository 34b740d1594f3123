import shlex

import pandas as pd
import pytest

import embedcore as ec
from embedcore.cli import main

LISTS = "-x x.txt -y y0,y1,y2,y3,y4,y5 -a 'a0 a1 a2 a3 a4 a5' -b b0,b1,b2,b3,b4,b5"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, leaning, texts, lists):
    monkeypatch.chdir(tmp_path)
    leaning.save("v.safetensors")
    (tmp_path / "x.txt").write_text("\r\n".join(lists[0][0]), "utf-16")
    pd.DataFrame({"text": texts}).to_csv("c.csv", index=False)

    def run(line, status=0):
        assert main(shlex.split(line)) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


def test_measure_remove_and_what_remains(run, leaning, lists, tmp_path):
    out, err = run(f"weat v.safetensors {LISTS} --out w.csv --out w.svg --out w.tex")
    result = ec.weat(leaning, *lists)
    assert result.summary in err and out.splitlines()[1].startswith("x0\tX\t")
    assert pd.read_csv("w.csv").association.tolist() == pytest.approx(result.table.association.tolist())
    assert ">x0<" in (tmp_path / "w.svg").read_text("utf-8")
    out, err = run(
        "debias v.safetensors --pairs a0:b0,a1:b1 --keep a0,b0 --neutral x.txt --out d.vec --methods"
    )
    expected = ec.debias(leaning, [("a0", "b0"), ("a1", "b1")], ["a0", "b0"])
    assert ec.load_vectors("d.vec").matrix == pytest.approx(expected.matrix, abs=1e-5)
    assert "0.000 after" in err and "Bolukbasi, T." in out
    out, _ = run(f"weat v.safetensors d.vec {LISTS} --out both.pdf")
    assert [line.split("\t")[0] for line in out.splitlines()] == ["vectors", "v.safetensors", "d.vec"]
    out, err = run("remaining-bias v.safetensors d.vec --pairs a0:b0,a1:b1 --words 20 --out r.png")
    assert len(out.splitlines()) == 41 and "k-means puts" in err


def test_sources_their_check_and_seeds(run, planted, lists):
    out, _ = run(f"bias-sources c.csv {LISTS} --window 2 --out s.csv --out s.svg --out s.docx")
    expected = ec.bias_sources(planted, *lists, window=2)
    assert pd.read_csv("s.csv").document.tolist() == expected.index.tolist()
    assert out.splitlines()[1].split("\t")[2] == expected.text.iloc[0]
    assert (
        "without the top 50"
        in run(f"bias-sources c.csv {LISTS} --check --top 50 --method ppmi --out c.svg").err
    )
    assert "seed 1\t" in run(f"weat-seeds c.csv {LISTS} --rounds 2 --method svd --dim 4").out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("weat v.safetensors -x a,b", "Give --test"),
        ("weat v.safetensors --test math-arts", "two known words"),
        ("weat v.safetensors --test math-arts -x absent.txt", "absent.txt"),
        (f"bias-sources c.csv {LISTS} --out c.csv", "would replace the input"),
        (f"bias-sources c.csv {LISTS} --top 5", "belongs to --check"),
        ("debias v.safetensors --pairs a0:b0 --out v.safetensors", "would replace the input"),
        ("debias v.safetensors --pairs a0,b0 --out d.vec", "is not a pair"),
    ],
)
def test_a_refusal_names_its_cause(run, line, said):
    assert said in run(line, 2).err
