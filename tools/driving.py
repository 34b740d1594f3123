"""Starting the app and driving it in Chromium, for the browser tests, the benchmarks and the screenshots."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, Literal
from urllib.parse import parse_qs, urlsplit

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = [
    "--disable-gpu-compositing",  # without a graphics card, that would be emulated
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
SETTLED = """() => document.querySelector('h1')
  && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'
  && !document.querySelector('[data-testid=stProgress], [data-testid=stSkeleton]')
  && !document.querySelector('[data-testid=stBidiComponentRegular]:not([data-started])')"""


@contextlib.contextmanager
def server(
    command: Sequence[str | Path] = STREAMLIT,
    folder: Path = ROOT,
    log: IO[bytes] | None = None,
    port: int = 0,
    **environment: str,
) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Yields the address and the process of the app, by default on a free loopback port."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    data = tempfile.TemporaryDirectory()  # never the user's own workspaces
    variables = os.environ | {"EMBEDCORE_DATA": data.name} | environment
    process = subprocess.Popen(
        [*command, *flags], cwd=folder, env=variables, stdout=subprocess.DEVNULL, stderr=log
    )
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                break
            assert process.poll() is None, "the server stopped"
            time.sleep(0.1)
        yield address, process
    finally:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children():  # the map worker may be mid-compilation
                child.kill()
        process.kill()
        process.wait()
        data.cleanup()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


def new_page(
    browser: Browser, width: int = 1366, height: int = 768, scheme: Literal["light", "dark"] = "light"
) -> Page:
    page = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme).new_page()
    page.set_default_timeout(60_000)
    return page


def settle(page: Page, seconds: int = 300) -> float:
    """Wait until the page has run and no progress bar is left, and it stays so. Returns when that began."""
    while True:
        page.wait_for_function(SETTLED, timeout=seconds * 1000)
        since = time.perf_counter()
        page.wait_for_timeout(350)
        if page.evaluate(SETTLED):
            return since


def map_state(page: Page, expression: str) -> Any:
    """Evaluate `expression` on the page's map viewer, which it calls `map`, once that is at rest."""
    page.wait_for_function("document.querySelector('.word-map')?.map.isAtRest()")
    return page.evaluate(
        f"() => {{ const map = document.querySelector('.word-map').map; return {expression}; }}"
    )


def point_of(page: Page, word: str) -> tuple[float, float]:
    """Where a word of the map is on screen."""
    box, place = (
        page.locator(".word-map canvas").bounding_box(),
        map_state(page, f"map.names.first.indexOf({json.dumps(word)})"),
    )
    x, y = map_state(page, f"[...map.pixels.slice({2 * place}, {2 * place + 2})]")
    assert box
    return box["x"] + x, box["y"] + y


def map_middle(page: Page) -> tuple[float, float]:
    box = page.locator(".word-map canvas").bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def upload_vectors(page: Page, address: str, path: Path) -> str:
    """Add a file of vectors to the page's workspace. Returns their id."""
    page.goto(f"{address}/files?view=vectors")
    page.locator("input[type=file]").first.set_input_files(path, timeout=300_000)
    page.get_by_role("button", name="Use these vectors").click(timeout=300_000)
    page.get_by_test_id("stMain").get_by_role("button", name="Rename or download").wait_for(timeout=300_000)
    link = page.get_by_test_id("stMain").get_by_role("link", name="Explore").first.get_attribute("href")
    return parse_qs(urlsplit(link or "").query)["vectors"][0]
