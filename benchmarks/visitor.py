"""A visitor without a browser: it speaks Streamlit's own protocol to a server."""

import asyncio
import time
import urllib.request
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from embedui.session.session_workspace import COOKIE_NAME

ROUND_TRIP_SECONDS = 0.1  # between a file's being made and a browser's request for it


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)  # of each rerun that a visitor asked for
    errors: list[str] = field(default_factory=list)


def _size_of(url: str) -> int:
    with urllib.request.urlopen(url) as response:
        return sum(map(len, iter(lambda: response.read(1 << 20), b"")))


@dataclass
class Visitor:
    socket: ClientConnection
    record: Record
    address: str
    session: str = ""
    page: str = ""
    query: str = ""
    widgets: dict[str, tuple[str, str]] = field(default_factory=dict)  # by label: its id and its fragment
    polls: dict[str, float] = field(default_factory=dict)  # the progress bars' intervals, by fragment
    files: dict[str, str] = field(default_factory=dict)  # the download buttons' files, by label

    @classmethod
    async def arrive(cls, address: str, record: Record, key: str = "") -> "Visitor":
        """`key` is that of the browser's workspace."""
        socket = await connect(
            f"{address.replace('http', 'ws')}/_stcore/stream",
            max_size=None,
            ping_interval=None,
            open_timeout=60,
            proxy=None,
            additional_headers={"Cookie": f"{COOKIE_NAME}={key}"} if key else None,
        )
        return cls(socket, record, address)

    async def open(self, page: str, query: str = "") -> None:
        self.page, self.query = "" if page == "home" else page, query
        await self._rerun()

    async def click(self, label: str) -> None:
        await self._use(label, trigger_value=True)

    async def type(self, label: str, text: str) -> None:
        await self._use(label, string_value=text)

    async def unfold(self, label: str) -> None:
        await self._use(label, bool_value=True)

    async def download(self, label: str) -> int:
        """The size of the file. If it does not come, that is an error, and 0."""
        request = BackMsg()
        request.backend_operation_request.request_id = label
        request.backend_operation_request.session_id = self.session
        request.backend_operation_request.deferred_file.file_id = self.files[label]
        await self.socket.send(request.SerializeToString())
        while not (message := await self._next()).HasField("backend_operation_response"):
            self._take(message)
        answer = message.backend_operation_response
        await asyncio.sleep(ROUND_TRIP_SECONDS)
        try:
            if answer.error_msg:
                raise OSError(answer.error_msg)
            return await asyncio.to_thread(_size_of, self.address + answer.deferred_file.url)
        except OSError as error:
            self.record.errors.append(f"{self.page}, {label}: {error}")
            return 0

    async def _next(self) -> ForwardMsg:
        return ForwardMsg.FromString(await self.socket.recv(decode=False))

    async def _use(self, label: str, **value: Any) -> None:
        widget, fragment = self.widgets[label]
        await self._rerun({"id": widget, **value}, fragment)

    async def wait(self) -> None:
        """Poll as a browser does, until no progress bar is left."""
        while self.polls:
            fragment, interval = next(iter(self.polls.items()))
            await asyncio.sleep(interval)
            await self._rerun(fragment=fragment)

    async def _rerun(self, widget: dict[str, Any] | None = None, fragment: str = "") -> None:
        request, started = BackMsg(), time.perf_counter()
        state = request.rerun_script
        polling = bool(fragment) and not widget
        state.page_name, state.query_string = self.page, self.query
        state.fragment_id, state.is_auto_rerun = fragment, polling
        if widget:
            state.widget_states.widgets.add(**widget)
        await self.socket.send(request.SerializeToString())
        while self._take(await self._next()):
            pass
        if not polling:
            self.record.seconds.append(time.perf_counter() - started)

    def _take(self, message: ForwardMsg) -> bool:
        """Returns whether more of this rerun is to come."""
        kind = message.WhichOneof("type")
        if kind == "stop_auto_rerun":
            self.polls = {
                key: wait
                for key, wait in self.polls.items()
                if key not in message.stop_auto_rerun.fragment_ids
            }
        elif kind == "auto_rerun":
            self.polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
        elif kind == "new_session":
            self.session = message.new_session.initialize.session_id
        elif kind == "delta" and (popover := message.delta.add_block.popover).id:
            self.widgets[popover.label] = popover.id, message.delta.fragment_id
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
            element = getattr(message.delta.new_element, name)
            if name == "heading" and element.tag == "h1":  # the whole page is being drawn again
                self.polls.clear()
            elif name in ("button", "text_input"):
                self.widgets[element.label] = element.id, message.delta.fragment_id
            elif name == "download_button":
                self.files[element.label] = element.deferred_file_id
            elif name == "exception" or (name == "alert" and element.format == Alert.ERROR):
                self.record.errors.append(
                    f"{self.page}?{self.query}: {element.message if name == 'exception' else element.body}"
                )
        return kind != "script_finished" or message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
