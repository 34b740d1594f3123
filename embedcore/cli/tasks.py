"""`embedcore classify` and `embedcore align`. Each imports torch only once its input has been accepted."""

import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from embedcore.cli.console import progress_bar
from embedcore.cli.flags import setting_flags
from embedcore.cli.outputs import protect_inputs, vector_files
from embedcore.errors import InputError
from embedcore.tasks import datasets
from embedcore.tasks.baselines import majority_accuracy, tfidf_accuracy
from embedcore.tasks.parallel import split_pairs
from embedcore.tasks.settings import AlignSettings, ClassifierSettings
from embedcore.tasks.splits import read_sizes, split_in_order, split_task
from embedcore.tasks.task import Task
from embedcore.text.labelled import load_labelled
from embedcore.text.parallel import load_parallel
from embedcore.vectors.readers.loading import load_vectors
from embedcore.vectors.writers.saving import check_suffix


def shared_flags(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--encoding", help="The file's encoding. Detected if omitted.")(command)
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _print(results: dict[str, Any], notes: list[str], as_json: bool) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=1)
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    for name, value in results.items():
        if not isinstance(value, list):
            shown = f"{value:.3f}" if isinstance(value, float) else "undefined" if value is None else value
            click.echo(f"{name.replace('_', ' '):22}{shown}")


def _read_task(data: str, test: str | None, split: str | None, *reading: str | None) -> Task:
    if test and split:
        raise InputError("--test and --split both choose the test texts: give one of them.")
    sizes = None if split is None else read_sizes(split)
    if data in datasets.TASKS and not os.path.lexists(data):
        if test or sizes:
            flag = "--test" if test else "--split"
            raise InputError(f"{data} has test texts of its own. Use {flag} with a file as DATA.")
        return datasets.load_task(data)
    table, tested = load_labelled(data, *reading), load_labelled(test, *reading) if test else None
    if sizes:
        return split_in_order(Path(data).name, table.texts, table.labels, sizes)
    held_out = (tested.texts, tested.labels) if tested else None
    return split_task(Path(data).name, table.texts, table.labels, held_out)


@click.command(epilog=f"DATA may also be one of: {', '.join(datasets.TASKS)}.")
@click.argument("data")
@click.option("--init", metavar="VECTORS", help="Start from these vectors, not from random ones.")
@click.option("--test", metavar="FILE", help="Test on these texts, not on a part of DATA.")
@click.option(
    "--split", metavar="TRAIN/VALIDATION/TEST", help="Split DATA's rows in order, such as 1585/250/250."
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
    settings = ClassifierSettings(**_given(given))
    if out:
        protect_inputs(check_suffix(out), [data, test, *vector_files(init)])
    if init and given["dim"]:
        raise InputError("Starting vectors have their own dimensions: give --init or --dim, not both.")
    task = _read_task(data, test, split, text_column, label_column, encoding)
    start, notes = load_vectors(init) if init else None, list(task.notes)
    if start and datasets.has_seen_test_texts(start, task):
        notes.append(f"{init} was trained on text that holds the test texts, which may flatter the accuracy.")
    if start and datasets.has_learned_labels(start, task):
        notes.append(f"{init} was trained on the labels of {task.name}, which may flatter the accuracy.")
    from embedcore.tasks.classify import train_classifier
    from embedcore.tasks.starting import coverage

    with progress_bar("classifier") as report:
        trained = train_classifier(task, settings, start, report)
    if out:
        trained.vectors.save(out)
    results = {
        "test_accuracy": trained.test_accuracy,
        "validation_accuracy": trained.validation_accuracy,
        "majority_accuracy": majority_accuracy(task),
        "tfidf_accuracy": tfidf_accuracy(task),
        **({"init_coverage": coverage(start, task)} if start else {}),
        "train_examples": len(task.train),
        "validation_examples": len(task.validation),
        "test_examples": len(task.test),
        "best_epoch": trained.best_epoch,
        "seconds": trained.vectors.origin.seconds,
        "classes": task.classes,
        "confusion": trained.confusion.tolist(),
    }
    _print(results, notes, as_json)


@click.command(epilog=f"PAIRS may also be one of: {', '.join(datasets.PAIRS)}.")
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
    settings = AlignSettings(**_given(given))
    protect_inputs([*check_suffix(out_source), *check_suffix(out_target)], [pairs, second])
    if pairs in datasets.PAIRS and second is None and not os.path.lexists(pairs):
        parallel = datasets.load_pairs(pairs)
    else:
        table = load_parallel(pairs, second, source_column, target_column, encoding)
        parallel = split_pairs(Path(pairs).name, table.source, table.target)
    from embedcore.tasks.align import train_bilingual

    with progress_bar("bilingual") as report:
        trained = train_bilingual(parallel, settings, report)
    trained.source.save(out_source)
    trained.target.save(out_target)
    results = {
        "retrieval_accuracy": trained.retrieval,
        "train_pairs": len(parallel.train),
        "held_out_pairs": len(parallel.test),
        "source_words": len(trained.source),
        "target_words": len(trained.target),
        "loss": trained.curve[-1].loss,
        "mean_norm": trained.curve[-1].norm,
        "seconds": trained.source.origin.seconds,
    }
    _print(results, parallel.notes, as_json)
