"""The views of Documents."""

from functools import cache

import embedcore as ec
from tests.pages.view_checks.registry import rounds_to, view

QUICK = "vectors=tfidf&method=pca"


@cache
def example():
    return ec.load_corpus("definitions")


@cache
def mapped():
    return ec.project_documents(example(), "tfidf", method="pca")


def listed(shown, table):
    return list(map(int, shown.column(table, 0)))


@view("documents", "map document nearest", QUICK)
def one_document(shown):
    (scene,), nearest = shown.scenes, mapped().nearest(4884, 5)
    assert scene["count"] == len(mapped().table) > 8400 and len(scene["legend"]) == 6
    assert shown.labels("document")[0].startswith("espresso: strong black coffee")
    assert listed(shown, "nearest") == nearest.index.tolist()
    assert shown.numbers("nearest", 2) == rounds_to(nearest.cosine.tolist())


@view("documents", "map results", f"{QUICK}&query=red wine")
def search(shown):
    assert listed(shown, "results") == mapped().search("red wine", 8).index.tolist()
    assert f"{len(mapped().search('red wine', 9999))} documents have a word of the query" in shown.text


@view(
    "documents", "map distinctive-words distinctive-values selected", f"{QUICK}&panel=selection&selection=3"
)
def cluster(shown):
    members = mapped().clusters().cat.codes == 2
    assert shown.column("distinctive-words", 0) == mapped().distinctive_words(members, 12).index.tolist()
    assert f"Selected: {members.sum():,} of" in shown.text and members[listed(shown, "selected")].all()


@view("documents", "scores map map", "view=compare&models=counts|tfidf&method=pca")
def comparison(shown):
    scores = ec.compare_document_vectors(example())
    assert shown.numbers("scores", 1) == rounds_to([*scores.precision, scores.chance.iloc[0]])
    assert f"With “TF-IDF”, {scores.precision['tfidf']:.1%} of" in shown.text


@view("documents", "pairs", "view=duplicates")
def duplicates(shown):
    pairs = ec.near_duplicates(example())
    assert f"form {pairs.group.nunique():,} groups" in shown.text
    assert f"leaves {len(ec.drop_duplicates(example()).table):,}." in shown.text
    assert "<del>skin </del><ins>epidermal </ins>" in shown.visitor.figure("pairs")
