"""The commands about a corpus's documents."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from embedcore.cli.options import layout_flags, protect_inputs, text_flags, vector_files
from embedcore.datasets.catalogue import CATALOGUE, load_corpus
from embedcore.errors import InputError
from embedcore.maps.map_files import check_map_path
from embedcore.maps.viewer_scene import documents_title
from embedcore.resources import storage
from embedcore.text.corpus import Corpus
from embedcore.vectors.loading import load_vectors

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.documents.representations import Representation

BAGS = ("counts", "tfidf")
SHOWN_ROWS, SHOWN_CHARS = 20, 200
VECTORS_HELP = "counts, tfidf, or a file of word vectors."
ENCODER_HELP = "An encoder's name on Hugging Face, or its folder."
corpus_argument = click.argument("corpus", nargs=-1, required=True)


def _read(
    sources: tuple[str, ...], reading: dict[str, Any], outputs: Iterable[Path], vectors: Iterable[str] = ()
) -> Corpus:
    is_built_in = len(sources) == 1 and sources[0] in CATALOGUE
    inputs = [*(() if is_built_in else sources), *map(reading.get, ("stop_words", "dictionary", "metadata"))]
    protect_inputs(outputs, [*inputs, *(f for own in vectors if own not in BAGS for f in vector_files(own))])
    return load_corpus(sources[0] if len(sources) == 1 else sources, **reading)


def _load(vectors: Iterable[str], encoders: Iterable[str]) -> "dict[str, Representation]":
    from embedcore.context.loading import load_encoder

    loaded = {name: name if name in BAGS else load_vectors(name) for name in vectors}
    return {**loaded, **{name: load_encoder(name) for name in encoders}}


def _csv_path(out: str) -> Path:
    if (path := storage.as_path(out)).suffix.lower() != ".csv":
        raise InputError("The table is written as CSV, so {out!r} must end in .csv.", out=out)
    storage.check_writable(path)
    return path


def _write(path: Path, content: bytes) -> None:
    with storage.atomic_write(path) as temporary:
        temporary.write_bytes(content)


def _print(frame: "pd.DataFrame") -> None:
    from embedcore.documents.collection import shortened

    def cell(value: object) -> str:
        return f"{value:z.3f}" if isinstance(value, float) else shortened(str(value), SHOWN_CHARS)

    for row in [frame.columns, *frame.itertuples(index=False)]:
        click.echo("\t".join(map(cell, row)))


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for column, equals, value in (pair.partition("=") for pair in given):
        if not equals:
            raise click.BadParameter("write it as COLUMN=VALUE, such as year=1990-1999.")
        values.setdefault(column, []).append(value)
    return values


@click.command("project-documents")
@corpus_argument
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="A figure (.svg, .pdf, .png), a map that works offline (.html), or a table (.csv, .tsv).",
)
@click.option("--vectors", help=f"{VECTORS_HELP}  [default: tfidf]")
@click.option("--encoder", metavar="NAME", help=f"In place of --vectors. {ENCODER_HELP}")
@click.option("--colour", metavar="COLUMN", help="By default, the column that looks most like labels.")
@click.option(
    "--only", multiple=True, metavar="COLUMN=VALUE", callback=_pairs, help="Map only these. May be repeated."
)
@click.option(
    "--search", metavar="QUERY", help="List the best matches. They are highlighted, or all of a table."
)
@click.option(
    "--clusters", type=int, metavar="N", help="List N k-means clusters, by their distinctive words."
)
@layout_flags
@text_flags
def project_documents(
    corpus: tuple[str, ...],
    out: str,
    vectors: str | None,
    encoder: str | None,
    colour: str | None,
    only: dict[str, list[str]],
    search: str | None,
    clusters: int | None,
    title: str | None,
    **reading: Any,
) -> None:
    """Map every document of a corpus: a catalogue name, files or a folder."""
    from embedcore.documents import document_map

    if vectors and encoder:
        raise InputError("Give either --vectors or --encoder.")
    layout = {name: reading.pop(name) for name in ("method", "seed", "neighbours", "min_dist")}
    path, named = check_map_path(out, document_map.SUFFIXES), [] if encoder else [vectors or "tfidf"]
    texts = _read(corpus, reading, [path], named)
    for column, values in only.items():
        texts = texts.part(column, values)
    (source,) = _load(named, [encoder] if encoder else []).values()
    result = document_map.project_documents(texts, source, colour, **layout)
    if clusters is not None:
        _print(result.clusters(clusters).value_counts().rename("documents").reset_index())
    hits = None if search is None else result.search(search, SHOWN_ROWS)
    if hits is not None:
        _print(hits[["cosine", "text"]].reset_index(names="position"))
    result.save(path, title, hits)
    for note in result.notes:
        click.echo(f"note: {note}", err=True)
    for position, reason in result.left_out.reason.head(SHOWN_ROWS).items():
        click.echo(f"Document {position} is not on the map: {reason}.", err=True)
    click.echo(f"{documents_title(len(result.points))}: wrote {out}", err=True)


@click.command("near-duplicates")
@corpus_argument
@click.option(
    "--threshold", default=0.8, show_default=True, help="The least share of the shorter document in common."
)
@click.option("--label", metavar="COLUMN", help="Show where copies disagree in this column.")
@click.option("--differences", is_flag=True, help="Show each pair's edits, as [-removed-] and {+added+}.")
@click.option("--out", metavar="FILE", help="Write all the pairs as CSV.")
@click.option("--clean", metavar="FILE", help="Write the corpus as CSV, with one document of each group.")
@text_flags
def near_duplicates(
    corpus: tuple[str, ...],
    threshold: float,
    label: str | None,
    differences: bool,
    out: str | None,
    clean: str | None,
    **reading: Any,
) -> None:
    """Find documents that are copies of each other, exact or with small edits."""
    from embedcore.documents import copies
    from embedcore.documents.collection import Collection

    pairs_path, clean_path = (_csv_path(name) if name else None for name in (out, clean))
    collection = Collection.with_warning(_read(corpus, reading, filter(None, [pairs_path, clean_path])))
    found = copies.find_copies(collection, threshold)
    table = copies.pair_table(collection, found, label, differences)
    _print(table.head(SHOWN_ROWS))
    counts = {"Pairs": len(table), "Groups": found.group_count, "Redundant documents": len(found.redundant)}
    counts |= {"Pairs whose labels differ": table.labels_differ.sum()} if label else {}
    click.echo(" ".join(f"{name}: {count:,}." for name, count in counts.items()), err=True)
    if pairs_path:
        _write(pairs_path, copies.pairs_csv(table))
        click.echo(f"Wrote the pairs to {out}", err=True)
    if clean_path:
        _write(clean_path, collection.csv(copies.originals_of(collection, found)))
        click.echo(f"Wrote the corpus without duplicates to {clean}", err=True)


@click.command("compare-document-vectors")
@corpus_argument
@click.option(
    "--vectors", multiple=True, help="Beside counts and tfidf: a file of word vectors. May be repeated."
)
@click.option("--encoder", multiple=True, metavar="NAME", help=f"{ENCODER_HELP} May be repeated.")
@click.option("--label", metavar="COLUMN", help="By default, the column that looks most like labels.")
@click.option("-k", default=10, show_default=True, help="How many nearest neighbours count.")
@text_flags
def compare_document_vectors(
    corpus: tuple[str, ...],
    vectors: tuple[str, ...],
    encoder: tuple[str, ...],
    label: str | None,
    k: int,
    **reading: Any,
) -> None:
    """Score how well each kind of document vectors keeps the documents of a label together."""
    from embedcore.documents import scoring

    texts = _read(corpus, reading, [])
    _print(scoring.compare_document_vectors(texts, _load([*BAGS, *vectors], encoder), label, k).reset_index())
