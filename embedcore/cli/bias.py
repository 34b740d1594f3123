"""`embedcore weat`, `debias`, `remaining-bias` and `bias-sources`"""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from embedcore.bias.catalogue import DIRECTIONS, TESTS, Pair
from embedcore.cli.options import (
    Command,
    announce_saved,
    protect_inputs,
    setting_flags,
    text_flags,
    vector_files,
)
from embedcore.cli.vectors import VectorsArgument, reads_vectors
from embedcore.datasets.catalogue import CATALOGUE, load_corpus
from embedcore.errors import InputError
from embedcore.io.paper_tables import PaperColumn
from embedcore.maps.paper_result import result_path
from embedcore.methods.registry import METHODS, SPECS, make_plan
from embedcore.resources import storage
from embedcore.text.word_lists import read_word_list, split_entries
from embedcore.vectors.formats.saving import output_paths
from embedcore.vectors.loading import load_vectors

if TYPE_CHECKING:
    from embedcore.bias.results import BiasResult

SHOWN_ROWS = 100
WORDS = "WORDS|FILE"
LIST_FLAGS = {"x": "target", "y": "target", "a": "attribute", "b": "attribute"}


def _is_file(given: str) -> bool:
    """Anything else is words between commas. A mistyped file's name is not taken for a word."""
    return "," not in given and (storage.as_path(given).is_file() or given.lower().endswith((".txt", ".csv")))


def _words(given: str | None) -> list[str]:
    if given and _is_file(given):
        return list(read_word_list(given).words)
    entries = split_entries(given or "")
    return entries[0].split() if len(entries) == 1 else entries


def _pairs(given: str | None) -> list[Pair]:
    from embedcore.bias.debiasing import load_pairs, read_pairs

    return load_pairs(given) if given and _is_file(given) else read_pairs(_words(given))


def _files(*given: str | None) -> list[str]:
    return [name for name in given if name and _is_file(name)]


def _with_flags(*flags: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda inner, flag: flag(inner), reversed(flags), command)


test_flags = _with_flags(
    click.option(
        "--test",
        type=click.Choice(list(TESTS)),
        metavar="NAME",
        help=f"A ready-made test: {', '.join(TESTS)}.",
    ),
    *(
        click.option(
            f"-{name}",
            f"--{name}",
            metavar=WORDS,
            help=f"The {kind} words {name.upper()}, between commas or in a file.",
        )
        for name, kind in LIST_FLAGS.items()
    ),
)
direction_flags = _with_flags(
    click.option(
        "--pairs",
        required=True,
        metavar="PAIRS|FILE|NAME",
        help=f"Definitional pairs, such as she:he,woman:man; or ready-made lists: {', '.join(DIRECTIONS)}.",
    ),
    click.option(
        "--keep", metavar=WORDS, help="Words that have the trait by definition, and are not neutralised."
    ),
)
output_flags = _with_flags(
    click.option(
        "--out",
        multiple=True,
        metavar="FILE",
        help="Write the table (.csv, .tex, .docx) or the figure (.svg, .pdf, .png). May be repeated.",
    ),
    click.option("--methods", is_flag=True, help="Print the methods paragraph and its references."),
)


def _lists(options: dict[str, Any]) -> tuple[list[list[str]], list[str]]:
    """Takes the test's flags out of `options`. Gives the four lists, and the files that they came from."""
    test, given = options.pop("test"), [options.pop(name) for name in LIST_FLAGS]
    if not test and not all(given):
        raise InputError("Give --test, or all four lists: -x, -y, -a and -b.")
    return [_words(own) if own else TESTS[test].lists[i] for i, own in enumerate(given)], _files(*given)


def _check_outputs(out: Iterable[str], inputs: Iterable[str | Path | None]) -> None:
    paths = list(map(result_path, out))
    for path in paths:
        storage.check_writable(path)
    protect_inputs(paths, inputs)


