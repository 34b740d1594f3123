"""A class on one small server, under the hosted profile.

python -m benchmarks.load [tour] [same] [different] [saving] [visits] [largest] [costs] [--students N]

The scenarios run in the order given, on one server. Put `tour` first, or a class meets a cold one.
"""

import argparse
import asyncio
import contextlib
import random
import sys
import tempfile
import time
import urllib.parse
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import print_table
from benchmarks.visitor import Record, Visitor
from embedui.frame.escaping import plain
from embedui.frame.navigation import PAGES
from embedui.walkthrough.steps import load_steps
from embedui.widgets.exports import FORMATS
from tools import driving

CLASS, STEP, VISITS = 100, 20, 300
MOST_SECONDS, MOST_MB = 1.0, 1500  # a class holds with no errors, 95% of reruns this quick, and this memory
BACK_TO_RUN, ON_OWN_RUN = "Train: back to the run", "Explore: open on the run"
HEADINGS = [
    "scenario",
    "reruns",
    "errors",
    "runs trained",
    "median, s",
    "95%, s",
    "took, s",
    "server's CPU, s",
]
HEADINGS += ["peak MB", "MB after", "holds"]
WORDS = ["ship", "coffee", "violin", "river", "doctor", "storm", "bread", "gold"]
Scenario = Callable[[str, Record], Awaitable[None]]


@contextlib.asynccontextmanager
async def visiting(address: str, record: Record) -> AsyncIterator[Visitor]:
    visitor = await Visitor.arrive(address, record)
    async with visitor.socket:
        yield visitor


async def tour(address: str, record: Record) -> None:
    """Every page, then every step of the walkthrough with its answer."""
    steps = [(step.page, step.state | {"stop": i, "revealed": i}) for i, step in enumerate(load_steps(), 1)]
    async with visiting(address, record) as visitor:
        for page, query in [*((name, {}) for name in PAGES), *steps]:
            await visitor.open(page, urllib.parse.urlencode(query))
            await visitor.wait()


def actions(visitor: Visitor, seed: int, rng: random.Random) -> Iterator[tuple[str, Awaitable[None]]]:
    """What a student does, each with its name. Stages turn in the browser, so they ask for whole updates."""
    yield "Train: open", visitor.open("train", f"seed={seed}")
    yield "Train: start a run", visitor.click("Train")
    run = visitor.query
    yield "Skip-gram: open", visitor.open("skipgram")
    for _ in range(9):
        yield "Skip-gram: the next update", visitor.click(plain("+1"))
    yield "Explore: open", visitor.open("explore", "view=neighbours")
    for word in rng.sample(WORDS, 5):
        yield "Explore: a word", visitor.type("Word", word)
    yield BACK_TO_RUN, visitor.open("train", run)
    yield ON_OWN_RUN, visitor.open("explore", f"vectors=glosses:skipgram:seed={seed}")


async def student(address: str, record: Record, number: int, seed: int) -> None:
    """Arrives within ten seconds of the others, and acts every one to four seconds."""
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, 10))
    async with visiting(address, record) as visitor:
        for place, (name, action) in enumerate(actions(visitor, seed, rng)):
            if place and name != BACK_TO_RUN:
                await asyncio.sleep(rng.uniform(1, 4))
            await action
            if name in (BACK_TO_RUN, ON_OWN_RUN):
                await visitor.wait()


def lesson(students: int, different: bool = False) -> Scenario:
    first_seed = random.randrange(100, 10**9)  # so that no earlier benchmark left its run in the disk cache

    async def scenario(address: str, record: Record) -> None:
        await asyncio.gather(
            *(student(address, record, i, first_seed + i * different) for i in range(students))
        )

    return scenario


def saving(students: int) -> Scenario:
    """Each downloads the default run's vectors, and looks up words until all have their files."""

    async def scenario(address: str, record: Record) -> None:
        waiting = set(range(students))

        async def saver(number: int) -> None:
            rng = random.Random(number)
            await asyncio.sleep(rng.uniform(0, 20))
            async with visiting(address, record) as visitor:
                await visitor.open("train")
                await visitor.wait()
                await visitor.unfold("Download")
                await visitor.download(rng.choice(list(FORMATS.values())).label)
                waiting.remove(number)
                await visitor.open("explore", "view=neighbours")
                while waiting:
                    await asyncio.sleep(rng.uniform(2, 8))
                    await visitor.type("Word", rng.choice(WORDS))

        await asyncio.gather(*map(saver, range(students)))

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


