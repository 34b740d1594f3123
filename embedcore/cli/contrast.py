"""`embedcore contrast` and `embedcore trend`"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from embedcore.cli.options import Command, protect_inputs, text_flags
from embedcore.datasets.catalogue import CATALOGUE, load_corpus
from embedcore.errors import InputError
from embedcore.resources import storage
from embedcore.text.corpus import Corpus, select_groups
from embedcore.text.groupings import grouping_by
from embedcore.text.word_lists import listed_words, split_entries

if TYPE_CHECKING:
    import pandas as pd

    from embedcore.maps.paper_result import PaperResult

SHOWN_WORDS = 20
WORDS = "WORDS|FILE"
FORMATS = {"p": ".2g", "q": ".3f"}


def _shared_flags(command: Command) -> Command:
    out = "Write the table as .csv, .tex or .docx, or the figure as .svg, .pdf or .png. May be repeated."
    for flag in (
        click.option("--methods", is_flag=True, help="Also print the methods paragraph."),
        click.option("--blocks", is_flag=True, help="Take the text as running text, and cut it into blocks."),
        click.option(
            "--unit",
            default="auto",
            show_default=True,
            help="The independent unit: auto, document or a column.",
        ),
        click.option("--seed", type=int, default=0, show_default=True),
        click.option("--out", metavar="FILE", multiple=True, help=out),
    ):
        command = flag(command)
    return text_flags(command)


def _words(given: str | None) -> tuple[str, ...] | None:
    """Words with commas between them, or a word list's file."""
    if given is None:
        return None
    is_one = storage.as_path(given).is_file() or len(entries := split_entries(given)) == 1
    return listed_words("words", given if is_one else entries)


def _check_outputs(out: Iterable[str], sources: Iterable[str | None], reading: Mapping[str, Any]) -> None:
    from embedcore.maps.paper_result import result_path

    for path in (paths := list(map(result_path, out))):
        storage.check_writable(path)
    lists = (reading.get(name) for name in ("stop_words", "dictionary", "metadata"))
    protect_inputs(paths, [*(source for source in sources if source not in CATALOGUE), *lists])


def _echo_table(table: "pd.DataFrame", style: str = "z.3f") -> None:
    def written(name: str, cell: object) -> str:
        if not isinstance(cell, float):
            return str(cell)
        return "" if math.isnan(cell) else format(cell, FORMATS.get(name, style))

    click.echo("\t".join(table.columns))
    for row in table.itertuples(index=False):
        click.echo("\t".join(map(written, table.columns, row)))


def _finish(result: "PaperResult", notes: Iterable[str], out: Sequence[str], methods: bool) -> None:
    for note in notes:
        click.echo(f"note: {note}", err=True)
    if methods:
        click.echo("\n\n".join(["", result.methods, *result.references]), err=True)
    for path in out:
        result.save(path)
        click.echo(f"Wrote {path}", err=True)


def _split(corpus: Corpus, by: str, first: tuple[str, ...], second: tuple[str, ...]) -> list[Corpus]:
    grouping = grouping_by(by, corpus.originals, corpus.offsets)
    return [select_groups(corpus, grouping, groups) for groups in grouping.sides(first, second)]


