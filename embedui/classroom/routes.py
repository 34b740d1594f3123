"""Plain HTTP routes beside Streamlit's, for students' phones. None of them runs a page.

They can join, answer and read a screen. All that an instructor does goes through the app's own session.
"""

import asyncio
import contextlib
import hashlib
import json
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from embedcore.classroom import codes
from embedcore.classroom.classes import NameTaken, classes
from embedcore.classroom.database import StorageError
from embedcore.classroom.members import Member, Student, Submission, store_answers
from embedcore.classroom.questions import in_language
from embedcore.classroom.room import NotAMember
from embedcore.classroom.screen import screen_of
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.limits import profile
from embedcore.workspace.lookup import is_key
from embedui.classroom.panel import join_page
from embedui.frame import access, language, streamlit_internals
from embedui.jobs import process_tuning

MAX_BODY = 16_000  # bytes
HOLD_SECONDS = 8  # of a request that waits for a change. The server waits for these when it is stopped
PRIVATE = msg("This app is private")
UNREADABLE = msg("The server could not read that. It may be too long.")
NO_STORE = {"Cache-Control": "no-store"}  # not translated
Reply = dict[str, Any]


class Call:
    """A request's JSON body. A field of the wrong type reads as absent."""

    def __init__(self, body: dict[str, Any], address: str) -> None:
        self.body, self.address = body, address
        self.key, self.code = self.text("key"), codes.normalised(self.text("code"))
        self.language = language.known(self.text("language")) or language.DEFAULT

    def text(self, name: str) -> str:
        return value if isinstance(value := self.body.get(name), str) else ""

    def integer(self, name: str) -> int:
        return value if type(value := self.body.get(name)) is int else 0

    def screen(self, member: Member | None) -> Reply:
        """With a digest, by which the browser says what it has seen. That holds across a restart."""
        screen = screen_of(member, self.language) if member else {}
        return screen | {"seen": hashlib.sha256(json.dumps(screen).encode()).hexdigest()[:16]}


class LiveClasses:
    """All of it runs on the server's event loop, apart from the database's writes."""

    def __init__(self) -> None:
        self._changes: weakref.WeakValueDictionary[tuple[str, bool], asyncio.Event] = (
            weakref.WeakValueDictionary()
        )
        self._queued: list[tuple[Submission, asyncio.Future]] = []
        self._writer: asyncio.Task | None = None

    @contextlib.asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        loop, listeners = asyncio.get_running_loop(), classes().rooms.listeners

        def listener(code: str, for_everyone: bool) -> None:
            loop.call_soon_threadsafe(self._wake, code, for_everyone)

        listeners.append(listener)
        process_tuning.allow_many_connections()
        streamlit_internals.open_browser()
        yield
        listeners.remove(listener)

    def routes(self) -> list[Route]:
        join = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "join"])
        actions = {"enter": self._enter, "state": self._state, "answer": self._answer}
        return [
            Route(join, _page),
            *(Route(f"{join}/{name}", _endpoint(act), methods=["POST"]) for name, act in actions.items()),
        ]

    async def _enter(self, call: Call) -> Reply:
        given = {name: call.text(name) for name in ("name", "personal_code", "invitation")}
        student = await asyncio.to_thread(classes().join, call.key, call.code, address=call.address, **given)
        return {"joined": student.code}

    async def _state(self, call: Call) -> Reply:
        """Answers when the screen differs from the one seen, or after HOLD_SECONDS."""
        if not (member := classes().member(call.key, call.code)):
            return call.screen(None)
        if call.body.get("choose"):
            await asyncio.to_thread(member.choose)
        change = self._changes.setdefault((member.code, member.student is None), asyncio.Event())
        with contextlib.suppress(NotAMember):
            if (screen := call.screen(member))["seen"] != call.text("seen"):
                return screen
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(change.wait(), HOLD_SECONDS)
            return call.screen(member)
        return call.screen(None)

    def _wake(self, code: str, for_everyone: bool) -> None:
        for is_instructor in {True, not for_everyone}:
            if change := self._changes.pop((code, is_instructor), None):
                change.set()

    async def _answer(self, call: Call) -> Reply:
        if not isinstance(student := classes().member(call.key, call.code), Student):
            raise NotAMember
        submission = Submission(
            student, call.integer("number"), call.integer("round"), call.body.get("value")
        )
        stored = asyncio.get_running_loop().create_future()
        self._queued.append((submission, stored))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        if isinstance(result := await asyncio.shield(stored), Exception):
            raise result
        return call.screen(student)

    async def _write(self) -> None:
        """The answers that arrive during one commit share the next, so a slow disk delays each only once."""
        while batch := self._queued:
            self._queued = []
            submissions = [submission for submission, _ in batch]
            try:
                results: list[Any] = await asyncio.to_thread(store_answers, classes().rooms, submissions)
            except Exception as error:  # each request raises it
                results = [error] * len(batch)
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)


def _is_allowed(request: Request) -> bool:
    peer = request.client.host if request.client else None
    return profile() != "local" or access.is_local_visitor(peer, request.headers)


def _language_of(request: Request) -> str:
    given = request.query_params.get(language.PARAMETER), request.headers.get("accept-language", "")[:2]
    return next(filter(None, map(language.known, given)), language.DEFAULT)


async def _page(request: Request) -> Response:
    tag = _language_of(request)
    if not _is_allowed(request):
        return PlainTextResponse(in_language(PRIVATE, tag), 403)
    page, policy = join_page(tag)
    return HTMLResponse(page, headers=NO_STORE | {"Content-Security-Policy": policy})


def _endpoint(act: Callable[[Call], Awaitable[Reply]]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if not (call := await _read(request)):
            return _json({"refusal": in_language(UNREADABLE, _language_of(request))}, 400)
        if not _is_allowed(request):
            return _json({"refusal": in_language(PRIVATE, call.language)}, 403)
        try:
            return _json(await act(call))
        except InputError as error:
            refusal = {"refusal": in_language(error.message, call.language)}
            status = 503 if isinstance(error, StorageError) else 200  # at 503 a browser sends it again
            return _json(refusal | {"is_name_taken": isinstance(error, NameTaken)}, status)

    return endpoint


async def _read(request: Request) -> Call | None:
    data = b""
    with contextlib.suppress(ValueError, RecursionError, ClientDisconnect):
        async for chunk in request.stream():
            if len(data := data + chunk) > MAX_BODY:
                return None
        if isinstance(body := json.loads(data), dict) and is_key(body.get("key")):
            return Call(body, request.client.host if request.client else "")
    return None


def _json(reply: Reply, status: int = 200) -> Response:
    return Response(json.dumps(reply), status, NO_STORE, "application/json")
