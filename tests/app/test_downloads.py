"""Downloads, against Streamlit's own store of files."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

import embedcore as ec
from embedcore.io.source import Upload
from embedcore.resources.limits import MB, PROFILES
from embedcore.vectors.origin import Origin
from embedui.frame import downloads, streamlit_internals
from embedui.frame.downloads import MIME, Download, file_cost, make_file
from embedui.jobs.job_queue import JobQueue
from embedui.widgets.exports import FORMATS, vector_file

LARGE = file_cost(50 * MB)


@pytest.fixture
def server(monkeypatch):
    """Time passes only at `expire`."""
    files, timers = MediaFileManager(MemoryMediaFileStorage("/media")), []
    instance = SimpleNamespace(media_file_mgr=files)

    def timer(seconds, function, arguments):
        return SimpleNamespace(start=lambda: timers.append(partial(function, *arguments)))

    def click(download):
        make = partial(make_file, download, "ann")
        address = files.execute_deferred(files.add_deferred(make, MIME, str(id(make)), download.name))
        return lambda: (found := files.read_file(address.rpartition("/")[2])) and found.content

    def expire():
        while timers:
            timers.pop()()

    monkeypatch.setattr(
        streamlit_internals, "runtime", SimpleNamespace(exists=lambda: True, get_instance=lambda: instance)
    )
    monkeypatch.setattr(downloads, "Timer", timer)
    monkeypatch.setattr(downloads, "QUEUE", JobQueue())
    yield SimpleNamespace(click=click, expire=expire, end_rerun=files.remove_orphaned_files)
    expire()


@pytest.mark.parametrize("cost", [file_cost(10), LARGE])
def test_a_file_outlasts_other_visitors_reruns_and_then_goes_without_any(server, cost):
    fetch = server.click(Download("words.txt", lambda: b"otter", cost))
    for _ in range(5):
        server.end_rerun()
    assert fetch() == b"otter"
    server.expire()
    assert fetch() is None and downloads.held_bytes() == 0


def test_a_class_shares_one_making_under_any_names(server):
    made = []

    def make():
        made.append(threading.current_thread().name)
        return b"otter"

    fetches = [server.click(Download(f"{i}.vec", make, LARGE, "the same")) for i in range(3)]
    server.end_rerun(), server.end_rerun()
    assert [fetch() for fetch in fetches] == [b"otter"] * 3 and made == ["jobs-file"]


def test_a_large_file_waits_for_room_and_a_small_one_does_not(server, monkeypatch):
    monkeypatch.setitem(PROFILES, "local", replace(PROFILES["local"], files_bytes=5))
    server.click(Download("first", lambda: b"otter", LARGE))
    with ThreadPoolExecutor() as pool:
        second = pool.submit(server.click, Download("second", lambda: b"heron", LARGE))
        assert server.click(Download("small", lambda: b"vole"))() == b"vole"
        with pytest.raises(TimeoutError):
            second.result(0.3)
        server.expire()
        assert second.result(20)


def test_equal_vectors_do_not_share_a_file_that_holds_their_origin(server):
    matrix = np.eye(2, dtype=np.float32)
    for name in ("ann's diary", "ben's notes"):
        vectors = ec.Vectors(["a", "b"], matrix, Origin(source=name, metadata={"note": [name] * 2}))
        for suffix in FORMATS:
            download = replace(vector_file(vectors, suffix, "vectors"), cost=LARGE)
            fetched = server.click(download)()
            if suffix in (".safetensors", ".tsv"):
                opened = ec.load_vectors(Upload(download.name, fetched))
                assert opened.origin.metadata == {"note": [name] * 2}
            else:
                assert fetched == download.make()