def _report(result: "BiasResult", out: Iterable[str], methods: bool, notes: Iterable[str] = ()) -> None:
    """The table's first rows go to standard output, and the sentences to standard error."""
    columns = result.columns
    if methods:
        click.echo("\n\n".join([result.methods, *result.references]))
    else:
        cells = (
            PaperColumn(name, c.cells[:SHOWN_ROWS], c.number_format).written() for name, c in columns.items()
        )
        click.echo("\n".join(map("\t".join, zip(*cells, strict=True))))
    click.echo(result.summary, err=True)
    if not methods and (rows := len(next(iter(columns.values())).cells)) > SHOWN_ROWS:
        notes = [
            *notes,
            f"These are the first {SHOWN_ROWS} of {rows:,} rows. --out FILE.csv writes them all.",
        ]
    for note in notes:
        click.echo(f"note: {note}", err=True)
    for path in out:
        result.save(path)
        click.echo(f"Wrote {path}", err=True)


@click.command()
@click.argument("vectors", nargs=-1, required=True)
@test_flags
@click.option("--first", type=click.IntRange(1), metavar="N", help="Read only the first N words.")
@click.option(
    "--common/--no-common", default=True, help="Test several files on the words that all have (default)."
)
@click.option("--permutations", type=int, help="Random splits in each permutation test. 20,000 if omitted.")
@click.option("--seed", type=int, default=0, show_default=True)
@output_flags
def weat(
    vectors: tuple[str, ...],
    first: int | None,
    common: bool,
    permutations: int | None,
    seed: int,
    out: tuple[str, ...],
    methods: bool,
    **options: Any,
) -> None:
    """Measure bias with the Word Embedding Association Test. Several files of VECTORS go side by side."""
    from embedcore.bias import association, comparison

    (x, y, a, b), files = _lists(options)
    _check_outputs(out, [*files, *(path for name in vectors for path in vector_files(name))])
    models = {name: load_vectors(name, None, first) for name in vectors}
    if len(models) > 1:
        compared = comparison.compare_weat(models, (x, y), (a, b), common, permutations, seed)
        _report(compared, out, methods, compared.notes)
        return
    result = association.association_test(
        models[vectors[0]], [x, y, a, b], *association.checked_draws(permutations, seed)
    )
    _report(result, out, methods, [result.sets.coverage, *result.sets.notes, *result.robustness])


@click.command()
@reads_vectors
@direction_flags
@click.option("--equalise", metavar="PAIRS|FILE", help="Pairs to equalise, such as king:queen,uncle:aunt.")
@click.option(
    "--neutral", metavar=WORDS, help="Words over which to report the direct bias, such as occupations."
)
@click.option(
    "--out", required=True, metavar="FILE", help="The debiased vectors. The suffix sets the format."
)
@click.option("--methods", is_flag=True, help="Print the methods paragraph and its references.")
def debias(
    source: VectorsArgument,
    pairs: str,
    keep: str | None,
    equalise: str | None,
    neutral: str | None,
    out: str,
    methods: bool,
) -> None:
    """Remove a bias direction from VECTORS by hard debiasing. Other traces of the bias may remain."""
    from embedcore.bias import debiasing
    from embedcore.methods.citations import references_in

    protect_inputs(output_paths(out), [*source.files(), *_files(pairs, keep, equalise, neutral)])
    definitional = pairs if pairs in DIRECTIONS else _pairs(pairs)
    lists, before = (_words(keep), _pairs(equalise)), source.load()
    after = debiasing.debias(before, definitional, *lists)
    occupations = DIRECTIONS[pairs].neutral if pairs in DIRECTIONS else []
    words = _words(neutral) or [word for word in occupations if word in before]
    if words:
        g = debiasing.find_direction(before, debiasing.asked_pairs(definitional)[0]).g
        was, now = (debiasing.mean_projection(vectors, g, words) for vectors in (before, after))
        click.echo(
            f"Direct bias: {was:.3f} before, {now:.3f} after. See remaining-bias for what remains.", err=True
        )
    after.save(out)
    announce_saved(after, out)
    if methods:
        paragraph = debiasing.about_debiased(after.origin)
        click.echo("\n\n".join([paragraph, *references_in(paragraph)]))


