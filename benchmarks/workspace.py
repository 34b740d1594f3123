"""What a workspace of 20 runs adds to opening a page, in real Chromium: python -m benchmarks.workspace"""

import itertools
import os
import statistics
import tempfile
import time

from playwright.sync_api import Page

import embedcore as ec
from benchmarks.measuring import print_table
from embedcore.workspace.lookup import new_key, workspace_of
from embedui.session import session_workspace
from embedui.session.session_workspace import SessionWorkspace
from tools import driving

RUNS = 20
REPEATS = 7
PATHS = [
    "explore?view=neighbours&vectors=animals:svd",
    "train?corpus=animals&run=animals:svd",
    "compare?corpus=animals",
    "files?view=text",
    "files?view=shelf",
]


def filled_workspace() -> str:
    """Its key. Each run has the size of the default one."""
    key, glosses = new_key(), ec.load_corpus("glosses")
    session = SessionWorkspace(workspace_of(key))
    corpus, vectors = session.add_corpus(glosses), ec.train(glosses, epochs=1)
    for seed in range(RUNS):
        session.workspace.add(f"{corpus}:skipgram:epochs=1,seed={seed}", "run", vectors, f"Run {seed}")
    print(f"{RUNS} runs and their corpus take {session.workspace.size / 1e6:,.0f} MB.")
    return key


def seconds_to_open(page: Page, address: str) -> float:
    started = time.perf_counter()
    page.goto(address)
    return driving.settle(page) - started


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        os.environ["EMBEDCORE_DATA"] = data
        key = filled_workspace()
        with driving.server(EMBEDCORE_DATA=data) as (address, _), driving.chromium() as browser:
            empty, full = driving.new_page(browser), driving.new_page(browser)
            full.context.add_cookies([{"name": session_workspace.COOKIE_NAME, "value": key, "url": address}])
            seconds_to_open(empty, f"{address}/map?count=100")  # let the server finish warming up
            rows = []
            for path in PATHS:
                turns = itertools.islice(itertools.cycle((empty, full)), 2 * REPEATS)
                times = [seconds_to_open(page, f"{address}/{path}") for page in turns]
                without, held = statistics.median(times[::2]), statistics.median(times[1::2])
                rows.append([path, f"{without:.2f} s", f"{held:.2f} s", f"{held - without:+.2f} s"])
            assert full.get_by_text("Run 19").count(), "the browser did not find its workspace"
    print_table(["Page", "Empty", f"{RUNS} runs", "Added"], rows)


if __name__ == "__main__":
    main()