def cpu_seconds(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


@dataclass(frozen=True)
class Result:
    name: str
    record: Record
    trained: int
    seconds: float
    cpu_seconds: float
    peak_mb: float
    mb_after: float

    @property
    def holds(self) -> bool:
        is_quick = np.percentile(self.record.seconds, 95) <= MOST_SECONDS
        return bool(is_quick) and not self.record.errors and self.peak_mb <= MOST_MB

    def row(self) -> list[object]:
        counts = [len(self.record.seconds), len(self.record.errors), self.trained]
        times = [f"{value:.2f}" for value in np.percentile(self.record.seconds, [50, 95])]
        totals = [f"{value:.0f}" for value in (self.seconds, self.cpu_seconds, self.peak_mb, self.mb_after)]
        return [self.name, *counts, *times, *totals, "yes" if self.holds else "no"]


async def measure(name: str, scenario: Scenario, address: str, server: psutil.Process, log: Path) -> Result:
    record, peak = Record(), 0.0
    started, cpu, trained = time.perf_counter(), cpu_seconds(server), log.read_text().count("Training run")
    work = asyncio.ensure_future(scenario(address, record))
    while not work.done():
        peak = max(peak, resident_mb(server))
        await asyncio.sleep(0.2)
    await work
    for error in record.errors[:5]:
        print(error, file=sys.stderr)
    trained = log.read_text().count("Training run") - trained
    seconds, cpu = time.perf_counter() - started, cpu_seconds(server) - cpu
    return Result(name, record, trained, seconds, cpu, peak, resident_mb(server))


def largest(run: Callable[[str, Scenario], Result], students: int) -> Iterator[Result]:
    """Ever larger classes until one fails, or ever smaller ones until one holds."""
    held: dict[int, bool] = {}
    while students > 0 and students not in held:
        yield (result := run(f"{students} students, one run", lesson(students)))
        held[students] = result.holds
        students += STEP if result.holds else -STEP
    most = max((size for size, holds in held.items() if holds), default="none")
    print(f"\nThe largest class that holds, in steps of {STEP}: {most}")


async def costs(address: str, server: psutil.Process, students: int) -> dict[str, float]:
    """The server's CPU milliseconds for each action, with one student at a time and no job running."""
    spent: dict[str, list[float]] = defaultdict(list)
    for number in range(students + 1):
        async with visiting(address, Record()) as visitor:
            for name, action in actions(visitor, 1, random.Random(number)):
                before = cpu_seconds(server)
                await action
                await visitor.wait()
                spent[name] += [cpu_seconds(server) - before] * bool(number)  # the first waits for the runs
    return {name: 1000 * float(np.mean(values)) for name, values in spent.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=["tour", "same", "different", "visits"])
    parser.add_argument("--students", type=int, default=CLASS)
    given = parser.parse_args()
    size = given.students
    with (
        tempfile.NamedTemporaryFile() as log,
        driving.server(log=log, EMBEDCORE_PROFILE="hosted") as (address, process),
    ):
        server = psutil.Process(process.pid)

        def run(name: str, scenario: Scenario) -> Result:
            return asyncio.run(measure(name, scenario, address, server, Path(log.name)))

        results: dict[str, Callable[[], Iterable[Result]]] = {
            "tour": lambda: [run("tour", tour)],
            "same": lambda: [run(f"{size} students, one run", lesson(size))],
            "different": lambda: [run(f"{size} students, a run each", lesson(size, different=True))],
            "saving": lambda: [run(f"{size} students, a file each", saving(size))],
            "visits": lambda: (run("visits", visits) for _ in range(3)),
            "largest": lambda: largest(run, size),
        }
        if names := [name for name in given.scenarios if name != "costs"]:
            print_table(HEADINGS, (result.row() for name in names for result in results[name]()))
        if "costs" in given.scenarios:
            spent = asyncio.run(costs(address, server, min(size, 20)))
            print_table(["action", "CPU ms"], ([name, f"{ms:.0f}"] for name, ms in spent.items()))


if __name__ == "__main__":
    main()
