"""A workspace with an item of every kind, and all that can be told of a workspace as plain values."""

import dataclasses
import io
from functools import cache

import numpy as np

import embedcore as ec
from embedcore.io import Upload
from embedcore.text.pipeline import make_preparation
from embedcore.vectors.word_table import dense
from embedcore.workspace import fingerprints
from embedcore.workspace.project_file import write_project
from embedcore.workspace.project_import import import_project

RIVER = (
    "year,text\n1901,The otters swim by the tide mill. Herons wait.\n1902,水獭喜欢吃鱼。Otters eat fish.\n"
)
TABLE = b"text,mood,stars\nwarm soup,good,5\ncold soup,bad,1\nwarm bread,good,5\ncold bread,bad,1\n"


@cache
def river():
    return ec.load_corpus(
        Upload("河 river.csv", RIVER.encode()), stop_words=["the"], dictionary=["tide mill"]
    )


@cache
def trained(method="svd", **settings):
    return ec.train(river(), method, **settings)


def files(size, name="list.txt"):
    return [Upload(name, bytes(size))]


def fill(workspace, first=("svd", {"dim": 2})):
    """Returns the corpus's id."""
    method, settings = first
    corpus = fingerprints.add(workspace, "corpus", river(), river().name).id
    run = f"{corpus}:{method}:" + ",".join(f"{name}={value}" for name, value in sorted(settings.items()))
    workspace.add(run, "run", trained(method, **settings), "Narrow", {"label": "A run"})
    workspace.add(f"{corpus}:count", "run", trained("count"), about={"label": "Counts · river"})
    workspace.add(f"{corpus}:cbow:epochs=900", "run", None, about={"label": "CBOW · river"})
    workspace.add("animals:svd", "run", None, about={"label": "SVD · animals", "finished": True})
    fingerprints.add(
        workspace, "vectors", ec.Vectors(["Café", "猫", "=sum"], np.eye(3)[:, :2] + 0.5), "few.vec"
    )
    choices = {
        "columns": ["text", "stars"],
        "prepared": make_preparation(stop_words=["soup"]).to_json(),
        "rows": 4,
    }
    fingerprints.add(workspace, "labelled", [Upload("meals.csv", TABLE)], "meals.csv", choices)
    sides = [Upload("t.en", b"a cat\na dog\n"), Upload("t.zh", "一只猫\n一只狗\n".encode())]
    fingerprints.add(workspace, "pairs", sides, "t.en + t.zh", {"rows": 2})
    fingerprints.add(workspace, "word_pairs", [Upload("alike.txt", b"otters herons 6\n")], "alike.txt")
    fingerprints.add(workspace, "analogies", [Upload("four.txt", b"otters swim herons wait\n")], "four.txt")
    figure = {
        "format": 1,
        "link": f"explore?vectors={corpus}%3Acount&word=otters",
        "table": {"columns": ["word", "cosine"], "rows": [["鱼", "0.50"]], "numeric": [1], "marked": []},
    }
    workspace.add(
        "figure-0123456789ab", "figure", figure, "Near otters", {"note": "See 鱼.", "report": "Rivers"}
    )
    workspace.choose(corpus=corpus, vectors=run)
    return corpus


def plain(value):
    if isinstance(value, ec.Corpus):
        return {
            "sentences": list(value.sentences()),
            "written": [
                list(row) for word in value.vocabulary.words for row in value.concordance(word).values
            ],
            "documents": value.documents.to_dict("records"),
            "preparation": value.preparation.to_json(),
            "removed": dict(value.removed),
        }
    if isinstance(value, ec.Vectors):
        origin = {
            field.name: plain(getattr(value.origin, field.name)) for field in dataclasses.fields(value.origin)
        }
        return {"words": value.words, "matrix": dense(value.matrix).tolist(), "origin": origin}
    if isinstance(value, Upload):
        return [value.name, value.data.decode()]
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if hasattr(value, "to_json"):
        return value.to_json()
    if dataclasses.is_dataclass(value):
        return {name: plain(part) for name, part in vars(value).items()}
    return value.tolist() if isinstance(value, np.ndarray) else value


def outline(workspace):
    return {
        item.id: {
            "kind": item.kind,
            "name": item.name,
            "added": item.added,
            "about": dict(item.about),
            "content": plain(workspace.load(item)) if item.size else None,
        }
        for item in workspace.items()
    }


def exported(workspace, items=None):
    stream = io.BytesIO()
    write_project(workspace, stream, items)
    return stream.getvalue()


def opened(workspace, data):
    return import_project(workspace, io.BytesIO(data), "work.zip")
