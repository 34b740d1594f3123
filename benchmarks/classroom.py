"""A class answers a question on `embedcore app --hosted`.

python -m benchmarks.classroom [--students 300]

Each student does what the page /join does: one connection waits for changes, and another sends the answer.
The instructor uses the app's own buttons. The clients share the server's cores.
"""

import argparse
import asyncio
import contextlib
import json
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.measuring import print_table
from benchmarks.visitor import Record, Visitor
from embedcore.classroom.classes import FILE_NAME, Classes
from embedcore.workspace.lookup import new_key
from embedui.jobs.process_tuning import allow_many_connections
from tools import driving

MOST_SECONDS, MOST_MB, RERUNS, REPEATED = 1.0, 1500, 30, 0.1
# By name: the seconds within which all answer, and the visitors who rerun pages without a pause meanwhile.
SCENARIOS = {
    "within 10 s": (10, 0),
    "all at once": (0, 0),
    "within 10 s, while pages rerun without a pause": (10, 4),
}
HEADINGS = ["answers", "lost", "counted twice", "question on every phone, s", "median confirmed, ms"]
HEADINGS += ["95%, ms", "slowest, ms", "server's CPU, s", "peak MB", "holds"]


@dataclass
class Connection:
    """A browser's keep-alive connection. A library's client would take more CPU than the server does."""

    address: str
    key: str
    streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def post(self, action: str, **values: Any) -> dict[str, Any]:
        host, body = urlsplit(self.address), json.dumps({"key": self.key, **values}).encode()
        head = f"POST /join/{action} HTTP/1.1\r\nHost: {host.netloc}\r\nContent-Length: {len(body)}\r\n\r\n"
        while True:
            reader, writer = self.streams = self.streams or await asyncio.open_connection(
                host.hostname, host.port
            )
            writer.write(head.encode() + body)
            with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
                headers = (await reader.readuntil(b"\r\n\r\n")).lower()
                size = int(headers.partition(b"content-length:")[2].split()[0])
                return json.loads(await reader.readexactly(size))
            writer.close()  # the server had closed it as idle
            self.streams = None


@dataclass
class Phone:
    sending: Connection
    screen: dict[str, Any] = field(default_factory=dict)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    async def watch(self, pause: float = 0) -> None:
        waiting = Connection(self.sending.address, self.sending.key)
        while True:
            self.screen = await waiting.post("state", seen=self.screen.get("seen"))
            self.changed.set()
            await asyncio.sleep(pause)

    async def sees(self, **wanted: object) -> dict[str, Any]:
        while not wanted.items() <= (question := self.screen.get("question", {})).items():
            self.changed.clear()
            await self.changed.wait()
        return question

    async def answer(self, round_: int, value: int, delay: float, is_repeated: bool) -> float:
        """The seconds until it was confirmed. A phone that misses the confirmation sends it again."""
        await asyncio.sleep(delay)
        started = time.perf_counter()
        reply = await self.sending.post("answer", number=1, round=round_, value=value)
        seconds = time.perf_counter() - started
        assert reply["question"]["value"] == [value], reply
        if is_repeated:
            await self.sending.post("answer", number=1, round=round_, value=value)
        return seconds


class Server:
    def __init__(self, pid: int) -> None:
        self.process, self.peak = psutil.Process(pid), 0

    @property
    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    async def watch_memory(self) -> None:
        while True:
            with contextlib.suppress(psutil.Error):
                family = [self.process, *self.process.children(recursive=True)]
                self.peak = max(self.peak, sum(process.memory_info().rss for process in family))
            await asyncio.sleep(0.2)

    async def idle(self) -> None:
        """Until the warm-up has trained its run and compiled what it needs."""
        while True:
            before = self.cpu
            await asyncio.sleep(2)
            if self.cpu - before < 0.1 and not self.process.children():
                return


async def rerun(visitor: Visitor, times: float) -> None:
    while (times := times - 1) >= 0:
        await visitor.open("wordnet", f"word={random.choice(['car', 'dog', 'break', 'ship'])}")


