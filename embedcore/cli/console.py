"""What the commands share: progress on standard error."""

import contextlib
from collections.abc import Iterator

import click
from tqdm import tqdm

from embedcore.messages import msg_n
from embedcore.training.loop import Progress, Report
from embedcore.vectors.vectors import Vectors


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Report]:
    """A bar on a terminal. In a pipe there is none, so that a refusal stays the only line."""
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    with tqdm(total=1, desc=label, bar_format=layout, leave=False, disable=None) as bar:

        def report(progress: Progress) -> None:
            speed = f"{progress.tokens_per_second:,.0f} tokens/s on {progress.device}"
            bar.set_postfix_str(f"loss {progress.loss:.3f}, {speed}", refresh=False)
            bar.update(progress.fraction - bar.n)

        yield report


def announce_saved(vectors: Vectors, out: str) -> None:
    words = msg_n("{count:,} word", "{count:,} words", len(vectors))
    dimensions = msg_n("{count:,} dimension", "{count:,} dimensions", vectors.dim)
    click.echo(f"Wrote {words} × {dimensions} to {out}", err=True)
