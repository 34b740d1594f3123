"""Every estimate of memory covers the peak that is measured, and is not wildly above it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from embedcore.methods.registry import METHODS
from embedcore.resources.limits import MB, PROFILES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="peaks are read from /proc")


@pytest.fixture(scope="module")
def swept():
    command = [sys.executable, "-m", "tests.peaks.sweep"]
    quiet = os.environ | {
        "OMP_WAIT_POLICY": "passive",
        "OPENBLAS_NUM_THREADS": "1",
    }  # idle threads would spin
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=quiet, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_no_peak_passes_its_estimate_or_the_limit(swept):
    cap = PROFILES["hosted"].run_bytes
    assert [case for case in swept if case["peak"] > min(case["estimate"], cap)] == []
    assert [case for case in swept if "ran out of memory" in case["end"]] == []


@pytest.mark.parametrize("name", ["positional link", "baseline 1,000 labels"])
def test_what_would_sink_a_server_is_refused(swept, name):
    (case,) = (case for case in swept if case["name"] == name)
    assert "the limit on this server is 400 MB" in case["end"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_swept_and_is_not_refused_on_a_wild_estimate(swept, method):
    done = [case for case in swept if case["name"].startswith(f"{method} ") and case["end"] == "done"]
    largest = max(done, key=lambda case: case["peak"])
    assert largest["estimate"] < 4 * largest["peak"] + 30 * MB
