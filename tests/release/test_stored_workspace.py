"""A workspace folder and a project file of format 1 open whole in every later release. Never rewrite them.

workspace.json was written from the items in memory, not from their files.
"""

import json
import shutil
from pathlib import Path

import pytest

from embedcore.record.benchmark_scores import scores_from_json
from embedcore.record.metadata import RunMetadata
from embedcore.record.provenance import Provenance
from embedcore.workspace.in_memory import MemoryWorkspace
from embedcore.workspace.on_disk import DiskWorkspace
from embedui.session.report import Report
from tests.workspace.samples import opened, outline

STORED = Path(__file__).with_name("stored")
HELD = json.loads((STORED / "workspace.json").read_text("utf-8"))


@pytest.fixture(params=["folder", "project file"])
def workspace(request, tmp_path):
    if request.param == "folder":
        return DiskWorkspace(shutil.copytree(STORED / "workspace", tmp_path / "workspace"))
    workspace = MemoryWorkspace()
    assert opened(workspace, (STORED / "project.zip").read_bytes()).troubles == []
    return workspace


def as_far_as(held, found):
    """A later release may note more."""
    if isinstance(held, dict) and isinstance(found, dict):
        return {name: as_far_as(part, found[name]) for name, part in held.items()}
    return found


def test_it_opens_with_all_that_it_held(workspace):
    found = outline(workspace)
    assert list(found) == list(HELD["items"]) and workspace.choices == HELD["choices"]
    assert as_far_as(HELD["items"], found) == HELD["items"]


def test_its_report_and_the_record_of_its_run_are_understood(workspace):
    report = Report(workspace)
    picture, table = map(report.figure, report.items)
    assert report.title == "Rivers" and "水獭 otters" in picture.svg and table.table.rows == [["鱼", "0.50"]]
    assert "ec.train(" in picture.methods[0].python
    corpus, run = (workspace.get(workspace.choices[name]).about for name in ("corpus", "vectors"))
    assert Provenance.from_json(corpus["provenance"]).files == ["河 river.csv"]
    assert (
        RunMetadata.from_json(run["facts"]).method == "skipgram" and len(scores_from_json(run["marks"])) == 1
    )
