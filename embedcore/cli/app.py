"""`embedcore app`"""

import runpy
import sys
from pathlib import Path

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("streamlit_flags", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_flags: tuple[str, ...]) -> None:
    """Start the web app. Flags such as --server.port go to Streamlit."""
    root = Path(__file__).parents[2]
    installed = root / "embedui" / "site" / "app.py"
    sys.argv = [
        "streamlit",
        "run",
        str(installed if installed.exists() else root / "app.py"),
        *streamlit_flags,
    ]
    runpy.run_module("streamlit", run_name="__main__")
