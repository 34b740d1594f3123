"""Every feature through the library, the command and the page: python -m benchmarks.features

The texts are the sentences of NLTK's abc, brown and webtext, which it needs under NLTK_DATA, as a CSV with
their source and a random year. The small input is a twentieth of the rows. Nothing comes from the cache of
results, and compiled code is warm. A command includes its process's start, and a page its loading.
A sentence's "translation" is its words spelled backwards, and a class has a student for every 400 rows.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

import nltk.corpus
import numpy as np
import pandas as pd
from playwright.sync_api import Page

import embedcore as ec
from benchmarks.measuring import print_table
from embedcore.classroom.exercises.example import EXAMPLE
from embedcore.resources.storage import cache_folder
from tools import driving


class Input:
    """A folder with texts.csv, and what the library has made of it so far."""

    def __init__(self, folder: Path, table: pd.DataFrame) -> None:
        self.folder, self.table = folder, table
        folder.mkdir()
        table.to_csv(folder / "texts.csv", index=False)
        self.vectors.save(folder / "run.safetensors")
        self.vectors.save(folder / "run.vec")
        ec.debias(self.vectors, "gender").save(folder / "debiased.safetensors")
        ec.TextClassifier().fit(table.text, table.source).save(folder / "model.safetensors")
        backwards = [" ".join(word[::-1] for word in text.split()) for text in table.text]
        self.pairs = pd.DataFrame({"source": table.text, "target": backwards})
        self.pairs.to_csv(folder / "pairs.csv", index=False)
        self.uses = table.text[table.text.str.contains(r"\bwater\b")].tolist()
        self.students = [f"Student {number}" for number in range(len(table) // 400)]
        self._write_homework()

    def _write_homework(self) -> None:
        EXAMPLE.save(self.folder / "set.toml")
        (self.folder / "roster.txt").write_text("\n".join(self.students), "utf-8")
        sheet = {"format": 1, "set": EXAMPLE.handout.id, "saved": "2027-01-15T09:30Z"}
        sheet |= {"answers": dict.fromkeys(EXAMPLE.handout.question_ids, "0.5")}
        with zipfile.ZipFile(self.folder / "answers.zip", "w") as archive:
            for name in self.students:
                archive.writestr(f"{name}.json", json.dumps(sheet | {"name": name, "sheet": name}))

    @cached_property
    def corpus(self) -> ec.Corpus:
        return ec.load_corpus(self.folder / "texts.csv")

    @cached_property
    def vectors(self) -> ec.Vectors:
        return ec.train(self.corpus, epochs=5)


class Feature(NamedTuple):
    library: Callable[[Input], object] | None
    command: str | None
    page: str | None  # {corpus} and {vectors} are the uploads' ids; a file after " < " is uploaded there


def training(method: str) -> Feature:
    command = f"train texts.csv --method {method} --out new.safetensors"
    return Feature(
        lambda it: ec.train(it.corpus, method), command, f"train?corpus={{corpus}}&method={method}"
    )


METHODS = ("ppmi", "svd", "skipgram", "cbow", "glove", "fasttext", "cw")
LISTS = (
    (["man", "boy", "father", "he"], ["woman", "girl", "mother", "she"]),
    (["work", "business", "money", "job"], ["home", "family", "children", "house"]),
)
NAMED = dict(zip("xyab", map(",".join, [*LISTS[0], *LISTS[1]]), strict=True))
FLAGS, QUERY = " ".join(f"-{k} {v}" for k, v in NAMED.items()), "&".join(f"{k}={v}" for k, v in NAMED.items())
FEATURES = {
    "Read vectors as text": Feature(
        lambda it: ec.load_vectors(it.folder / "run.vec"), "convert run.vec new.safetensors", "upload run.vec"
    ),
    "Read a CSV of texts": Feature(
        lambda it: ec.load_corpus(it.folder / "texts.csv"), None, "upload texts.csv"
    ),
    "Save vectors as text": Feature(
        lambda it: it.vectors.save(it.folder / "new.vec"), "convert run.safetensors new.vec", None
    ),
    **{f"Train {method}": training(method) for method in METHODS},
    "Align two languages": Feature(
        lambda it: ec.align(it.pairs.source, it.pairs.target),
        "align pairs.csv --out-source a.safetensors --out-target b.safetensors",
        "bilingual?view=words&data=own < pairs.csv",
    ),
    "A word in context, by distilbert": Feature(
        lambda it: ec.load_encoder("distilbert/distilbert-base-uncased").in_context(it.uses[:300], "water"),
        None,
        "context?corpus={corpus}&view=layers&word=water&uses=300&encoder=distilbert",
    ),
    "Neighbours": Feature(
        lambda it: it.vectors.neighbours("water"),
        "neighbours run.safetensors water",
        "explore?vectors={vectors}&view=neighbours&word=water",
    ),
    "Evaluate": Feature(
        lambda it: ec.evaluate(it.vectors), "evaluate run.safetensors", "evaluate?models={vectors}"
    ),
    "Map of every word": Feature(
        lambda it: ec.project(it.vectors, limit=None),
        "project run.safetensors --limit all --out map.html",
        "map?vectors={vectors}&scope=all",
    ),
    "Map of documents": Feature(
        lambda it: ec.project_documents(it.corpus),
        "project-documents texts.csv --out map.html",
        "documents?corpus={corpus}&vectors=tfidf",
    ),
    "Compare document vectors": Feature(
        lambda it: ec.compare_document_vectors(it.corpus, label="source"),
        "compare-document-vectors texts.csv --label source",
        "documents?corpus={corpus}&view=compare&models=counts|tfidf&label=source&method=pca",
    ),
    "Near-duplicates": Feature(
        lambda it: ec.near_duplicates(it.corpus),
        "near-duplicates texts.csv",
        "documents?corpus={corpus}&view=duplicates",
    ),
    "Classifier, with its baseline": Feature(
        lambda it: ec.classify(it.table.text, it.table.source).report,
        "classify texts.csv --text-column text --label-column source",
        "documents?corpus={corpus}&view=classifier&label=source",
    ),
    "Classifier on word vectors": Feature(
        lambda it: ec.classify(it.table.text, it.table.source, model="bag").report,
        "classify texts.csv --text-column text --label-column source --model bag",
        "documents?corpus={corpus}&view=classifier&label=source&model=bag",
    ),
    "Label texts": Feature(
        lambda it: ec.load_classifier(it.folder / "model.safetensors").predict(it.table.text),
        "predict model.safetensors texts.csv --out labelled.csv",
        "documents?corpus={corpus}&view=classifier&source=load&part=predict&input=corpus < model.safetensors",
    ),
    "Contrast": Feature(
        lambda it: ec.contrast(it.corpus.part("source", "abc"), it.corpus.part("source", "brown")),
        "contrast texts.csv --by source --first abc --second brown",
        "contrast?corpus={corpus}&by=source&first=abc&second=brown",
    ),
    "Trend": Feature(
        lambda it: ec.trend(it.corpus, "water", ["river", "rain"]),
        "trend texts.csv water --towards river,rain",
        "contrast?corpus={corpus}&view=periods&by=year&word=water&near=river,rain",
    ),
    "WEAT": Feature(
        lambda it: ec.weat(it.vectors, *LISTS),
        f"weat run.safetensors {FLAGS}",
        f"bias?vectors={{vectors}}&{QUERY}",
    ),
    "Debias": Feature(
        lambda it: ec.debias(it.vectors, "gender"),
        "debias run.safetensors --pairs gender --out new.safetensors",
        "bias?vectors={vectors}&view=remove",
    ),
    "Remaining bias": Feature(
        lambda it: ec.remaining_bias(
            it.vectors, ec.load_vectors(it.folder / "debiased.safetensors"), "gender"
        ),
        "remaining-bias run.safetensors debiased.safetensors --pairs gender",
        "bias?vectors={vectors}&view=remains",
    ),
    "Sources of a bias": Feature(
        lambda it: ec.bias_sources(it.corpus, *LISTS),
        f"bias-sources texts.csv {FLAGS}",
        f"bias?vectors={{corpus}}:skipgram&view=sources&{QUERY}",
    ),
    "Exercise sheets and their key": Feature(
        lambda it: [EXAMPLE.sheets(it.students, key) for key in (False, True)],
        "exercises print set.toml --roster roster.txt --out sheets.html",
        None,
    ),
    "Mark homework": Feature(
        lambda it: ec.mark(EXAMPLE, it.folder / "answers.zip").table,
        "mark set.toml answers.zip",
        "exercises?view=marks < answers.zip",
    ),
}


def sentences() -> pd.DataFrame:
    rows = [(" ".join(words), "brown") for words in nltk.corpus.brown.sents()]
    for name in ("abc", "webtext"):
        lines = getattr(nltk.corpus, name).raw().splitlines()
        rows += [(line, name) for line in lines if line.strip()]
    table = pd.DataFrame(rows, columns=["text", "source"]).sample(frac=1, random_state=0, ignore_index=True)
    return table.assign(year=np.random.default_rng(0).integers(1980, 2020, len(table)))


def timed(work: Callable[..., float | None], *arguments: Any) -> str:
    """`work` may return the moment at which it was done."""
    shutil.rmtree(cache_folder() / "results", ignore_errors=True)
    started = time.perf_counter()
    return f"{(work(*arguments) or time.perf_counter()) - started:.1f}"


def in_library(feature: Feature, given: Input) -> None:
    assert feature.library
    feature.library(given)


def as_command(feature: Feature, given: Input) -> None:
    command = [sys.executable, "-m", "embedcore", *(feature.command or "").split()]
    done = subprocess.run(command, cwd=given.folder, capture_output=True, text=True)
    assert not done.returncode, done.stderr


def on_page(page: Page, address: str, ids: dict[str, str], feature: Feature, given: Input) -> float:
    link, _, upload = (feature.page or "").partition(" < ")
    if link == "upload run.vec":
        ids["vectors"] = driving.upload_vectors(page, address, given.folder / "run.vec")
    elif link == "upload texts.csv":
        page.goto(f"{address}/train?view=own")
        page.locator("input[type=file]").first.set_input_files(given.folder / "texts.csv")
        page.get_by_role("combobox", name="Text column").wait_for()
        driving.settle(page)
        page.get_by_role("button", name="Use this corpus").click()
        page.get_by_text("Estimated time").wait_for()
        page.wait_for_url(lambda url: "corpus=own" in url)
        ids["corpus"] = parse_qs(urlsplit(page.url).query)["corpus"][0]
    else:
        page.goto(f"{address}/{link.format(**ids)}")
    if upload:
        driving.settle(page)
        page.locator("input[type=file]").first.set_input_files(given.folder / upload)
        page.get_by_text(upload.partition(".")[0]).first.wait_for(state="attached")
        page.wait_for_function(f"() => !({driving.SETTLED})()")
    if link.startswith("train"):
        driving.settle(page)
        page.get_by_role("button", name="Train").last.click()
        page.wait_for_url(lambda url: "run=" in url)
    done = driving.settle(page)
    assert not (
        errors := page.locator(
            "[data-testid=stAlertContentError], [data-testid=stException]"
        ).all_inner_texts()
    ), errors
    return done


def main() -> None:
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ways", nargs="+", choices=Feature._fields, default=Feature._fields)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the features' names")
    options, table = parser.parse_args(), sentences()
    ways, parts = options.ways, ["Read ", *options.only]  # the pages need what was read
    chosen = {name: own for name, own in FEATURES.items() if any(part in name for part in parts)}
    cells: dict[str, dict[str, list[str]]] = {name: {way: [] for way in ways} for name in chosen}

    def measure(
        way: str, work: Callable[..., float | None], prepare: Callable[[], tuple[Any, ...]] = tuple
    ) -> None:
        for given in inputs:
            first = prepare()
            for name, feature in chosen.items():
                if getattr(feature, way):
                    cells[name][way].append(timed(work, *first, feature, given))
                    print(way, given.folder.name, name, cells[name][way][-1], file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        for compiled in ("kernels", "umap"):
            if (cache_folder() / compiled).exists():
                shutil.copytree(cache_folder() / compiled, Path(folder, "cache", compiled))
        os.environ["EMBEDCORE_CACHE"] = str(Path(folder, "cache"))
        inputs = [
            Input(Path(folder, "small"), table[: len(table) // 20]),
            Input(Path(folder, "large"), table),
        ]
        for feature in chosen.values() if "library" in ways else ():
            in_library(feature, inputs[0])  # to import and compile
        for way, work in {"library": in_library, "command": as_command}.items():
            if way in ways:
                measure(way, work)
        if "page" in ways:
            with driving.chromium() as browser, driving.server() as (address, _):
                (page := driving.new_page(browser)).goto(f"{address}/map?count=100")
                driving.settle(page, 600)  # let the server finish warming up
                page.context.close()
                measure("page", on_page, lambda: (driving.new_page(browser), address, {}))  # a workspace each
    for given in inputs:
        print(f"{len(given.table):,} rows, {given.corpus.token_count:,} tokens, {len(given.vectors):,} words")
    rows = ([name, *(" / ".join(own[way]) for way in ways)] for name, own in cells.items())
    print_table(["seconds, small / large", *ways], rows)


if __name__ == "__main__":
    main()
