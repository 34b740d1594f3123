"""`embedcore align`, which imports torch only once its input is accepted."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from embedcore.cli.options import protect_inputs, setting_flags
from embedcore.tasks import alignment, builtin
from embedcore.tasks.settings import AlignSettings, settings_of
from embedcore.text.parallel import load_parallel
from embedcore.vectors.formats.saving import output_paths


def shared_flags(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--encoding", help="The file's encoding. Detected if omitted.")(command)
    return click.option("--json", "as_json", is_flag=True, help="Print JSON.")(command)


def print_results(results: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(results, indent=2))
        return
    for name, value in results.items():
        if not isinstance(value, list):
            shown = f"{value:.3f}" if isinstance(value, float) else "undefined" if value is None else value
            click.echo(f"{name.replace('_', ' '):22}{shown}")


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
    print_results(results, as_json)
