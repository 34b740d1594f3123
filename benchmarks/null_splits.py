"""Real text in halves that differ by chance alone, in the shapes whose rows are not independent."""

import json
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import embedcore as ec
from embedcore.text.corpus import Corpus

Halves = tuple[Corpus, Corpus]
TOKENS = 700_000


@cache
def sentences_of(name: str, tokens: int) -> pd.DataFrame:
    """A row for each sentence of whole documents, taken at random up to so many tokens, in their order."""
    corpus = ec.load_corpus(name)
    documents = corpus.sentence_documents
    sizes = np.bincount(documents, np.diff(corpus.offsets))
    order = np.random.default_rng(0).permutation(len(sizes))
    rows = pd.DataFrame({"text": list(map(" ".join, corpus.sentences())), "source": documents})
    rows = rows[rows.source.isin(order[np.cumsum(sizes[order]) <= tokens])]
    return rows.join(corpus.documents.drop(columns="file"), on="source")


def halves(rows: pd.DataFrame, by: str, seed: int) -> list[pd.DataFrame]:
    """Each value of the column goes to one half."""
    values = np.random.default_rng(seed).permutation(rows[by].unique())
    is_first = rows[by].isin(values[::2])
    return [rows[is_first], rows[~is_first]]


def from_table(rows: pd.DataFrame, columns: Sequence[str]) -> Corpus:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.jsonl"
        path.write_text("\n".join(map(json.dumps, rows[["text", *columns]].astype(str).to_dict("records"))))
        return ec.load_corpus(path, column="text", split="spaces")


def as_rows(rows: pd.DataFrame, seed: int, by: str = "source", columns: Sequence[str] = ()) -> Halves:
    """With a column that ties them together, the rows are shuffled, so that only the column can tell."""
    sides = halves(rows.sample(frac=1, random_state=seed) if columns else rows, by, seed)
    return from_table(sides[0], columns), from_table(sides[1], columns)


def as_files(rows: pd.DataFrame, seed: int, by: str = "source") -> Halves:
    first, second = (
        Corpus.from_texts(["\n".join(own.text)], split="spaces") for own in halves(rows, by, seed)
    )
    return first, second


def joined(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each source document."""
    return rows.groupby("source", as_index=False).agg(
        dict.fromkeys(rows.columns.drop("source"), "first") | {"text": "\n".join}
    )


def with_copies(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """One row in twenty comes again, a few of them very often. Most copies gain a head, or lose their end."""
    random = np.random.default_rng(seed)
    rows = rows.assign(source=np.arange(len(rows)))
    chosen = rows.sample(frac=0.05, random_state=seed)
    copies = chosen.loc[chosen.index.repeat(random.zipf(1.8, len(chosen)).clip(max=200))]
    edits: list[Callable[[str], str]] = [
        lambda text: text,
        lambda text: f"rt @user{random.integers(500)} {text}",
        lambda text: f"rt @user{random.integers(500)} {text[: 4 * len(text) // 5]}",
        lambda text: f"so true {text} via @user{random.integers(500)}",
    ]
    copies = copies.assign(text=[edits[random.integers(len(edits))](text) for text in copies.text])
    return pd.concat([rows, copies]).sample(frac=1, random_state=seed)


def _speeches() -> pd.DataFrame:
    return sentences_of("state_union", TOKENS)


KINDS: dict[str, Callable[[int], Halves]] = {
    "film reviews, a row a sentence": lambda seed: as_rows(sentences_of("movie_reviews", TOKENS), seed),
    "speeches, shuffled sentences with a column": lambda seed: as_rows(_speeches(), seed, columns=["source"]),
    "speeches, one file a side": lambda seed: as_files(_speeches(), seed),
    "Brown's samples, one file a side": lambda seed: as_files(sentences_of("brown", TOKENS), seed),
    "speeches, split by president": lambda seed: as_rows(
        joined(_speeches()), seed, "president", ["year", "president", "party"]
    ),
    "news sentences with copies": lambda seed: as_rows(
        with_copies(sentences_of("reuters", TOKENS), seed), seed
    ),
}
