"""Who gets the local profile, where the command listens, and what a hosted server writes to disk."""

import gzip
import io
import os
import runpy
import socket
import sys
import tarfile
import tempfile
from urllib.parse import urlsplit

import pytest
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import embedcore as ec
from embedcore.cli import main
from embedcore.io import Upload
from embedui.frame import access
from tools import driving

OWN = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}
LOOPBACK = {"SERVER_ADDRESS": "localhost", "SERVER_ALLOWED_HOSTS": "localhost *.localhost 127.0.0.1 ::1"}
HOSTED = {"PROFILE": "hosted", "SERVER_MAX_UPLOAD_SIZE": "60"}
# Streamlit, with no warm-up run, reporting each file that it opens for writing.
WATCHED = """
import os, runpy, sys
from embedui.queries import warm_up
warm_up.start = warm_up.start_kernel_compiler = lambda: None
def watch(event, given):
    if event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR):
        print("opened for writing:", given[0], file=sys.stderr, flush=True)
sys.addaudithook(watch)
runpy.run_module("streamlit", run_name="__main__")
"""
COMMAND = [sys.executable, "-B", "-c", WATCHED, "run", "app.py"]


@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        (None, {}, True),
        ("::ffff:127.0.0.1", {"Host": "127.0.0.1:8502", "Origin": "http://127.0.0.1:8502"}, True),
        (None, {"Host": "[::1]:8501", "Origin": "http://[::1]:8501"}, True),
        (None, {"Host": "Lab.LOCALHOST.:8501"}, True),
        ("192.0.2.7", {}, False),
        ("::ffff:192.0.2.7", {}, False),
        (None, {"Host": "rebound.example:8501"}, False),
        (None, {"Host": "localhost.example"}, False),
        (None, {"Host": "127.0.0.1.example"}, False),
        (None, {"Host": "[broken"}, False),
        (None, {"Origin": "https://lab.example"}, False),
        (None, {"Origin": "null"}, False),
        (None, {"X-Forwarded-For": "127.0.0.1"}, False),
        (None, {"Forwarded": "for=192.0.2.7"}, False),
        (None, {"Via": "1.1 proxy"}, False),
    ],
)
def test_a_visitor_is_local_by_address_host_name_and_route(peer, headers, expected):
    assert access.is_local_visitor(peer, OWN | headers) == expected


@pytest.mark.parametrize(
    ("given", "flags", "expected"),
    [
        ({}, [], LOOPBACK),
        ({}, ["--hosted"], HOSTED),
        ({"EMBEDCORE_PROFILE": "local"}, ["--hosted"], HOSTED),
        ({"EMBEDCORE_PROFILE": "hosted"}, [], {"PROFILE": "hosted"}),
        ({}, ["--server.address", "0.0.0.0"], HOSTED | {"SERVER_ADDRESS": "0.0.0.0"}),
        ({"STREAMLIT_SERVER_ADDRESS": "::"}, [], HOSTED | {"SERVER_ADDRESS": "::"}),
        ({"STREAMLIT_SERVER_ALLOWED_HOSTS": "x"}, [], LOOPBACK | {"SERVER_ALLOWED_HOSTS": "x"}),
    ],
)
def test_the_command_listens_on_loopback_unless_it_is_hosted(monkeypatch, given, flags, expected):
    monkeypatch.setattr(os, "environ", dict(given))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(runpy, "run_module", lambda *_, **__: None)
    assert main(["app", *flags, "--server.port", "9000"]) == 0
    assert {name.partition("_")[2]: value for name, value in os.environ.items()} == expected
    assert sys.argv[3:] == ["--server.port", "9000"]


@pytest.mark.parametrize(("address", "expected"), [(None, False), ("localhost", True)])
def test_the_agent_api_hides_its_callers_and_so_needs_a_loopback_server(monkeypatch, address, expected):
    monkeypatch.setattr(
        access.st, "get_option", {"server.enableAgentApi": True, "server.address": address}.get
    )
    assert access._is_allowed() == expected


def visit(address, host, **headers):
    """Connects to the server at `address` under another host name."""
    own = urlsplit(address)
    link = socket.create_connection((own.hostname, own.port))
    return connect(
        f"ws://{host}:{own.port}/_stcore/stream", sock=link, additional_headers=headers, max_size=None
    )


def title_and_session(connection):
    request, title, session = BackMsg(), None, None
    request.rerun_script.page_name = "files"
    connection.send(request.SerializeToString())
    while not (message := ForwardMsg.FromString(connection.recv(120))).HasField("script_finished"):
        title = title or message.delta.new_element.heading.body
        session = session or message.new_session.initialize.session_id
    return title, session


def test_plain_streamlit_gives_the_local_profile_to_this_machine_alone():
    with driving.server(COMMAND) as (address, _):
        for host, headers, expected in [
            ("rebound.example", {}, "This app is private"),
            ("localhost", {"X-Forwarded-For": "192.0.2.7"}, "This app is private"),
            ("localhost", {}, "Your files"),
        ]:
            with visit(address, host, **headers) as connection:
                assert title_and_session(connection)[0] == expected


def test_a_hosted_server_admits_anyone_and_writes_no_upload_to_disk(tmp_path):
    command = [*COMMAND, "--server.enableXsrfProtection=false"]
    with (
        (tmp_path / "log").open("wb") as log,
        driving.server(command, log=log, EMBEDCORE_PROFILE="hosted") as (address, _),
        visit(address, "lab.example", Via="1.1 proxy") as connection,
    ):
        title, session = title_and_session(connection)
        before = (tmp_path / "log").read_text().count("opened for writing")
        files = {"file": ("large.txt", b"otters swim " * 500_000)}
        answer = requests.put(f"{address}/_stcore/upload_file/{session}/large", files=files, timeout=60)
    assert (title, answer.status_code) == ("Your files", 204)
    assert (tmp_path / "log").read_text().count("opened for writing") == before


def test_a_hosted_server_unpacks_a_compressed_tar_in_memory(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w") as tar:
        (member := tarfile.TarInfo("river.txt")).size = 12
        tar.addfile(member, io.BytesIO(b"Otters swim."))
    corpus = ec.load_corpus(Upload("river.tar.gz", gzip.compress(stream.getvalue())))
    assert corpus.sentence(0) == ["otters", "swim"]