async def lecture(address: str, server: Server, file: Path, key: str, code: str, students: int) -> None:
    rng, record, rows, costs = random.Random(0), Record(), [], []
    teacher = await Visitor.arrive(address, record, key)
    visitors = [await Visitor.arrive(address, record) for _ in range(4)]
    await teacher.open("wordnet", "stop=1")
    await teacher.wait()
    await server.idle()
    await rerun(visitors[0], 8)
    before = server.cpu
    await rerun(visitors[0], RERUNS)
    rerun_cost = (server.cpu - before) / RERUNS

    projector, *phones = (
        Phone(Connection(address, own)) for own in [key, *(new_key() for _ in range(students))]
    )
    tasks = [asyncio.create_task(server.watch_memory()), asyncio.create_task(projector.watch(0.25))]
    await asyncio.gather(
        *(phone.sending.post("enter", code=code, name=str(n)) for n, phone in enumerate(phones))
    )
    tasks += [asyncio.create_task(phone.watch()) for phone in phones]
    await asyncio.gather(*(phone.changed.wait() for phone in phones))
    for round_, (name, (spread, busy)) in enumerate(SCENARIOS.items(), 1):
        others = [asyncio.create_task(rerun(visitor, np.inf)) for visitor in visitors[:busy]]
        started, values = time.perf_counter(), [rng.randrange(8) for _ in phones]
        asking = asyncio.create_task(teacher.click("Ask again" if round_ > 1 else "Ask the room"))
        await asyncio.gather(*(phone.sees(round=round_, is_open=True) for phone in phones))
        shown = time.perf_counter() - started
        await asking
        await teacher.wait()
        before, delays = server.cpu, [rng.uniform(0, spread) for _ in phones]
        repeats = [rng.random() < REPEATED for _ in phones]
        seconds = await asyncio.gather(
            *map(Phone.answer, phones, [round_] * students, values, delays, repeats)
        )
        cpu = server.cpu - before
        costs.append(cpu / (students + sum(repeats)))
        for task in others:
            task.cancel()
        await teacher.click("Close and show the tally")
        bars = (await projector.sees(round=round_, is_open=False))["charts"][0]["bars"]
        tallied = Counter({int(bar["label"]): int(bar["figures"][-1].replace(",", "")) for bar in bars})
        lost = max(len(set(enumerate(values)) - stored(file, round_)), (Counter(values) - tallied).total())
        twice, (median, most, slowest) = (
            (tallied - Counter(values)).total(),
            np.percentile(seconds, [50, 95, 100]),
        )
        holds = not (lost or twice or record.errors) and most <= MOST_SECONDS and server.peak / 1e6 <= MOST_MB
        times = [f"{1000 * value:.0f}" for value in (median, most, slowest)]
        rows.append(
            [name, lost, twice, f"{shown:.2f}", *times, f"{cpu:.2f}", f"{server.peak / 1e6:.0f}", holds]
        )
    for task in tasks:
        task.cancel()
    print(f"{students} students.", *record.errors)
    print_table(HEADINGS, rows)
    print(
        f"An answer takes {1000 * costs[0]:.1f} ms of the server's CPU, with the waiting connections' share.",
        f"A rerun of the WordNet page takes {1000 * rerun_cost:.0f} ms,",
        f"or {rerun_cost / costs[0]:.0f} times as much.",
    )


def stored(file: Path, round_: int) -> set[tuple[int, int]]:
    """Each student's number and answer, as another process reads them from the disk."""
    query = "SELECT name, value FROM answers JOIN students ON students.id = student WHERE round = ?"
    with contextlib.closing(sqlite3.connect(file)) as connection:
        return {(int(name), int(json.loads(value)[0])) for name, value in connection.execute(query, [round_])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    students, key = parser.parse_args().students, new_key()
    allow_many_connections()
    with tempfile.TemporaryDirectory() as folder:
        store = Classes(file := Path(folder, FILE_NAME))
        code = store.create(key, "Benchmark")[0].code
        store.rooms.database.close()
        command = [sys.executable, "-m", "embedcore", "app", "--hosted"]
        with driving.server(command, EMBEDCORE_DATA=folder) as (address, process):
            asyncio.run(lecture(address, Server(process.pid), file, key, code, students))


if __name__ == "__main__":
    main()
