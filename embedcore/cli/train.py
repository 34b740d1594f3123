"""`embedcore train`"""

from typing import Any

import click

from embedcore.cli.console import announce_saved, progress_bar
from embedcore.cli.flags import setting_flags
from embedcore.cli.outputs import protect_inputs
from embedcore.methods.plan import Plan
from embedcore.methods.registry import METHODS, SPECS
from embedcore.methods.train import carry_out
from embedcore.text.catalogue import CATALOGUE, load_corpus
from embedcore.vectors.writers.saving import check_suffix


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--method", type=click.Choice(list(METHODS)), default="skipgram", show_default=True)
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="The suffix picks the format: .vec, .bin, .tsv, .csv or .safetensors.",
)
@click.option("--column", help="The text column of a table. Guessed if omitted.")
@click.option("--encoding", help="The text's encoding. Detected if omitted.")
@click.option("--lowercase/--keep-case", default=True, show_default=True)
@setting_flags(SPECS)
def train(
    corpus: tuple[str, ...],
    method: str,
    out: str,
    column: str | None,
    encoding: str | None,
    lowercase: bool,
    **settings: Any,
) -> None:
    """Build vectors from CORPUS: a catalogue name such as glosses, or files, or a folder.

    Omitted settings adapt to the corpus.
    """
    is_built_in = len(corpus) == 1 and corpus[0] in CATALOGUE
    protect_inputs(check_suffix(out), [] if is_built_in else corpus)
    text = load_corpus(corpus[0] if len(corpus) == 1 else list(corpus), column, encoding, lowercase)
    plan = Plan.of(text, method, settings)
    with progress_bar(method) as report:
        vectors = carry_out(plan, report)
    vectors.save(out)
    used = " ".join(f"{name}={value}" for name, value in plan.used_settings.items())
    origin = vectors.origin
    click.echo(
        f"{method} on {text.token_count:,} tokens, {origin.seconds:.1f} s on {origin.device}: {used}",
        err=True,
    )
    announce_saved(vectors, out)
