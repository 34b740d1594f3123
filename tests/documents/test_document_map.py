"""Every document gets a point or a reason, and the map answers for its documents."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics.pairwise import cosine_similarity

import embedcore as ec
from embedcore.cli import main
from embedcore.documents import representations
from embedcore.documents.collection import Collection
from embedcore.documents.distinctive import Describer
from embedcore.documents.document_map import _colour_values, document_scene
from embedcore.record.provenance import Provenance
from embedcore.record.script import contrast_script
from embedcore.vectors.linalg import nearest_rows
from tests import tiny_encoder


@pytest.fixture(scope="module")
def mapped(corpus, vectors):
    return ec.project_documents(corpus, vectors, colour="subject", method="pca")


def test_umap_keeps_a_subject_together(corpus, definitions):
    found = ec.project_documents(corpus, "tfidf")
    assert found.method == "umap" and list(found.table) == ["x", "y", "subject"]
    assert sorted([*found.table.index, *found.left_out.index]) == list(definitions.index)
    subjects = found.table.subject.cat.codes.to_numpy()
    assert (subjects[nearest_rows(found.points, 5)[0]] == subjects[:, None]).mean() > 0.45  # chance is 0.21
    describer = Describer(Collection.of(corpus), found.table.index.to_numpy())
    for name, _ in document_scene(describer, found.points)["regions"][0]:
        assert name and not {"the", "of", "a"} & set(name.split(" · "))


@pytest.mark.parametrize("kind", ["counts", "tfidf", "dense", "sparse", "compressed", "encoder"])
def test_documents_without_a_vector_are_listed_apart(
    kind, definitions, corpus, vectors, tiny_folder, monkeypatch
):
    texts = ["", *definitions.text[:40], "?!", "ωψ φχ"]
    frame = pd.DataFrame({"text": texts, "x": range(len(texts))})
    if kind == "compressed":
        monkeypatch.setattr(representations, "MAX_SPARSE_CELLS", 10)
    source = {"dense": vectors, "encoder": ec.load_encoder(tiny_folder, "cpu")}.get(kind, kind)
    if kind in ("sparse", "compressed"):
        source = ec.train(corpus, "ppmi")
    found = ec.project_documents(ec.Corpus.from_frame(frame), source, method="pca")
    unknown = "shares no word with another document" if isinstance(source, str) else "no known word"
    assert found.left_out.reason[[0, 41, 42]].tolist() == ["no words", "no words", unknown]
    assert len(found.table) + len(found.left_out) == 43 and len(found.table) >= 38
    assert np.isfinite(found.points).all() and np.abs(found.points).sum(axis=1).min() > 0
    assert found.table["x (column)"].tolist() == found.table.index.tolist()
    assert found.search(texts[5], 1).index.tolist() == [5]


def test_an_encoder_gives_the_mean_of_its_top_layer(tiny_folder):
    import torch

    encoder, texts = ec.load_encoder(tiny_folder, "cpu"), ["the river bank", "money " * 99, "苹果很甜"]
    states, shortened = encoder.text_states(texts)
    for text, state in zip(texts, states, strict=True):
        given = encoder.tokenizer(text, truncation=True, max_length=tiny_encoder.LIMIT, return_tensors="pt")
        with torch.inference_mode():
            np.testing.assert_allclose(state, encoder.model(**given).last_hidden_state[0].mean(0), atol=1e-5)
    assert shortened == 1


@pytest.mark.filterwarnings("ignore:.*no known word")
def test_neighbours_and_search_are_those_of_the_text_vectors(mapped, vectors, definitions):
    rows = vectors.embed(definitions.text)
    cosines, nearest = cosine_similarity(rows[[7]], rows)[0], mapped.nearest(7, 4)
    assert nearest.index.tolist() == np.argsort(-cosines)[1:5].tolist()
    assert nearest.cosine.tolist() == pytest.approx(cosines[nearest.index], abs=1e-5)
    assert nearest.text.tolist() == definitions.text[nearest.index].tolist()
    first, second = mapped.search("red wine", 5), mapped.search("red wine", 5, start=5)
    assert [*first.index, *second.index] == mapped.search("red wine").index.tolist()
    assert (first.subject == "noun.food").all()


def test_a_selection_is_described_by_its_words_and_columns(mapped, definitions):
    is_food = mapped.table.subject == "noun.food"
    words = mapped.distinctive_words(is_food, 5)
    has = definitions.text[mapped.table.index].str.split().map(lambda own: words.index[0] in own)
    expected = chi2_contingency(pd.crosstab(is_food, has), False, "log-likelihood").statistic
    assert words.iloc[0].tolist() == pytest.approx(
        [has[is_food].sum(), has[is_food].mean(), has[~is_food].mean(), expected]
    )
    for same in (mapped.table[is_food], is_food.to_numpy(), mapped.table.index[is_food].tolist()):
        assert mapped.distinctive_words(same, 5).equals(words)
    assert mapped.distinctive_values(is_food).index.tolist() == [("subject", "noun.food")]
    assert mapped.distinctive_words(mapped.table).empty
    clusters = mapped.clusters(5)
    assert clusters.index.equals(mapped.table.index)
    assert [name[:2] for name in clusters.value_counts().index] == ["1:", "2:", "3:", "4:", "5:"]


def test_a_selection_becomes_a_corpus_a_column_and_a_contrast(mapped, definitions, tmp_path):
    chosen = mapped.table.index[mapped.table.x > 0]
    subset = mapped.subset(chosen)
    assert subset.table.subject.tolist() == definitions.subject[chosen].tolist()
    assert list(map(" ".join, subset.sentences())) == definitions.text[chosen].tolist()
    marked = mapped.with_column("side", chosen, "east")
    assert marked.part("side", "east").digest == subset.digest
    assert marked.table.side.value_counts().to_dict() == {
        "east": len(chosen),
        "other": len(definitions) - len(chosen),
    }
    again = Collection.of(marked).with_column("side", np.array([chosen[0]]), "one").table.side
    assert (again != marked.table.side.astype(str)).sum() == 1
    # The script that repeats the contrast has the column, though no file of the user's does.
    python, (file,) = contrast_script([(Provenance(), marked)], "side", [["east"], ["other"]])
    (tmp_path / file.name).write_bytes(file.content())
    python = python[: python.index("result =")] + "print(first.digest)"
    env = os.environ | {"PYTHONPATH": str(Path(ec.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", python], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.stdout.strip() == subset.digest, done.stderr


def test_a_shuffled_subset_and_a_part_keep_their_documents(definitions, vectors):
    frame = definitions[:60].assign(text=definitions.text[:60] + ". Second sentence here. And a third.")
    whole = ec.Corpus.from_frame(frame)
    collection = Collection.of(whole.subset(whole.token_count - 3))
    same = [whole.tokenise(text) == collection.flat.sentence(i) for i, text in enumerate(frame.text)]
    assert sum(same) >= 57
    part = ec.Corpus.from_frame(definitions).part("subject", "noun.time")
    found = ec.project_documents(part, vectors, part.table.subject, method="pca")
    assert sorted([*found.table.index, *found.left_out.index]) == part.table.index.tolist()


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_documents_are_mapped(count, definitions, vectors, tmp_path):
    found = ec.project_documents(ec.Corpus.from_texts(definitions.text[:count]), vectors)
    found.save(tmp_path / "map.html")
    assert len(found.table) == len(found.clusters()) == count


def test_colours_come_in_order_or_by_position():
    frame = pd.DataFrame({"text": ["a b", "a c", "b c"], "side": list("xyz")}, [2, 0, 1])
    collection = Collection.of(ec.Corpus.from_frame(frame))
    assert _colour_values(collection, frame.side).tolist() == _colour_values(collection, "side").tolist()
    assert _colour_values(collection, {2: "z", 0: "x"}).fillna("").tolist() == ["x", "", "z"]


def test_files(mapped, definitions, tmp_path):
    mapped.save(tmp_path / "map.csv")
    table = pd.read_csv(tmp_path / "map.csv", index_col="position")
    assert table.text.tolist() == definitions.text.tolist()
    np.testing.assert_allclose(table.loc[mapped.table.index, ["x", "y"]], mapped.points, atol=1e-6)
    assert table.x[mapped.left_out.index].isna().all()
    mapped.save(tmp_path / "map.svg", documents=[1, 2])
    assert "noun.food" in (tmp_path / "map.svg").read_text("utf-8")


REFUSED = {
    "must be a Corpus": lambda corpus, mapped: ec.project_documents(["a text"]),
    "must be Vectors": lambda corpus, mapped: ec.project_documents(corpus, 5),
    "Did you mean 'tfidf'": lambda corpus, mapped: ec.project_documents(corpus, "tf-idf"),
    "Did you mean 'subject'": lambda corpus, mapped: ec.project_documents(corpus, colour="subjet"),
    "a value for each": lambda corpus, mapped: ec.project_documents(corpus, colour=[1, 2]),
    "another language": lambda corpus, mapped: ec.project_documents(corpus, ec.Vectors(["猫"], [[1.0]])),
    "no document at position": lambda corpus, mapped: mapped.nearest(10**6),
    "at least one document": lambda corpus, mapped: mapped.distinctive_words([]),
    "cannot be negative": lambda corpus, mapped: mapped.search("wine", -1),
    "Choose another": lambda corpus, mapped: mapped.with_column("side", [1], "other"),
    "suffix": lambda corpus, mapped: mapped.save("map.doc"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cause, corpus, mapped):
    with pytest.raises(ec.InputError, match=cause):
        REFUSED[cause](corpus, mapped)


@pytest.mark.filterwarnings("ignore:.*no known word")
def test_the_score_equals_a_plain_count(definitions, vectors):
    frame = definitions[definitions.text.str.count(" ") > 15].reset_index(drop=True)
    frame = frame.drop(ec.near_duplicates(ec.Corpus.from_frame(frame))["second"])
    cosines, labels = cosine_similarity(vectors.embed(frame.text)), frame.subject.to_numpy()
    expected = (labels[np.argsort(-cosines, axis=1)[:, 1:6]] == labels[:, None]).mean()
    with_copies = ec.Corpus.from_frame(pd.concat([frame, frame, frame[:1].assign(text="ωψ")]))
    scores = ec.compare_document_vectors(with_copies, {"own": vectors}, k=5).loc["own"]
    assert scores.precision == pytest.approx(expected, abs=0.002) and scores.left_out == 1
    assert scores.chance < scores.low < scores.precision < scores.high and scores.p < 0.01


def test_labels_that_mean_nothing_score_as_chance():
    """Nearly all cosines tie at 0, and the file is sorted by label."""
    frame = pd.DataFrame({"text": [f"a{i % 300} b{i}" for i in range(600)], "label": np.arange(600) // 200})
    scores = ec.compare_document_vectors(ec.Corpus.from_frame(frame))
    assert (scores.low < scores.chance).all() and (scores.p > 0.05).all()


def test_the_commands(definitions, vectors, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    definitions.to_csv("in.csv", index=False)
    vectors.save("run.safetensors")
    mapping = "project-documents in.csv --vectors run.safetensors --method pca"
    assert main(f"{mapping} --only subject=noun.food --search wine --clusters 3 --out hits.csv".split()) == 0
    assert pd.read_csv("hits.csv").subject.tolist() == ["noun.food"] * 20
    assert "\n3: " in capsys.readouterr().out
    assert main(f"{mapping} --out in.csv".split()) == 2
    assert main(["compare-document-vectors", "in.csv", "--vectors", "run.safetensors"]) == 0
    names = [line.split("\t")[0] for line in capsys.readouterr().out.splitlines()]
    assert names == ["vectors", "counts", "tfidf", "run.safetensors"]
