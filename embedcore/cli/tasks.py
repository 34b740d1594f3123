"""`embedcore classify` and `embedcore align`. Each imports torch only once its input has been accepted."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from embedcore.cli.options import protect_inputs, setting_flags, vector_files
from embedcore.errors import InputError
from embedcore.tasks import alignment, builtin, classification
from embedcore.tasks.settings import AlignSettings, ClassifierSettings, settings_of
from embedcore.tasks.splits import read_sizes
from embedcore.text.labelled import load_labelled
from embedcore.text.parallel import load_parallel
from embedcore.vectors.formats.saving import output_paths

CLASSIFIER_FACTS = (
    "test_accuracy",
    "validation_accuracy",
    "majority_accuracy",
    "tfidf_accuracy",
    "init_coverage",
    "train_examples",
    "validation_examples",
    "test_examples",
    "best_epoch",
)


def shared_flags(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--encoding", help="The file's encoding. Detected if omitted.")(command)
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)


def _print(results: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    for name, value in results.items():
        if not isinstance(value, list):
            shown = f"{value:.3f}" if isinstance(value, float) else "undefined" if value is None else value
            click.echo(f"{name.replace('_', ' '):22}{shown}")


def _examples(data: str, test: str | None, split: str | None, *reading: str | None) -> dict[str, Any]:
    """As the arguments of `embedcore.classify`."""
    if test and split:
        raise InputError("--test and --split both choose the test texts: give one of them.")
    sizes = None if split is None else read_sizes(split)
    if data in builtin.TASKS and not os.path.lexists(data):
        if test or sizes:
            flag = "--test" if test else "--split"
            raise InputError(f"{data} has test texts of its own. Use {flag} with a file as DATA.")
        return {"texts": data}
    table, tested = load_labelled(data, *reading), load_labelled(test, *reading) if test else None
    given = {"texts": table.texts, "labels": table.labels, "name": Path(data).name}
    return given | {"test": tested, "split": sizes}


@click.command(epilog=f"DATA may also be one of: {', '.join(builtin.TASKS)}.")
@click.argument("data")
@click.option("--init", metavar="VECTORS", help="Start from these vectors, not from random ones.")
@click.option("--test", metavar="FILE", help="Test on these texts, not on a part of DATA.")
@click.option(
    "--split",
    metavar="TRAIN/VALIDATION/TEST",
    help="Percentages drawn at random, such as 80/10/10, or DATA's rows in order, such as 1585/250/250.",
)
@click.option("--out", metavar="FILE", help="Write the learned word vectors.")
@click.option("--text-column", help="Guessed if there is no column named text.")
@click.option("--label-column", help="Guessed if there is no column named label.")
@setting_flags(ClassifierSettings.specs())
@shared_flags
def classify(
    data: str,
    init: str | None,
    test: str | None,
    split: str | None,
    out: str | None,
    text_column: str | None,
    label_column: str | None,
    encoding: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Train a bag-of-vectors classifier on labelled texts.

    DATA is a table with the columns text and label, a fastText file, or a folder or archive with one folder
    for each class.
    """
    settings_of(ClassifierSettings, given)  # refused before any file is read
    if out:
        protect_inputs(output_paths(out), [data, test, *vector_files(init)])
    if init and given["dim"]:
        raise InputError("Starting vectors have their own dimensions: give --init or --dim, not both.")
    examples = _examples(data, test, split, text_column, label_column, encoding)
    trained = classification.classify(**examples, init=init, **given)
    if out:
        trained.vectors.save(out)
    names = [name for name in CLASSIFIER_FACTS if init or name != "init_coverage"]
    results = {name: getattr(trained, name) for name in names} | {
        "seconds": trained.vectors.origin.seconds,
        "classes": trained.classes,
        "confusion": trained.confusion.tolist(),
    }
    _print(results, as_json)


@click.command(epilog=f"PAIRS may also be one of: {', '.join(builtin.PAIRS)}.")
@click.argument("pairs")
@click.argument("second", required=False)
@click.option(
    "--out-source", required=True, metavar="FILE", help="Where to write the first language's vectors."
)
@click.option("--out-target", required=True, metavar="FILE", help="Where to write the second language's.")
@click.option("--source-column", help="Guessed if omitted.")
@click.option("--target-column", help="Guessed if omitted.")
@setting_flags(AlignSettings.specs())
@shared_flags
def align(
    pairs: str,
    second: str | None,
    out_source: str,
    out_target: str,
    source_column: str | None,
    target_column: str | None,
    encoding: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Train two languages' vectors in one space from sentences and their translations.

    PAIRS is a table, lines of "a ||| b", or an archive of two files. With SECOND, each file holds one
    language, line for line.
    """
    settings_of(AlignSettings, given)  # refused before any file is read
    protect_inputs([*output_paths(out_source), *output_paths(out_target)], [pairs, second])
    if pairs in builtin.PAIRS and second is None and not os.path.lexists(pairs):
        trained = alignment.align(pairs, **given)
    else:
        table = load_parallel(pairs, second, source_column, target_column, encoding)
        trained = alignment.align(table.source, table.target, name=Path(pairs).name, **given)
    trained.source.save(out_source)
    trained.target.save(out_target)
    results = {
        "retrieval_accuracy": trained.retrieval_accuracy,
        "train_pairs": trained.train_pairs,
        "held_out_pairs": trained.held_out_pairs,
        "source_words": len(trained.source),
        "target_words": len(trained.target),
        "loss": trained.loss,
        "mean_norm": trained.mean_norm,
        "seconds": trained.source.origin.seconds,
    }
    _print(results, as_json)
