"""A project file's cost is bounded by the limits, and its items count for the memory that they take."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from embedcore.errors import InputError
from embedcore.io import Upload, bounded_parsing
from embedcore.resources.limits import MB
from embedcore.text.word_lists import read_word_list
from embedcore.workspace import fingerprints, on_disk
from embedcore.workspace.in_memory import MemoryWorkspace
from tests.workspace.expanding import KEPT, REFUSED
from tests.workspace.samples import exported, opened


@pytest.fixture(scope="module")
def measured():
    if sys.platform != "linux":
        pytest.skip("peaks are read from /proc")
    done = subprocess.run(
        [sys.executable, "-m", "tests.workspace.expanding"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"EMBEDCORE_PROFILE": "hosted"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_file_past_a_limit_is_refused_before_it_is_parsed_and_one_within_counts_in_full(measured):
    refused, kept = measured[: len(REFUSED)], measured[len(REFUSED) :]
    assert [
        case for case in refused if not case["end"].startswith("refused") or case["peak"] > 200 * MB
    ] == []
    assert refused[0]["end"] == "refused: animals is past the limit of 750,000 entries."
    assert len(kept) == len(KEPT)
    assert [case for case in kept if case["troubles"] or not 0.9 < case["counted"] / case["held"] < 1.5] == []


def test_the_longest_word_list_that_can_be_uploaded_opens_from_its_project(limit):
    limit(json_values=100)
    words = [f"w{number}" for number in range(101)]
    with pytest.raises(InputError, match=r"long\.txt is past the limit of 100 entries"):
        read_word_list(Upload("long.txt", "\n".join(words).encode()))
    longest = read_word_list(Upload("long.txt", "\n".join(words[:100]).encode()))
    fingerprints.add(workspace := MemoryWorkspace(), "word_list", longest, "long")
    assert opened(MemoryWorkspace(), exported(workspace)).troubles == []


@pytest.mark.parametrize("block", [1, 3, 1000])
def test_marks_inside_strings_are_not_counted_as_values(monkeypatch, block):
    monkeypatch.setattr(bounded_parsing, "BLOCK", block)
    value = {"svg": 'M1,2 [{:"' * 99 + "\\", "rows": ["，", "a,b"]}
    data = json.dumps(value, ensure_ascii=False).encode()
    assert bounded_parsing.count_values(data) == 7 and bounded_parsing.parse_json(data, "figure") == value


def test_opening_many_items_on_disk_lists_and_reads_the_folder_a_few_times(reopen, monkeypatch):
    source, listed, read = MemoryWorkspace(), Mock(wraps=on_disk._files), Mock(return_value=True)
    for number in range(100):
        source.add(f"figure-{number}", "figure", {"svg": f"<svg>{number}</svg>"}, "a figure", added=5)
    monkeypatch.setattr(on_disk, "_files", listed)
    monkeypatch.setattr(on_disk.DiskWorkspace, "is_sound", read)
    assert len(opened(reopen(), exported(source)).added) == 100
    assert listed.call_count < 10 and not read.called
    assert len(opened(reopen(), exported(source)).present) == 100
