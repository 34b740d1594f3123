"""`embedcore app`"""

import os
import runpy
import sys
from pathlib import Path

import click

from embedcore.resources.limits import MB, PROFILES, profile
from embedcore.resources.machine import is_loopback

ADDRESS = "STREAMLIT_SERVER_ADDRESS"


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--hosted", is_flag=True, help="Let other machines open the app, with limits for each visitor.")
@click.option("--server.address", "address", envvar=ADDRESS, hidden=True)
@click.argument("streamlit_flags", nargs=-1, type=click.UNPROCESSED)
def app(streamlit_flags: tuple[str, ...], hosted: bool, address: str | None) -> None:
    """Start the web app, by default for this machine only. Other flags are passed to Streamlit."""
    os.environ.update(_environment(hosted, address))
    if profile() == "hosted":
        click.echo("The profile is hosted: there is no login, and workspaces are kept in memory only.")
    root = Path(__file__).parents[2]
    installed = root / "embedui" / "site" / "app.py"
    sys.argv = [
        "streamlit",
        "run",
        str(installed if installed.exists() else root / "app.py"),
        *streamlit_flags,
    ]
    runpy.run_module("streamlit", run_name="__main__")


def _environment(hosted: bool, address: str | None) -> dict[str, str]:
    """Streamlit's options go in as variables, so that the user's own flags and variables override them."""
    chosen, defaults = {ADDRESS: address} if address else {}, {}
    is_open = bool(address) and not is_loopback(address or "")
    if hosted or (is_open and "EMBEDCORE_PROFILE" not in os.environ):
        chosen["EMBEDCORE_PROFILE"] = "hosted"
        defaults["STREAMLIT_SERVER_MAX_UPLOAD_SIZE"] = str(PROFILES["hosted"].visitor_bytes // MB)
    elif profile() == "local" and not is_open:
        # Browsers keep the workspace's key by host name, so the app must open on "localhost".
        defaults[ADDRESS] = "localhost"
        hosts = ["localhost", "*.localhost", "127.0.0.1", "::1", address or ""]
        defaults["STREAMLIT_SERVER_ALLOWED_HOSTS"] = " ".join(hosts).strip()
    return {name: os.environ.get(name, value) for name, value in defaults.items()} | chosen
