"""The commands that train vectors, or read a file of them."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from embedcore.cli.options import (
    announce_saved,
    layout_flags,
    protect_inputs,
    setting_flags,
    text_flags,
    vector_files,
)
from embedcore.datasets.catalogue import CATALOGUE, load_corpus
from embedcore.errors import InputError, unknown_choice
from embedcore.evaluation import intrinsic
from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
from embedcore.maps import word_colours, word_map
from embedcore.maps.map_files import check_map_path
from embedcore.maps.projection import METRICS
from embedcore.messages import msg, msg_n
from embedcore.methods import train as training
from embedcore.methods.registry import METHODS, SPECS
from embedcore.vectors.formats.saving import output_paths, writable_formats
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.unseen_words import describe_built
from embedcore.vectors.vectors import Vectors


def _word_limit(value: str) -> int | None:
    return None if value == "all" else click.INT(value)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default="skipgram",
    show_default=True,
    help="The embedding method.",
)
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help=f"The file to write. Its suffix sets the format: {', '.join(writable_formats())}.",
)
@text_flags
@click.option("--init", metavar="VECTORS", help="Continue training from this file of vectors.")
@setting_flags(SPECS)
def train(
    corpus: tuple[str, ...],
    method: str,
    out: str,
    column: str | None,
    encoding: str | None,
    lowercase: bool,
    split: str,
    stop_words: str | None,
    dictionary: str | None,
    phrases: bool,
    metadata: str | None,
    types: dict[str, str] | None,
    date_column: str | None,
    init: str | None,
    **settings: Any,
) -> None:
    """Train word embeddings on CORPUS: files, a folder, or a built-in corpus such as glosses.

    A setting that is omitted gets a default that suits the size of the corpus.
    """
    is_built_in = len(corpus) == 1 and corpus[0] in CATALOGUE
    lists = filter(None, (stop_words, dictionary, metadata))
    protect_inputs(output_paths(out), [*([] if is_built_in else corpus), *lists, *vector_files(init)])
    source = corpus[0] if len(corpus) == 1 else list(corpus)
    text = load_corpus(
        source,
        column,
        encoding,
        lowercase,
        split,
        stop_words,
        dictionary,
        phrases,
        metadata,
        types,
        date_column,
    )
    vectors = training.train(text, method, init=load_vectors(init) if init else None, **settings)
    vectors.save(out)
    origin = vectors.origin
    kind = METHODS[method].settings
    idle = METHODS[method].unused_settings(kind(**{name: origin.settings[name] for name in kind.specs()}))
    used = " ".join(f"{name}={value}" for name, value in origin.settings.items() if name not in idle)
    click.echo(
        f"{method} on {text.token_count:,} tokens, {origin.seconds:.1f} s on {origin.device}: {used}",
        err=True,
    )
    announce_saved(vectors, out)


@dataclass(frozen=True)
class VectorsArgument:
    path: str
    metadata: str | None
    first: int | None

    def load(self) -> Vectors:
        return load_vectors(self.path, self.metadata, self.first)

    def files(self) -> list[Path]:
        return vector_files(self.path, self.metadata)


def reads_vectors(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the VECTORS argument and its options. The command gets them as one `VectorsArgument`."""

    @click.argument("vectors")
    @click.option(
        "--metadata", metavar="FILE", help="The file with the words of a Projector tensor or NumPy matrix."
    )
    @click.option("--first", type=click.IntRange(1), metavar="N", help="Read only the first N words.")
    @functools.wraps(command)
    def with_source(vectors: str, metadata: str | None, first: int | None, **options: Any) -> None:
        command(VectorsArgument(vectors, metadata, first), **options)

    return with_source


@click.command()
@reads_vectors
@click.argument("word", nargs=-1, required=True)
@click.option(
    "-k", "--k", type=click.IntRange(1), default=10, show_default=True, help="The number of neighbours."
)
def neighbours(source: VectorsArgument, word: tuple[str, ...], k: int) -> None:
    """List the nearest neighbours of WORD, with their cosine similarities.

    With several words, each line begins with its word.
    """
    vectors, words = source.load(), word
    answers = vectors.batch_neighbours(words, k)
    if note := describe_built(vectors, words):
        click.echo(note, err=True)
    for query, nearest in zip(words, answers, strict=True):
        if len(vectors) == 1 and query in vectors:
            click.echo(f"{query!r} is the only word, so it has no neighbours.", err=True)
        elif not nearest:
            click.echo(f"No word is nearer to {query!r} than any other: all tie at cosine 0.", err=True)
        start = f"{query}\t" if len(words) > 1 else ""
        for neighbour, cosine in nearest:
            click.echo(f"{start}{neighbour}\t{cosine:.4f}")


