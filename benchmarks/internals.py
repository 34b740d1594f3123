"""What each use of Streamlit's private API that exists only for speed saves the server.

python -m benchmarks.internals [--rounds N]

One student at a time goes through the lesson of `benchmarks.load`, on one server. Each round does so with
both shortcuts and without each, in a random order, so that a busy machine affects all three alike.
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import streamlit as st
from streamlit.web import cli

from benchmarks.load import actions, cpu_seconds, visiting
from benchmarks.measuring import print_table
from benchmarks.visitor import Record
from embedui import shell
from embedui.frame import streamlit_internals
from tools import driving

SERVER = (sys.executable, "-c", "from benchmarks.internals import serve; serve()", "run", "app.py")
SWITCH = "BENCHMARK_SWITCH"  # the path of a file that names the shortcut to do without


def draw_each_time(key: Hashable, draw: Callable[[], None]) -> None:
    with st.container(gap=None):
        draw()


PLAIN: dict[str, Callable[..., Any]] = {"fixed_part": draw_each_time, "run_cache": dict}


def serve() -> None:
    """Streamlit's own command, with the switch read at the start of each page."""
    page, shortcuts = shell.page, {name: getattr(streamlit_internals, name) for name in PLAIN}

    def switching(name: str) -> Any:
        without = Path(os.environ[SWITCH]).read_text()
        vars(streamlit_internals).update(shortcuts | ({without: PLAIN[without]} if without else {}))
        return page(name)

    shell.page = switching
    cli.main()


async def lesson_ms(address: str, server: psutil.Process, seed: int) -> float:
    record, before = Record(), cpu_seconds(server)
    async with visiting(address, record) as visitor:
        for _, action in actions(visitor, 1, random.Random(seed)):
            await action
            await visitor.wait()
    assert not record.errors, record.errors
    return 1000 * (cpu_seconds(server) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    rounds, spent = parser.parse_args().rounds, defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        (switch := Path(folder, "switch")).touch()
        variables: dict[str, Any] = {"EMBEDCORE_PROFILE": "hosted", SWITCH: str(switch)}
        with driving.server(SERVER, **variables) as (address, process):
            server = psutil.Process(process.pid)
            for seed in range(5):  # these wait for the runs, and fill the caches
                asyncio.run(lesson_ms(address, server, seed))
            for seed in range(rounds):
                for without in random.sample(["", *PLAIN], 1 + len(PLAIN)):
                    switch.write_text(without)
                    spent[without].append(asyncio.run(lesson_ms(address, server, seed)))
    rows = [["nothing", f"{np.mean(spent['']):.0f}", ""]]
    for name in PLAIN:
        extra = np.subtract(spent[name], spent[""])
        margin = 1.96 * extra.std(ddof=1) / np.sqrt(rounds)
        rows.append([f"`{name}`", f"{np.mean(spent[name]):.0f}", f"{extra.mean():+.0f} ± {margin:.0f}"])
    print_table(["without", "CPU ms a student", "difference, with its 95% interval"], rows)


if __name__ == "__main__":
    main()
