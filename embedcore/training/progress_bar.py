"""A bar in a terminal or a notebook. In a pipe there is none, so that a refusal stays the only line."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

from embedcore.arguments import FLAG
from embedcore.training.loop import Progress, Report

LAYOUT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


@contextlib.contextmanager
def _bar(label: str, progress: bool | None) -> Iterator[Any]:
    """`progress` turns it on or off, wherever the output goes."""
    FLAG.require(progress=progress)
    if progress is None:
        progress = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
    if not progress:
        yield None
        return
    from tqdm import tqdm  # its text bar, as the notebook one needs ipywidgets

    stream = sys.stdout if _in_notebook() else sys.stderr  # a notebook shows standard error in red
    with tqdm(total=1, desc=label, bar_format=LAYOUT, leave=False, file=stream) as bar:
        yield bar


@contextlib.contextmanager
def plain_progress(label: str, progress: bool | None = None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that takes the share done and a note."""
    with _bar(label, progress) as bar:

        def report(fraction: float, note: str) -> None:
            if bar is not None:
                bar.set_postfix_str(note, refresh=False)
                bar.update(fraction - bar.n)

        yield report


@contextlib.contextmanager
def progress_bar(label: str, progress: bool | None = None) -> Iterator[Report | None]:
    with _bar(label, progress) as bar:

        def report(now: Progress) -> None:
            speed = f"{now.tokens_per_second:,.0f} tokens/s on {now.device}"  # not translated
            bar.set_postfix_str(f"loss {now.loss:.3f}, {speed}", refresh=False)  # not translated
            bar.update(now.fraction - bar.n)

        yield None if bar is None else report
