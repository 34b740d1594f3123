"""On a first start, another process compiles the default run's kernel while this one reads the corpus."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import embedcore
from embedcore.machine import cpu_count
from embedcore.storage import cache_folder

MOST_SECONDS = 60
# The smallest run that has the same kernel. Compiling makes objects by the million, and frees few.
SCRIPT = """
import gc, os
gc.disable()
import embedcore as ec
ec.train(ec.load_corpus("banking"), "skipgram", epochs=1, threads=2, device="cpu")
os._exit(0)
"""  # not translated


def launch() -> subprocess.Popen[bytes] | None:
    """None where that would gain nothing: it is compiled, it cannot be kept, or there is one core."""
    with contextlib.suppress(OSError):
        (folder := cache_folder()).mkdir(parents=True, exist_ok=True)
        if not (folder / "kernels").exists() and os.access(folder, os.W_OK) and cpu_count() > 1:
            beside = Path(embedcore.__file__).parents[1]  # installed or not
            return subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=beside, stdin=subprocess.DEVNULL)
    return None


def wait_for(process: subprocess.Popen[bytes]) -> None:
    """Meanwhile runs wait too, instead of compiling the same. If it fails, they compile as usual."""
    from embedcore.training.kernel.compiling import one_at_a_time, prepare_to_load

    with one_at_a_time, contextlib.suppress(subprocess.TimeoutExpired):
        prepare_to_load()
        process.wait(MOST_SECONDS)
    process.kill()
    process.wait()
