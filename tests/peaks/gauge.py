"""The peak memory of one call, by the kernel's own high-water mark. Linux only."""

import gc
import re
import resource
import time
from pathlib import Path

from embedcore.errors import Cancelled, InputError
from embedcore.resources.limits import MB
from embedui.jobs import process_tuning

CAP = 1500 * MB  # beyond what is held already, so that a missing estimate cannot sink the machine


def _status(name):
    return 1024 * int(re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def gauge(work):
    """Its peak beyond what was held before, its processor time, and how it ended."""
    process_tuning.tune_malloc()  # as the server does
    gc.collect()
    gc.freeze()  # or each collection would walk all of torch
    process_tuning.trim_heap()
    resource.setrlimit(resource.RLIMIT_DATA, (_status("VmData") + CAP, resource.RLIM_INFINITY))
    Path("/proc/self/clear_refs").write_text("5")
    before, code, started, end = _status("VmRSS"), _status("RssFile"), time.process_time(), "done"
    try:
        work()
    except Cancelled:
        end = "cut short"
    except InputError as error:
        end = f"refused: {error}"
    peak = _status("VmHWM") - before - (_status("RssFile") - code)  # libraries are paged in as they are used
    return {"peak": peak, "cpu": time.process_time() - started, "end": end}