@click.command()
@click.argument("before")
@click.argument("after")
@direction_flags
@click.option(
    "--words", type=int, default=500, show_default=True, help="Words from each end of the direction."
)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option(
    "--rank-by",
    type=click.Choice(["pair", "direction"]),
    default="pair",
    show_default=True,
    help="Choose the words by the most frequent pair, as the paper does, or by the direction.",
)
@output_flags
def remaining_bias(
    before: str,
    after: str,
    pairs: str,
    keep: str | None,
    words: int,
    rank_by: str,
    seed: int,
    out: tuple[str, ...],
    methods: bool,
) -> None:
    """Test whether the most biased words of the vectors BEFORE debiasing still cluster in those AFTER."""
    from embedcore.bias import remainder

    _check_outputs(out, [*vector_files(before), *vector_files(after), *_files(pairs, keep)])
    lists = pairs if pairs in DIRECTIONS else _pairs(pairs), _words(keep)
    result = remainder.remaining_bias(load_vectors(before), load_vectors(after), *lists, words, seed, rank_by)
    _report(result, out, methods, [result.about_neighbours, result.about_baseline])


training_flags = _with_flags(
    click.argument("corpus", nargs=-1, required=True),
    test_flags,
    output_flags,
    text_flags,
    click.option("--method", type=click.Choice(list(METHODS)), default="skipgram", show_default=True),
    setting_flags(SPECS),
)


def _corpus_and_lists(
    corpus: tuple[str, ...], out: tuple[str, ...], options: dict[str, Any]
) -> tuple[Any, ...]:
    """Gives the corpus, targets and attributes, and leaves only the training settings in `options`."""
    lists, files = _lists(options)
    reading = {name: options.pop(name) for name in list(options) if name not in SPECS}
    read = [name for name in corpus if len(corpus) > 1 or name not in CATALOGUE]
    _check_outputs(out, [*read, *files, reading["stop_words"], reading["dictionary"], reading["metadata"]])
    return load_corpus(corpus[0] if len(corpus) == 1 else list(corpus), **reading), lists[:2], lists[2:]


@click.command()
@click.option("--rounds", type=int, default=5, show_default=True, help="How many seeds to train with.")
@training_flags
def weat_seeds(
    corpus: tuple[str, ...], rounds: int, method: str, out: tuple[str, ...], methods: bool, **options: Any
) -> None:
    """Train on CORPUS with several seeds, and run one association test on each result."""
    from embedcore.bias import retraining

    text, targets, attributes = _corpus_and_lists(corpus, out, options)
    result = retraining.weat_seeds(text, targets, attributes, rounds, method, **options)
    _report(result, out, methods, result.notes)


@click.command()
@click.option(
    "--unit",
    type=click.Choice(["auto", "document", "sentence"]),
    default="auto",
    help="What is ranked. auto ranks documents, or sentences if there is one document.",
)
@click.option(
    "--towards",
    type=click.Choice(["auto", "A", "B"]),
    default="auto",
    help="Rank first what draws X towards A, or towards B. auto follows the effect's sign.",
)
@click.option("--check", is_flag=True, help="Train without the top documents, and without as many at random.")
@click.option("--top", type=int, help="With --check: how many documents to leave out.")
@click.option(
    "--rounds", type=int, default=3, show_default=True, help="With --check: trainings for each condition."
)
@training_flags
def bias_sources(
    corpus: tuple[str, ...],
    unit: str,
    towards: str,
    check: bool,
    top: int | None,
    rounds: int,
    method: str,
    out: tuple[str, ...],
    methods: bool,
    **options: Any,
) -> None:
    """Rank the documents of CORPUS by their part in an association.

    Of the training settings, the ranking uses --window and --min-count, and --check uses all.
    """
    from embedcore.bias import retraining, sources

    if top is not None and not check:
        raise InputError("--top belongs to --check, which was not given.")
    text, targets, attributes = _corpus_and_lists(corpus, out, options)
    if check:
        _report(
            retraining.check_sources(
                text, targets, attributes, top, rounds, unit, towards, method, **options
            ),
            out,
            methods,
        )
        return
    settings = retraining.tracing_settings(make_plan(text, method, options))
    _report(sources.checked_sources(text, targets + attributes, unit, towards, *settings), out, methods)


COMMANDS = (weat, weat_seeds, debias, remaining_bias, bias_sources)
