"""What the commands share: flags for settings and text, and the checks of output files."""

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from embedcore.errors import InputError
from embedcore.io.archives import folder_paths, is_folder
from embedcore.maps.projection import PROJECTIONS
from embedcore.messages import msg_n
from embedcore.resources.storage import PACKAGED_DATA, as_path
from embedcore.text.preparation import SPLITS
from embedcore.training.settings import Spec
from embedcore.vectors.loading import labels_read_with
from embedcore.vectors.vectors import Vectors

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def _together(flags: Sequence[Decorator]) -> Decorator:
    """One decorator for these flags, which the help lists in this order."""

    def add(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return add


def setting_flags(specs: Mapping[str, Spec]) -> Decorator:
    """A flag that is omitted arrives as None."""

    def flag(name: str, spec: Spec) -> Decorator:
        kind: dict[str, Any] = {"type": click.Choice(spec.choices) if spec.choices else spec.kind}
        if spec.kind is bool:
            kind = {"is_flag": True}
        return click.option(f"--{name.replace('_', '-')}", default=None, help=spec.about, **kind)

    return _together([flag(name, spec) for name, spec in specs.items()])


def _column_types(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("write it as COLUMN=TYPE, such as sent=day-first.")
    return dict(pair.rsplit("=", 1) for pair in given) or None


TEXT_FLAGS = [
    click.option("--column", help="The text column of a table. Detected if omitted."),
    click.option("--encoding", help="The text's character encoding. Detected if omitted."),
    click.option(
        "--lowercase/--keep-case", default=True, show_default=True, help="Whether to lower-case the text."
    ),
    click.option(
        "--split",
        type=click.Choice(list(SPLITS)),
        default="words",
        show_default=True,
        help="How the text is tokenised. Choose spaces for tokenised text, which is not cleaned.",
    ),
    click.option(
        "--stop-words",
        metavar="CODE|FILE",
        help="Remove stop words: a language's list (en, zh, de, es, fr), or a file of words.",
    ),
    click.option(
        "--dictionary",
        metavar="FILE",
        help="A user dictionary: terms to keep as one token, one on each line.",
    ),
    click.option(
        "--phrases/--no-phrases", default=False, help="Join collocations into one token, such as new_zealand."
    ),
    click.option("--metadata", metavar="FILE", help="A table with a row for each file, joined by file name."),
    click.option(
        "--types",
        metavar="COLUMN=TYPE",
        multiple=True,
        callback=_column_types,
        help="number, date, day-first, month-first, category or text. May be repeated.",
    ),
    click.option("--date-column", metavar="COLUMN", help="The column that gives year, quarter and month."),
]


text_flags = _together(TEXT_FLAGS)  # the options of `load_corpus`
# The options that a map of words and a map of documents share.
layout_flags = _together(
    [
        click.option("--title", help="The figure's title."),
        click.option(
            "--method",
            type=click.Choice(list(PROJECTIONS)),
            default="umap",
            show_default=True,
            help="The projection method.",
        ),
        click.option("--seed", default=0, show_default=True, help="The random seed."),
        click.option(
            "--neighbours",
            default=15,
            show_default=True,
            help="UMAP's number of neighbours, or t-SNE's perplexity.",
        ),
        click.option(
            "--min-dist", default=0.1, show_default=True, help="UMAP's minimum distance between points."
        ),
    ]
)


def vector_files(vectors: str | None, metadata: str | None = None) -> list[Path]:
    """What loading these vectors may read: a Projector tensor has its labels in a second file."""
    if not vectors:
        return []
    labels = metadata or labels_read_with(as_path(vectors))
    return [as_path(path) for path in (vectors, labels) if path]


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that is an input (by any path or link), in an input folder, or another output.

    The built-in data always counts as an input, since commands take it by name.
    """
    outputs = list(outputs)
    for first, second in itertools.combinations(outputs, 2):
        if _identity(first) == _identity(second):
            raise InputError(
                "The outputs {first} and {second} are the same file. Give each output its own file name.",
                first=first,
                second=second,
            )
    existing = {_identity(output): output for output in outputs if os.path.lexists(output)}
    if not existing:
        return
    for source in map(as_path, filter(None, [*inputs, PACKAGED_DATA])):
        for path in folder_paths(source) if is_folder(source) else [source]:
            if output := existing.get(_identity(path)):
                raise InputError(
                    "Writing {output} would replace the input {path}. Choose another name for the output.",
                    output=output,
                    path=path,
                )


def _identity(path: Path) -> object:
    """The same for every name of one file, whether or not the file exists yet."""
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino or os.path.realpath(path)  # some file systems number no files


def announce_saved(vectors: Vectors, out: str) -> None:
    words = msg_n("{count:,} word", "{count:,} words", len(vectors))
    dimensions = msg_n("{count:,} dimension", "{count:,} dimensions", vectors.dim)
    click.echo(f"Wrote {words} × {dimensions} to {out}", err=True)
