"""What a visitor waits for, in real Chromium: python -m benchmarks.browser [start] [step] [map]

`start` restarts the server for each page, with every cache empty and then full. See also first_minute.py.
"""

import statistics
import sys
import tempfile
import time

from playwright.sync_api import Browser, Page

import embedcore as ec
from benchmarks.measuring import print_table
from embedui.frame.navigation import PAGES
from tools import driving

# Milliseconds from the next `event` until `done` holds, and one more frame has been painted.
STOPWATCH = """([event, done]) => { window.elapsed = new Promise(resolve => addEventListener(event, () => {
  const started = performance.now(), finished = new Function(`return ${done}`);
  const check = () => requestAnimationFrame(finished() ? () => resolve(performance.now() - started) : check);
  check();
}, { once: true, capture: true })); }"""
SHIFTS = """() => { window.shifted = 0; new PerformanceObserver(list => list.getEntries().forEach(entry => {
  const inStage = ({ node }) => node?.parentElement
    ?.closest('.st-key-stage, .st-key-picture, .wv-banner, button');
  if (!entry.sources.every(inStage)) window.shifted += entry.value;
})).observe({ type: 'layout-shift' }); }"""
CONTROLS = ".st-key-page :is(input, button)"


def url_of(address: str, name: str) -> str:
    return f"{address}/{'' if name == 'home' else name}"


def start(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as cache:
        with driving.server(EMBEDCORE_CACHE=cache) as (address, _):
            page = driving.new_page(browser)
            for name in PAGES:
                page.goto(url_of(address, name))
                driving.settle(page)
        rows = []
        for name in PAGES:
            with tempfile.TemporaryDirectory() as empty:
                rows.append(
                    [name, first_visit(browser, name, empty, False), first_visit(browser, name, cache, True)]
                )
        print_table(["page", "first start: text and controls, s", "later start: complete, s"], rows)


def first_visit(browser: Browser, name: str, cache: str, complete: bool) -> str:
    with driving.server(EMBEDCORE_CACHE=cache) as (address, _):
        page, started = driving.new_page(browser), time.perf_counter()
        page.goto(url_of(address, name))
        page.locator(CONTROLS).first.wait_for()
        seconds = (driving.settle(page) if complete else time.perf_counter()) - started
        page.context.close()
    return f"{seconds:.1f}"


def timed(page: Page, event: str, done: str) -> None:
    page.evaluate(STOPWATCH, [event, done])


def step(browser: Browser, address: str) -> None:
    page, times, whole = driving.new_page(browser), [], []
    page.goto(f"{address}/skipgram")
    driving.settle(page)
    page.evaluate(SHIFTS)
    for press in range(1, 46):
        if press % 9 == 0:
            timed(
                page,
                "keydown",
                f"document.querySelector('.wv-banner').innerText.includes('update {press // 9 + 1}')",
            )
            page.evaluate("void (window.arrived = window.elapsed)")
        page.evaluate("window.picture = document.querySelector('.st-key-picture').innerHTML")
        timed(
            page,
            "keydown",
            f"document.querySelector('.st-key-stage').innerText.startsWith('{press % 9 + 1}.') && "
            "document.querySelector('.st-key-picture').innerHTML != window.picture",
        )
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("window.elapsed"))
        whole += [page.evaluate("window.arrived")] if press % 9 == 0 else []
        driving.settle(page)
    updates = times[8::9]  # each ninth press asks the server for the next update
    del times[8::9]
    print(f"Key press to the next update: median {statistics.median(updates):.0f} ms")
    print(f"And until its other stages have come: median {statistics.median(whole):.0f} ms")
    print(
        f"Key press to redrawn stage: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} "
        f"ms; layout shift outside the stage {page.evaluate('window.shifted'):.3f}"
    )


def clicks(page: Page, words: list[str]) -> float:
    times = []
    for word in words:
        page.evaluate("window.listed = document.querySelector('.wv-table').textContent")
        timed(
            page,
            "pointerup",
            "document.querySelector('.wv-table').textContent != window.listed && "
            "document.querySelector('.word-map').map.selection.neighbours.length",
        )
        page.mouse.click(*driving.point_of(page, word))
        times.append(page.evaluate("window.elapsed"))
        driving.settle(page)
    return statistics.median(times)


def maps(browser: Browser, address: str) -> None:
    page, words, times = (
        driving.new_page(browser),
        ["wine", "king", "music", "water", "dog", "money", "red"],
        [],
    )
    page.goto(f"{address}/map")
    driving.settle(page, 600)
    print(f"Click to neighbours, 2,000 words: median {clicks(page, words):.0f} ms")
    page.get_by_role("button", name="Settings").click()
    for seed in range(1, 6):
        page.evaluate("window.view = document.querySelector('.word-map').map.scene.view")
        page.get_by_role("spinbutton", name="Seed").fill(str(seed))
        timed(
            page,
            "keydown",
            "(s => s?.view != window.view && "
            "s?.title.startsWith('UMAP'))(document.querySelector('.word-map')?.map.scene)",
        )
        page.keyboard.press("Enter")
        times.append(page.evaluate("window.elapsed") / 1000)
        driving.settle(page)
    print(f"A new UMAP of 2,000 words, drawn: median {statistics.median(times):.1f} s")


def trust() -> None:
    import umap
    from sklearn.manifold import trustworthiness

    vectors = ec.train(ec.load_corpus("glosses"), threads=1)
    rows = vectors.unit_rows(range(2000))
    layouts = {
        "embedcore": lambda seed: ec.project(vectors, seed=seed).points,
        "umap-learn's defaults": lambda seed: umap.UMAP(
            random_state=seed, n_jobs=1, compatibility_layout=True
        ).fit_transform(rows),
    }
    for name, layout in layouts.items():
        scores = [trustworthiness(rows, layout(seed), n_neighbors=10, metric="cosine") for seed in range(5)]
        print(f"Trustworthiness, {name}: median {statistics.median(scores):.3f} over 5 seeds")


def main() -> None:
    parts = sys.argv[1:] or ["start", "step", "map"]
    with driving.chromium() as browser:
        if "start" in parts:
            start(browser)
        with driving.server() as (address, _):
            if {"map", "step"} & set(parts):  # let the server finish warming up
                page = driving.new_page(browser)
                page.goto(f"{address}/map?count=100")
                driving.settle(page, 600)
                page.context.close()
            if "step" in parts:
                step(browser, address)
            if "map" in parts:
                maps(browser, address)
    if "map" in parts:
        trust()


if __name__ == "__main__":
    main()
