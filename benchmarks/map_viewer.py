"""The Map page with 20,000 words and with all 400,000, in Chromium:

    python -m benchmarks.map_viewer [pca|umap] [VECTORS]

Without a file, the words and their 50-dimensional vectors are random. PCA is the default, as it leaves the
viewer the same work as UMAP does and is ready sooner. Each figure is a median.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

import embedcore as ec
from benchmarks.browser import timed
from benchmarks.measuring import print_table
from tools import driving

MAP = "document.querySelector('.word-map').map"
RECORD_FRAMES = """() => { window.frameTimes = []; const times = window.frameTimes;
  const note = (time) => times === window.frameTimes && times.push(time) && requestAnimationFrame(note);
  requestAnimationFrame(note); }"""
REDRAW = """(async () => { const started = performance.now();
  for (let i = 0; i < 30; i++) { map.camera.drag(i % 2 ? 2 : -2, 0); map.redraw(); await new Promise(requestAnimationFrame); }
  return (performance.now() - started) / 30; })()"""  # noqa: E501
FETCHED = """performance.getEntriesByType('resource').filter(({ name }) => name.includes('/media/'))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0) / 1e6"""


def random_vectors(count: int) -> ec.Vectors:
    rng = np.random.default_rng(0)
    syllables = np.array([first + second for first in "bcdfghklmnprstvz" for second in "aeiou"])
    words = list(dict.fromkeys(map("".join, syllables[rng.integers(80, size=(2 * count, 4))].tolist())))
    topics = rng.normal(size=(300, 50)).astype(np.float32)[rng.integers(300, size=count)]
    return ec.Vectors(words[:count], topics + 0.6 * rng.standard_normal((count, 50), np.float32))


def dragging(page: Page) -> str:
    """The time between frames while the mouse drags the map there and back."""
    x, y = driving.map_middle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate(RECORD_FRAMES)
    for across in (200, 0):
        page.mouse.move(x + across, y, steps=50)
    gaps = np.diff(page.evaluate("(times => (window.frameTimes = null, times))(window.frameTimes)"))
    page.mouse.up()
    return f"{np.median(gaps):.0f} ({np.quantile(gaps, 0.95):.0f})"


def clicking(page: Page) -> str:
    times = []
    for place in range(12, 19):
        label = driving.map_state(page, f"map.labels.at(-1 - {place} % map.labels.length)")
        box = page.locator(".word-map canvas").bounding_box()
        assert box
        page.evaluate("window.listed = document.querySelector('.wv-table').textContent")
        is_listed = "document.querySelector('.wv-table').textContent != window.listed"
        timed(page, "pointerup", f"{is_listed} && {MAP}.selection.neighbours.length")
        page.mouse.click(box["x"] + label["left"] + 2, box["y"] + label["top"] + 5)
        times.append(page.evaluate("window.elapsed"))
        driving.settle(page)
    return f"{statistics.median(times):.0f}"


def searching(page: Page, words: list[str]) -> tuple[str, str]:
    """From the box's focus until every word can be found; then from each key to its results, drawn."""
    box, times = page.get_by_placeholder("Search the map"), []
    timed(page, "focusin", f"!{MAP}.search.pending && {MAP}.names.remote.index")
    box.focus()
    loaded = page.evaluate("window.elapsed")
    for word in words:
        box.fill("")
        for letter in word[:4]:
            driving.map_state(page, "null")
            timed(page, "input", f"document.querySelector('.map-count') && !{MAP}.pending")
            page.keyboard.insert_text(letter)
            times.append(page.evaluate("window.elapsed"))
    box.fill("")
    return f"{loaded:.0f}", f"{statistics.median(times):.0f} ({max(times):.0f})"


def measure(page: Page, address: str, words: list[str]) -> dict[str, str]:
    started = time.perf_counter()
    page.goto(address)
    page.wait_for_function("document.querySelector('.word-map')?.map.drawn", timeout=600_000)
    first, complete = time.perf_counter() - started, driving.settle(page, 900) - started
    found = {
        "Words": f"{driving.map_state(page, 'map.count'):,}",
        "First picture; complete, s": f"{first:.1f}; {complete:.1f}",
        "Files fetched by then, MB": f"{page.evaluate(FETCHED):.1f}",
        "Between frames of a drag (95th percentile), ms": dragging(page),
        "A frame drawn afresh, as in zooming, ms": f"{driving.map_state(page, REDRAW):.0f}",
        "A click to its neighbours, ms": clicking(page),
    }
    found["Fetching the search index, once, ms"], found["A key to its results (slowest), ms"] = searching(
        page, words
    )
    return found


def main() -> None:
    method = sys.argv[1] if len(sys.argv) > 1 else "pca"
    vectors = ec.load_vectors(sys.argv[2]) if len(sys.argv) > 2 else random_vectors(400_000)
    with tempfile.TemporaryDirectory() as folder, driving.chromium() as browser:
        vectors.save(path := Path(folder) / "vectors.safetensors")
        with driving.server() as (address, _):
            page = driving.new_page(browser)
            page.goto(f"{address}/map?count=100")  # let the server finish warming up
            driving.settle(page, 600)
            link = f"{address}/map?vectors={driving.upload_vectors(page, address, path)}&method={method}"
            words = vectors.words[:: len(vectors) // 5]
            small, large = (measure(page, f"{link}&{part}", words) for part in ("count=20000", "scope=all"))
    rows = [[name, small[name], large[name]] for name in small]
    print_table(rows[0], rows[1:])


if __name__ == "__main__":
    main()
