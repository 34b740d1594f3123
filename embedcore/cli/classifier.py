"""`embedcore classify` and `embedcore predict`."""

import codecs
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from embedcore.cli.options import protect_inputs, setting_flags, vector_files
from embedcore.cli.tasks import print_results, shared_flags
from embedcore.errors import InputError
from embedcore.resources.storage import as_path, atomic_write, check_writable
from embedcore.tasks import builtin, classification
from embedcore.tasks.classifier.labelling import columns_csv, frame_csv, labelled_rows, read_rows
from embedcore.tasks.classifier.labels import classifier_path
from embedcore.tasks.settings import MODELS, ClassifierSettings, model_and_settings
from embedcore.tasks.splits import read_sizes
from embedcore.text.labelled import Labelled, load_labelled
from embedcore.vectors.formats.saving import output_paths

if TYPE_CHECKING:
    import pandas as pd

FACTS = (
    "test_accuracy",
    "validation_accuracy",
    "majority_accuracy",
    "tfidf_accuracy",
    "baseline",
    "init_coverage",
    "train_examples",
    "validation_examples",
    "test_examples",
    "best_epoch",
    "seconds",
    "classes",
)
DELIMITERS = {".csv": ",", ".tsv": "\t"}


def _table_path(path: str) -> Path:
    if (target := as_path(path)).suffix.lower() not in DELIMITERS:
        raise InputError(f"A table is written as .csv or .tsv, and {target.name!r} is neither.")
    check_writable(target)
    return target


def _write(path: str, content: bytes) -> None:
    with atomic_write(_table_path(path)) as temporary:
        temporary.write_bytes(content)


def _delimiter(path: str) -> str:
    return DELIMITERS[as_path(path).suffix.lower()]


def _write_texts(path: str, table: "pd.DataFrame", source: Labelled | None) -> None:
    """The reader skips incomplete rows, so a text's line says where it is in the file."""
    if source and source.lines:
        table = table.set_axis([source.lines[i] for i in table.index]).rename_axis("line")
    _write(path, frame_csv(table, _delimiter(path)))


@click.command(epilog=f"DATA may also be one of: {', '.join(builtin.TASKS)}.")
@click.argument("data")
@click.option("--save", metavar="FILE", help="Write the classifier, as .safetensors, for embedcore predict.")
@click.option(
    "--model",
    type=click.Choice(MODELS),
    help="A linear SVM on words and bigrams, or a bag of vectors. By default ngrams, unless --init or a "
    "setting of the bag's is given.",
)
@click.option("--test", metavar="FILE", help="Test on these texts, not on a part of DATA.")
@click.option(
    "--split",
    metavar="TRAIN/VALIDATION/TEST",
    help="Percentages drawn at random, such as 80/10/10, or DATA's rows in order, such as 1585/250/250.",
)
@click.option(
    "--suspects", metavar="FILE", help="Write DATA's texts as CSV, the likeliest wrong label first."
)
@click.option(
    "--predictions", metavar="FILE", help="Write the test texts as CSV, with their predicted class."
)
@click.option("--text-column", help="Guessed if there is no column named text.")
@click.option("--label-column", help="Guessed if there is no column named label.")
@click.option("--init", metavar="VECTORS", help="Start from these vectors, not from random ones.")
@click.option("--out", metavar="FILE", help="Write the word vectors that a bag of vectors learns.")
@setting_flags(ClassifierSettings.specs())
@shared_flags
def classify(
    data: str,
    save: str | None,
    model: str | None,
    test: str | None,
    split: str | None,
    suspects: str | None,
    predictions: str | None,
    text_column: str | None,
    label_column: str | None,
    init: str | None,
    out: str | None,
    encoding: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Train a classifier on labelled texts, and test it beside a TF-IDF baseline.

    DATA is a table with the columns text and label, a fastText file, or a folder or archive with one folder
    for each class.
    """
    if init and given["dim"]:
        raise InputError("Starting vectors have their own dimensions: give --init or --dim, not both.")
    if given["freeze"] and not init:
        raise InputError("Only pretrained vectors can be frozen: give --init, or leave out --freeze.")
    model = model_and_settings(model, bool(init), given)[0]  # refused before any file is read
    outputs = [_table_path(path) for path in (suspects, predictions) if path]
    outputs += [*(output_paths(out) if out else []), *([classifier_path(save)] if save else [])]
    protect_inputs(outputs, [data, test, *vector_files(init)])
    if test and split:
        raise InputError("--test and --split both choose the test texts: give one of them.")
    sizes, table, tested = None if split is None else read_sizes(split), None, None
    examples: dict[str, Any] = {"texts": data}
    if data not in builtin.TASKS or os.path.lexists(data):
        table = load_labelled(data, text_column, label_column, encoding)
        tested = load_labelled(test, text_column, label_column, encoding) if test else None
        examples = {"texts": table.texts, "labels": table.labels, "name": Path(data).name}
    elif test or sizes:
        flag = "--test" if test else "--split"
        raise InputError(f"{data} has test texts of its own. Use {flag} with a file as DATA.")
    trained = classification.classify(**examples, test=tested, split=sizes, init=init, model=model, **given)
    if save:
        trained.save(save)
    if out:
        trained.vectors.save(out)
    if predictions:
        _write_texts(predictions, trained.predictions, tested or table)
    if suspects:
        _write_texts(suspects, trained.suspects(), table)
    results = {"model": model} | {
        name: getattr(trained, name) for name in FACTS if init or name != "init_coverage"
    }
    gap, report = trained.difference, trained.report
    if as_json:
        rows = json.loads(report.reset_index().to_json(orient="records", double_precision=15))
        more = {"confusion": trained.confusion.tolist(), "difference": gap._asdict(), "report": rows}
        print_results(results | more, as_json)
        return
    difference = f"{gap.value:+z.3f} (95% interval {gap.low:+z.3f} to {gap.high:+z.3f})"
    print_results(results | {"minus the baseline": difference}, as_json)
    click.echo(f"\n{report.reset_index().to_string(index=False, float_format='{:z.3f}'.format, na_rep='-')}")


@click.command()
@click.argument("classifier")
@click.argument("data")
@click.option("--out", metavar="FILE", help="Write a .csv or .tsv file. By default CSV is printed.")
@click.option("--text-column", "--column", help="The text column of a table. Guessed if omitted.")
@click.option("--probabilities", is_flag=True, help="Add a column for every class's probability.")
@shared_flags
def predict(
    classifier: str,
    data: str,
    out: str | None,
    text_column: str | None,
    probabilities: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Label texts with a classifier that embedcore classify --save wrote.

    DATA is a table, a .txt file with a text on each line, or a folder or archive of documents. Each row
    keeps its cells, and gains the columns predicted and probability.
    """
    protect_inputs([_table_path(out)] if out else [], [classifier, data])
    from embedcore.tasks.classifier.estimator import load_classifier  # scikit-learn is slow to import

    loaded = load_classifier(classifier)
    columns = labelled_rows(loaded, rows := read_rows(data, text_column, encoding), probabilities)
    if out:
        _write(out, columns_csv(columns, _delimiter(out)))
        click.echo(
            f"Wrote {len(rows.cells):,} {'row' if len(rows.cells) == 1 else 'rows'} to {out}", err=True
        )
    if as_json:
        records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        click.echo(json.dumps(records, indent=2))
    elif not out:
        click.echo(columns_csv(columns).removeprefix(codecs.BOM_UTF8), nl=False)
