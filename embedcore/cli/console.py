"""What the commands say on standard error."""

import click

from embedcore.messages import msg_n
from embedcore.vectors.vectors import Vectors


def announce_saved(vectors: Vectors, out: str) -> None:
    words = msg_n("{count:,} word", "{count:,} words", len(vectors))
    dimensions = msg_n("{count:,} dimension", "{count:,} dimensions", vectors.dim)
    click.echo(f"Wrote {words} × {dimensions} to {out}", err=True)
