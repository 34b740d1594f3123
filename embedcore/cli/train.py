"""`embedcore train`"""

from typing import Any

import click

from embedcore.cli.console import announce_saved
from embedcore.cli.flags import setting_flags, text_flags
from embedcore.cli.outputs import protect_inputs, vector_files
from embedcore.methods import train as training
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.catalogue import CATALOGUE, load_corpus
from embedcore.vectors.readers.loading import load_vectors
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
@text_flags
@click.option("--init", metavar="VECTORS", help="Go on from these vectors.")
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
    init: str | None,
    **settings: Any,
) -> None:
    """Build vectors from CORPUS: a catalogue name such as glosses, or files, or a folder.

    Omitted settings adapt to the corpus.
    """
    is_built_in = len(corpus) == 1 and corpus[0] in CATALOGUE
    lists = filter(None, (stop_words, dictionary))
    protect_inputs(check_suffix(out), [*([] if is_built_in else corpus), *lists, *vector_files(init)])
    source = corpus[0] if len(corpus) == 1 else list(corpus)
    text = load_corpus(source, column, encoding, lowercase, split, stop_words, dictionary, phrases)
    vectors = training.train(text, method, init=load_vectors(init) if init else None, **settings)
    vectors.save(out)
    origin = vectors.origin
    kind = METHODS[method].settings
    idle = METHODS[method].idle_settings(kind(**{name: origin.settings[name] for name in kind.specs()}))
    used = " ".join(f"{name}={value}" for name, value in origin.settings.items() if name not in idle)
    click.echo(
        f"{method} on {text.token_count:,} tokens, {origin.seconds:.1f} s on {origin.device}: {used}",
        err=True,
    )
    announce_saved(vectors, out)
