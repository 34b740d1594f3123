"""The files that a click makes."""

from functools import partial
from unittest import mock

import numpy as np

import embedcore as ec
from embedcore.io.safe_csv import to_csv
from embedcore.io.source import Upload
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import map_scene
from embedcore.record.script import _from_tokens
from embedcore.vectors.origin import Origin
from embedcore.workspace.fingerprints import add
from embedcore.workspace.in_memory import MemoryWorkspace
from embedui.frame import language
from embedui.frame.downloads import table_file
from embedui.queries.files import (
    attached_file,
    documents_file,
    project_file,
    sentences_file,
    tokens_file,
    vector_file,
)
from embedui.widgets.exports import FORMATS
from embedui.widgets.map_viewer import offline_map
from tests.peaks.methods import spelled


def of_vectors(words, dim):
    names, small = spelled(words), np.random.default_rng(0).standard_normal((words, dim), np.float32) / 1e5
    vectors = ec.Vectors(names, small, Origin(metadata={"note": ["a long label " * 5] * words}))
    for suffix in FORMATS:
        yield f"{words} x {dim}", vector_file(vectors, suffix, "vectors")
    columns = {"word": names, **{str(i): small[:, i].astype(float).tolist() for i in range(2)}}
    yield f"{words} rows", table_file("table", partial(to_csv, columns), words, 3)
    mapped = names[:5000]
    scene = map_scene(Projection(mapped, small[: len(mapped), :2], "umap"))
    with mock.patch.object(language, "current", lambda: "en"):
        page = offline_map(scene, vectors, "map")
    yield f"{words} x {dim}", page
    add(workspace := MemoryWorkspace(), "vectors", vectors, "vectors")
    yield f"{words} x {dim}", project_file(workspace, "all")


def of_tables(n):
    tables = {
        "short rows": "text,a,b,c\n" + "".join(f"ab cd,{i},{i},{i}\n" for i in range(n)),
        # Every sentence repeats its row's other columns, and one emoji widens a whole string.
        "long notes": "text,note\n" + f"{'Ab cd. ' * 100},{'x' * 300}😀\n" * (n // 200),
        "long texts": "text,a\n" + f"{'Ab cdefgh ijklmn 词向量 😀. ' * 100},1\n" * (n // 100),
        "one text": f"text,a\n{'Ab cdefgh ijklmn opqrstuvw. ' * n}😀,1\nAb.,2\n",
    }
    for name, table in tables.items():
        corpus = ec.load_corpus(Upload("table.csv", table.encode()), column="text")
        yield name, documents_file(corpus.originals.archive, "documents")
        yield name, tokens_file(corpus, "all")
        yield name, sentences_file(corpus, np.arange(corpus.sentence_count), "all")
        yield name, attached_file(_from_tokens(corpus).attachment)


def cases(thorough):
    shapes = [(100_000, 100), (5000, 2000), (300_000, 2)] if thorough else [(20_000, 60)]
    for group in (*(of_vectors(*shape) for shape in shapes), of_tables(400_000 if thorough else 40_000)):
        for name, download in group:
            yield f"{download.name} of {name}", download.cost, download.make
