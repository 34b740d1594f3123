"""The students' routes, on a server of their own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import uvicorn
from starlette.applications import Starlette

from embedcore.classroom.classes import classes
from embedui.classroom import routes
from embedui.views.classroom import invitation
from tests.classroom.rooms import ADA, BO, CHOICE, STRANGER, TEACHER, Class


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_DATA", str(tmp_path))
    return Class.open(classes())


@pytest.fixture
def address(room, monkeypatch):
    started = threading.Event()
    monkeypatch.setattr(routes.streamlit_internals, "open_browser", started.set)
    live = routes.LiveClasses()
    config = uvicorn.Config(Starlette(routes=live.routes(), lifespan=live.lifespan), port=0, log_config=None)
    (socket := config.bind_socket()).listen()
    server = uvicorn.Server(config)
    (thread := threading.Thread(target=server.run, args=([socket],))).start()
    assert started.wait(30)
    yield f"http://127.0.0.1:{socket.getsockname()[1]}/join"
    server.should_exit = True
    thread.join()


@pytest.fixture
def post(address):
    def post(action, key, headers=None, **values):
        return requests.post(
            f"{address}/{action}", json={"key": key, **values}, headers=headers, timeout=60
        ).json()

    return post


def test_a_student_joins_and_answers_and_waiting_screens_are_told(room, post, monkeypatch):
    monkeypatch.setattr(routes, "HOLD_SECONDS", 600)
    assert post("enter", STRANGER, code=room.teacher.code.lower(), name="Di") == {"joined": room.teacher.code}
    with ThreadPoolExecutor() as pool:
        student = pool.submit(post, "state", STRANGER, seen=post("state", STRANGER)["seen"])
        number = room.teacher.ask(CHOICE)
        assert student.result()["question"]["options"] == ["cat", "dog", "owl"]
        projector = pool.submit(post, "state", TEACHER, seen=post("state", TEACHER)["seen"])
        reply = post("answer", STRANGER, number=number, round=1, value=0, language="zh")
        assert reply["question"]["own"] == ["你的答案：猫"]
        assert projector.result()["question"]["count"] == "1 of 4 have answered"
        removed = pool.submit(post, "state", ADA, seen=post("state", ADA)["seen"])
        room.teacher.remove_student(room.students[0].student)
        assert "role" not in removed.result()


def test_only_a_student_of_the_class_can_answer_and_a_stranger_learns_nothing(room, post):
    answer = {"number": room.ask(CHOICE), "round": 1, "value": 0, "student": 1}
    for key in (STRANGER, TEACHER):
        assert "not in that class" in post("answer", key, code=room.teacher.code, **answer)["refusal"]
    for action in ("state", "answer"):
        assert post(action, STRANGER, code=room.teacher.code) == post(action, STRANGER, code="222222")
    post("answer", BO, **answer)
    assert room.teacher.answers(1) == {1: {room.students[1].student: 0}}


def test_bad_requests_are_refused(room, address, post):
    room.ask(CHOICE)
    for body in (b"", b"[]", b"\xff", b'{"key": "short"}', b"[" * 10_000, b" " * 20_000 + b"{}"):
        assert requests.post(f"{address}/answer", body, timeout=60).status_code == 400
    for junk in (None, [], {"a": 1}, 1.5, 10**30, "\ud800"):
        values = dict.fromkeys(["name", "personal_code", "invitation", "language", "number", "value"], junk)
        assert "refusal" in post("answer", ADA, round=1, **values)
        assert "refusal" in post("enter", STRANGER, code=junk, **values)


@pytest.mark.parametrize("headers", [{"Host": "example.org"}, {"X-Forwarded-For": "192.0.2.1"}])
def test_the_local_profile_serves_only_this_machine(address, post, monkeypatch, headers):
    assert post("state", ADA, headers) == {"refusal": "This app is private"}
    assert requests.get(address, headers=headers, timeout=60).status_code == 403
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    assert post("state", ADA, headers)["who"] == "Ada"


def test_the_page_is_small_and_in_the_browsers_language(address):
    page = requests.get(address, headers={"Accept-Language": "zh-CN,en"}, timeout=60)
    assert '<html lang="zh">' in page.text and len(page.content) < 30_000
    assert page.headers["Content-Security-Policy"].startswith("script-src 'sha256-")
    assert '<html lang="en">' in requests.get(f"{address}?lang=<b>", timeout=60).text


@pytest.mark.parametrize(
    ("page", "is_open", "expected"),
    [
        ("http://localhost:8501/classroom", True, "http://192.168.1.5:8501"),
        ("http://localhost:8501/classroom", False, "http://localhost:8501"),
        ("https://lab.example.org/nlp/classroom", True, "https://lab.example.org/nlp"),
    ],
)
def test_the_invitation_has_an_address_that_a_phone_can_reach(monkeypatch, page, is_open, expected):
    monkeypatch.setattr(invitation, "network_address", lambda: "192.168.1.5")
    assert invitation.app_address(page, is_open) == expected