@click.command()
@click.argument("a")
@click.argument("b", required=False)
@click.option("--by", metavar="COLUMN", help="In place of B, split A by a column, year, folder or file.")
@click.option(
    "--first", multiple=True, metavar="VALUE", help="With --by: such as 1945-1970. May be repeated."
)
@click.option("--second", multiple=True, metavar="VALUE", help="With --by. All the others, if omitted.")
@click.option("--min-count", type=int, default=20, show_default=True, help="A word's count on each side.")
@click.option(
    "--strata",
    multiple=True,
    metavar="COLUMN[:BINS]",
    help="Control for it, as in year:decade. May be repeated.",
)
@click.option("--words", metavar=WORDS, help="Test only these: words between commas, or a word list.")
@click.option("--towards", metavar=WORDS, help="With --words: say which side lies nearer to these words.")
@click.option("--encoder", metavar="NAME|FOLDER", help="Describe each use by this pretrained encoder.")
@click.option("--max-uses", type=int, default=50, show_default=True, help="That the encoder reads, a side.")
@click.option("--join", multiple=True, metavar="PHRASE", help="Two words as one token. May be repeated.")
@_shared_flags
def contrast(
    a: str,
    b: str | None,
    by: str | None,
    first: tuple[str, ...],
    second: tuple[str, ...],
    words: str | None,
    towards: str | None,
    out: tuple[str, ...],
    methods: bool,
    **reading: Any,
) -> None:
    """Rank the words whose contexts differ between corpora A and B, with a permutation test of each.

    Each is a catalogue name, a file or a folder.
    """
    from embedcore.semantic_change import detection, limitations  # they bring SciPy

    if (b is None) == (by is None):
        raise InputError("Give either a second corpus, or --by to split the first.")
    if by is None and (first or second):
        raise InputError("--first and --second choose among the values of --by, which was not given.")
    if towards is not None and words is None:
        raise InputError("--towards measures the words of --words, which was not given.")
    names = ("min_count", "seed", "blocks", "unit", "strata", "encoder", "max_uses", "join")
    options = {name: reading.pop(name) for name in names}
    options["words"] = _words(words)
    target = _words(towards)
    _check_outputs(out, [a, b, words, towards], reading)
    corpora = [load_corpus(source, **reading) for source in (a, b) if source is not None]
    sides = corpora if by is None else _split(corpora[0], by, first, second)
    result = detection.contrast(sides[0], sides[1], **options)
    _echo_table(result.table.iloc[: SHOWN_WORDS if words is None else None].reset_index())
    click.echo(f"{sides[0].name} against {sides[1].name}", err=True)
    click.echo(
        f"Words tested: {len(result.tested):,}. With q < 0.05: {result.found:,}. "
        f"Not tested: {len(result.untested):,}.",
        err=True,
    )
    notes = [note for note in result.notes if note != result.warning]
    if result.confounder:
        notes.append(f"Control for that with --strata {result.confounder.strata}")
    for word in result.details.index[: SHOWN_WORDS * (words is not None)]:
        if phrase := result.explain(word).phrase:
            notes.append(f'{phrase.note} Join it with --join "{phrase.phrase}"')
    if target:
        import pandas as pd

        found = [vars(result.direction(word, target)) for word in result.details.index]
        click.echo()
        _echo_table(
            pd.DataFrame(found, result.details.index).drop(columns="missing", errors="ignore").reset_index()
        )
        notes += filter(None, [limitations.about_missing_words(own["missing"]) for own in found[:1]])
    _finish(result, notes, out, methods)


@click.command()
@click.argument("corpus")
@click.argument("word")
@click.option(
    "--towards", metavar=WORDS, required=True, help="The target: words between commas, or a word list."
)
@click.option("--away", metavar=WORDS, help="The other end, to measure along an axis.")
@click.option(
    "--by", metavar="COLUMN", default="year", show_default=True, help="Where the periods come from."
)
@click.option(
    "--periods", default="", help="A count; month, quarter, year or decade; or boundaries between commas."
)
@click.option("--group", metavar="COLUMN", help="Give each of its values a line.")
@_shared_flags
def trend(
    corpus: str,
    word: str,
    towards: str,
    away: str | None,
    periods: str,
    out: tuple[str, ...],
    methods: bool,
    **reading: Any,
) -> None:
    """Follow WORD's closeness to other words over periods of CORPUS, with intervals and slopes.

    CORPUS is a catalogue name, a file or a folder.
    """
    from embedcore.semantic_change import limitations, trends
    from embedcore.text.periods import parse_cuts

    options = {name: reading.pop(name) for name in ("by", "group", "unit", "seed", "blocks")}
    options |= {"towards": _words(towards), "away": _words(away), "periods": parse_cuts(periods)}
    _check_outputs(out, [corpus, towards, away], reading)
    result = trends.trend(load_corpus(corpus, **reading), word, **options)
    _echo_table(result.table)
    for table in (result.slopes, result.slope_tests):
        if len(table):
            click.echo()
            _echo_table(table, "z.2g")
    warned = limitations.about_missing_words(result.missing)
    _finish(result, [note for note in result.notes if note != warned], out, methods)