@click.command()
@reads_vectors
@click.option("--pairs", metavar="FILE", help="Your own word pairs, with human similarity ratings.")
@click.option("--analogies", metavar="FILE", help="Your own analogies, with four words on each line.")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def evaluate(source: VectorsArgument, pairs: str | None, analogies: str | None, as_json: bool) -> None:
    """Evaluate vectors on WordSim-353 and SimLex-999 (Spearman's rho), and Google's analogies (accuracy)."""
    own = (load_word_pairs(pairs) if pairs else None, load_analogies(analogies) if analogies else None)
    scores = intrinsic.evaluate(source.load(), *own)
    if as_json:
        click.echo(json.dumps(scores, indent=2))
        return
    for name, score in scores.items():
        coverage = f"{score['covered']:,} of {score['total']:,}"
        if score["built"]:
            coverage += f", {score['built']:,} with a word built from n-grams"
        if score["interval"] is None:
            click.echo(f"{name:26}undefined: {score['reason']} ({coverage})")
        else:
            low, high = score["interval"]
            click.echo(f"{name:26}{score['score']:.3f}  95% interval {low:.3f} to {high:.3f}  on {coverage}")


@click.command()
@reads_vectors
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="A figure (.svg, .pdf, .png), a map that works offline (.html), or coordinates (.tsv).",
)
@layout_flags
@click.option(
    "--limit",
    type=_word_limit,
    default=2000,
    show_default=True,
    metavar="N|all",
    help="Map the first N words, or all of them.",
)
@click.option("--words", help="Map these words instead, separated by commas.")
@click.option(
    "--dims", type=click.IntRange(2, 3), default=2, show_default=True, help="The map's number of dimensions."
)
@click.option(
    "--metric",
    type=click.Choice(METRICS),
    default="cosine",
    show_default=True,
    help="The distance between vectors.",
)
@click.option(
    "--colour",
    metavar="NAME|FILE",
    help="Colour by frequency, cluster, a column of the vectors' metadata, a word list, or a table of words "
    "and values.",
)
@click.option(
    "--colour-column", help="The table's column to colour by. The default is the one after the words."
)
@click.option(
    "--axis",
    nargs=2,
    metavar="WORDS WORDS",
    help="Colour by the axis between two words, or between two lists of words separated by commas.",
)
def project(
    source: VectorsArgument,
    out: str,
    title: str | None,
    words: str | None,
    colour: str | None,
    colour_column: str | None,
    axis: tuple[str, str] | None,
    **layout: Any,
) -> None:
    """Project vectors to two or three dimensions. UMAP compiles for about half a minute on first use."""
    path = check_map_path(out)
    protect_inputs([path], [*source.files(), *filter(None, [colour])])
    values = colour if colour_column is None else _table_column(colour, colour_column)
    chosen, ends = _between_commas(words) if words else None, axis and list(map(_between_commas, axis))
    result = word_map.project(source.load(), words=chosen, colour=values, axis=ends, **layout)
    result.save(path, title)
    mapped = msg_n("{count:,} word", "{count:,} words", len(result.words))
    click.echo("\n".join([*result.notes, f"Wrote {mapped} to {out}"]), err=True)


def _between_commas(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


def _table_column(file: str | None, column: str) -> Any:
    if file is None:
        raise InputError("--colour-column needs a table. Name its file with --colour.")
    if column not in (table := word_colours.read_word_table(file)):
        raise unknown_choice(msg("column"), column, list(table))
    return table[column]


@click.command()
@reads_vectors
@click.argument("out")
def convert(source: VectorsArgument, out: str) -> None:
    """Write VECTORS to OUT, in the format that OUT's suffix names."""
    protect_inputs(output_paths(out), source.files())
    vectors = source.load()
    vectors.save(out)
    announce_saved(vectors, out)
