"""The views of Documents."""

from functools import cache

import embedcore as ec
from embedcore.documents.collection import Collection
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


@cache
def classifier():
    return ec.classify(Collection.of(example()).texts(range(len(example().table))), example().table.subject)


@view("documents", "baselines confusion cell report", "view=classifier")
def classifier_results(shown):
    model = classifier()
    accuracies = [model.test_accuracy, model.tfidf_accuracy, model.majority_accuracy]
    assert shown.numbers("baselines", 1) == rounds_to(accuracies)
    assert (shown.heatmap("confusion")[2] == model.confusion).all()
    assert shown.numbers("report", 4) == rounds_to(model.report.f1.tolist())
    mistakes = model.predictions.query("label != predicted").groupby(["label", "predicted"]).groups
    assert listed(shown, "cell") == max(mistakes.values(), key=len).tolist()


@view("documents", "suspects", "view=classifier&part=suspects")
def suspects(shown):
    expected = classifier().suspects()
    assert listed(shown, "suspects") == expected.index[:25].tolist()
    assert f"disagrees with {(expected.score > 0).sum():,} of {len(expected):,} labels" in shown.text


@view("documents", "labelled", "view=classifier&part=predict")
def labelled(shown):
    expected = classifier().probabilities(shown.column("labelled", 0))
    assert len(expected) == 3 and shown.numbers("labelled", 2) == rounds_to(expected.max(1).tolist())
