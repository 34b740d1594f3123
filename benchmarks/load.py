"""A class on one small server, under the hosted profile.

python -m benchmarks.load [tour] [same] [different] [visits]
"""

import asyncio
import contextlib
import random
import sys
import tempfile
import time
import urllib.parse
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import print_table
from benchmarks.visitor import Record, Visitor
from embedui.frame.navigation import PAGES
from embedui.walkthrough.stops import load_stops
from tools import driving

CLASS, VISITS = 30, 300
WORDS = ["ship", "coffee", "violin", "river", "doctor", "storm", "bread", "gold"]
Scenario = Callable[[str, Record], Awaitable[None]]


@contextlib.asynccontextmanager
async def visiting(address: str, record: Record) -> AsyncIterator[Visitor]:
    visitor = await Visitor.arrive(address, record)
    async with visitor.socket:
        yield visitor


async def tour(address: str, record: Record) -> None:
    """Every page, then every stop of the walkthrough with its answer."""
    stops = [(stop.page, stop.state | {"stop": i, "revealed": i}) for i, stop in enumerate(load_stops(), 1)]
    async with visiting(address, record) as visitor:
        for page, query in [*((name, {}) for name in PAGES), *stops]:
            await visitor.open(page, urllib.parse.urlencode(query))
            await visitor.wait()


async def student(address: str, record: Record, number: int, seed: int) -> None:
    """Arrives within ten seconds of the others, and acts every one to four seconds."""
    rng = random.Random(number)

    async def after_a_moment(action: Awaitable[None]) -> None:
        await asyncio.sleep(rng.uniform(1, 4))
        await action

    await asyncio.sleep(rng.uniform(0, 10))
    async with visiting(address, record) as visitor:
        await visitor.open("train", f"seed={seed}")
        await after_a_moment(visitor.click("Train"))
        run = visitor.query
        await after_a_moment(visitor.open("skipgram"))
        for _ in range(9):
            await after_a_moment(visitor.click("Next"))
        await after_a_moment(visitor.open("explore", "view=neighbours"))
        for word in rng.sample(WORDS, 5):
            await after_a_moment(visitor.type("Word", word))
        await visitor.open("train", run)
        await visitor.wait()
        await after_a_moment(visitor.open("explore", f"vectors=glosses:skipgram:seed={seed}"))
        await visitor.wait()


def lesson(first_seed: int, different: bool) -> Scenario:
    async def scenario(address: str, record: Record) -> None:
        await asyncio.gather(*(student(address, record, i, first_seed + i * different) for i in range(CLASS)))

    return scenario


async def visits(address: str, record: Record) -> None:
    """A third of the visits. Each opens three pages and leaves."""
    for number in range(VISITS // 3):
        async with visiting(address, record) as visitor:
            for page, query in (
                ("home", f"word={WORDS[number % 8]}"),
                ("skipgram", f"seed={number}&stage=9"),
                ("compare", ""),
            ):
                await visitor.open(page, query)
                await visitor.wait()


def resident_mb(server: psutil.Process) -> float:
    return sum(process.memory_info().rss for process in (server, *server.children(recursive=True))) / 1e6


async def measure(
    name: str, scenario: Scenario, address: str, server: psutil.Process, log: Path
) -> list[object]:
    record, peak, started, before = Record(), 0.0, time.perf_counter(), log.read_text().count("Training run")
    work = asyncio.ensure_future(scenario(address, record))
    while not work.done():
        peak = max(peak, resident_mb(server))
        await asyncio.sleep(0.2)
    await work
    for error in record.errors[:5]:
        print(error, file=sys.stderr)
    trained, (median, slow) = (
        log.read_text().count("Training run") - before,
        np.percentile(record.seconds, [50, 95]),
    )
    times = [f"{median:.2f}", f"{slow:.2f}", f"{time.perf_counter() - started:.0f}"]
    return [
        name,
        len(record.seconds),
        len(record.errors),
        trained,
        *times,
        f"{peak:.0f}",
        f"{resident_mb(server):.0f}",
    ]


def main() -> None:
    fresh = random.randrange(100, 10**6)  # seeds that no earlier benchmark left in the disk cache
    scenarios: dict[str, list[Scenario]] = {
        "tour": [tour],
        "same": [lesson(fresh, False)],
        "different": [lesson(fresh + 1, True)],
        "visits": [visits] * 3,
    }
    with (
        tempfile.NamedTemporaryFile() as log,
        driving.server(log=log, EMBEDCORE_PROFILE="hosted") as (address, process),
    ):
        server = psutil.Process(process.pid)
        rows = (
            asyncio.run(measure(name, scenario, address, server, Path(log.name)))
            for name in sys.argv[1:] or scenarios
            for scenario in scenarios[name]
        )
        print_table(
            [
                "scenario",
                "reruns",
                "errors",
                "runs trained",
                "median, s",
                "95%, s",
                "took, s",
                "peak MB",
                "MB after",
            ],
            rows,
        )


if __name__ == "__main__":
    main()
