"""Starting the app and driving it in Chromium. The benchmarks and the screenshot script use this too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
SETTLED = """() => document.querySelector('h1')
  && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'
  && !document.querySelector('[data-testid=stProgress], [data-testid=stSkeleton]')"""


@contextlib.contextmanager
def server(command=(sys.executable, "-m", "streamlit", "run", "app.py"), folder=ROOT, **environment):
    """Yields (address, process) of the app on a free loopback port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    process = subprocess.Popen(
        [*command, *flags], cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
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
        process.kill()
        process.wait()


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


def new_page(browser, width=1366, height=768, scheme="light"):
    page = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme).new_page()
    page.set_default_timeout(60_000)
    return page


def settle(page, seconds=300):
    """Wait until the page has run, no progress bar is left, and it stays so."""
    while True:
        page.wait_for_function(SETTLED, timeout=seconds * 1000)
        page.wait_for_timeout(350)
        if page.evaluate(SETTLED):
            return


def map_state(page, expression):
    """Evaluate `expression` on the page's map viewer, which it calls `map`."""
    return page.evaluate(
        f"() => {{ const map = document.querySelector('.word-map').map; return {expression}; }}"
    )


def point_of(page, word):
    """Where a word of the map is on screen."""
    box = page.locator(".word-map canvas").bounding_box()
    x, y = page.evaluate(
        """word => { const map = document.querySelector('.word-map').map, i = map.scene.words.indexOf(word);
                     return [...map.pixels.slice(2 * i, 2 * i + 2)]; }""",
        word,
    )
    return box["x"] + x, box["y"] + y
