"""The docstrings' examples, the example notebook, and what a notebook shows."""

import base64
import doctest
import json
import shutil
import sys
from pathlib import Path

import lxml.html
import nbclient
import nbformat
import pytest

import embedcore as ec

METHODS = {
    "Corpus": ["from_texts", "from_sentences", "tokenise", "concordance"],
    "Vectors": ["neighbours", "similarity", "analogy", "embed", "to_frame", "to_torch", "save"],
}
DOCUMENTED = {name: getattr(ec, name) for name in ec.__all__} | {
    f"{owner}.{name}": getattr(getattr(ec, owner), name) for owner, names in METHODS.items() for name in names
}
FILES = {
    "questions.txt": ": family\nman king woman queen\n",
    "pairs.csv": "word1,word2,score\ncat,dog,7.5\n",
    "reviews.csv": "text,label\nA fine film.,good\nA dull film.,bad\n",
    "english.txt": "The cat sleeps.\nThe dog barks.\n",
    "german.txt": "Die Katze schläft.\nDer Hund bellt.\n",
    "glove.txt": "the 0.1 0.2\nof 0.3 0.4\nand 0.5 0.6\n",
}
ROOT = Path(__file__).parents[2]
MARKUP = "<script>$x$&amp;"


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_has_an_example_that_runs(name, tmp_path, monkeypatch, tiny_folder):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_folder, "my-encoder")
    for file, content in FILES.items():
        Path(file).write_text(content, "utf-8")
    examples = doctest.DocTestParser().get_doctest(DOCUMENTED[name].__doc__, {}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 1 and not failed


def cells(shown):
    page = lxml.html.fromstring(shown._repr_html_())
    assert not page.xpath("//script") and "mathjax_ignore" in page.classes
    return [[cell.text_content() for cell in row] for row in page.xpath("//tr")]


@pytest.mark.parametrize("method", ["count", "svd"])
def test_a_notebook_shows_users_words_as_text(method):
    corpus = ec.Corpus.from_sentences([[MARKUP, f"w{i}"] for i in range(30)], MARKUP)
    vectors = ec.train(corpus, method)
    assert cells(corpus)[1] == ["0", f"{MARKUP} w0"] and len(cells(corpus)) == 10
    assert cells(vectors)[1][:2] == [MARKUP, f"{vectors[MARKUP][0]:z.3f}"] and len(cells(vectors)) == 10


def test_scores_show_as_a_table_and_stay_a_dict(animals):
    scores = ec.evaluate(
        ec.train(animals, "svd"), pairs=[("cat", "dog", 9), ("cat", "the", 1), ("dog", "a", 2)]
    )
    rows = {row[0]: row for row in cells(scores)[1:]}
    assert isinstance(scores, dict) and list(rows) == list(scores)
    assert rows["simlex999"][4:6] == [str(scores["simlex999"]["covered"]), "999"]


def test_a_projection_shows_as_its_figure():
    vectors = ec.Vectors([MARKUP, "b", "c"], [[1, 0], [0, 1], [1, 1]])
    (image,) = lxml.html.fromstring(ec.project(vectors, "pca")._repr_html_())
    figure = lxml.etree.fromstring(base64.b64decode(image.get("src").partition(",")[2]))
    assert MARKUP in image.get("alt") and MARKUP in [text.strip() for text in figure.itertext()]


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    kernel = {"argv": [sys.executable, "-m", "ipykernel", "-f", "{connection_file}"], "language": "python"}
    (folder := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (folder / "kernel.json").write_text(json.dumps(kernel | {"display_name": "this Python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    results = [output.data for output in outputs if output.output_type == "execute_result"]
    assert sum("text/html" in result for result in results) == 6 and (tmp_path / "map.svg").exists()
    assert any(output.get("name") == "stdout" and "skipgram" in output.text for output in outputs)
    assert results[-2]["text/plain"] == "['restaurant', 'book']"
    assert float(results[-1]["text/plain"].removeprefix("np.float64(").rstrip(")")) > 0.5
