"""`embedcore contrast`"""

from typing import Any

import click

from embedcore.cli.options import protect_inputs, text_flags
from embedcore.datasets.catalogue import CATALOGUE, load_corpus
from embedcore.errors import InputError
from embedcore.resources import storage
from embedcore.text.corpus import Corpus, select_groups
from embedcore.text.groupings import grouping_by

SHOWN_WORDS = 20


def _split(corpus: Corpus, by: str, first: tuple[str, ...], second: tuple[str, ...]) -> list[Corpus]:
    grouping = grouping_by(by, corpus.originals, corpus.offsets)
    return [select_groups(corpus, grouping, groups) for groups in grouping.sides(first, second)]


@click.command()
@click.argument("a")
@click.argument("b", required=False)
@click.option("--out", metavar="FILE", help="Write the whole table as CSV.")
@click.option("--by", metavar="COLUMN", help="In place of B, split A by a column, year, folder or file.")
@click.option(
    "--first", multiple=True, metavar="VALUE", help="With --by: such as 1945-1970. May be repeated."
)
@click.option("--second", multiple=True, metavar="VALUE", help="With --by. All the others, if omitted.")
@click.option("--min-count", type=int, default=20, show_default=True, help="Uses of a word, on each side.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option(
    "--unit", default="auto", show_default=True, help="What is permuted: auto, document or a column."
)
@click.option("--blocks", is_flag=True, help="Take each side as one running text, and cut it into blocks.")
@text_flags
def contrast(
    a: str,
    b: str | None,
    out: str | None,
    by: str | None,
    first: tuple[str, ...],
    second: tuple[str, ...],
    min_count: int,
    seed: int,
    unit: str,
    blocks: bool,
    **reading: Any,
) -> None:
    """Rank the words whose use differs between corpora A and B, and test each against chance.

    Each is a catalogue name, a file or a folder.
    """
    from embedcore.semantic_change import detection  # it brings SciPy

    if (b is None) == (by is None):
        raise InputError("Give either a second corpus, or --by to split the first.")
    if by is None and (first or second):
        raise InputError("--first and --second choose among the values of --by, which was not given.")
    if out is not None:
        storage.check_writable(path := detection.csv_path(out))
        files = [source for source in (a, b) if source not in CATALOGUE]
        protect_inputs([path], [*files, reading["stop_words"], reading["dictionary"], reading["metadata"]])
    corpora = [load_corpus(source, **reading) for source in (a, b) if source is not None]
    sides = corpora if by is None else _split(corpora[0], by, first, second)
    result = detection.contrast(sides[0], sides[1], min_count, seed, blocks, unit=unit)
    table = result.table
    if out is not None:
        result.save(out)
    click.echo("\t".join(["word", *table.columns]))
    for word, shift, p, q, *counts in table.head(SHOWN_WORDS).itertuples():
        click.echo("\t".join([word, f"{shift:z.3f}", f"{p:.2g}", f"{q:.3f}", *map(str, counts)]))
    click.echo(f"{sides[0].name} against {sides[1].name}", err=True)
    click.echo(
        f"Words tested: {len(table):,}. With q < 0.05: {result.found:,}. "
        f"Too rare on one side: {len(result.untested):,}.",
        err=True,
    )
    for note in result.notes:
        if note != result.warning:
            click.echo(f"note: {note}", err=True)
    if out is not None:
        click.echo(f"Wrote the table to {out}", err=True)
