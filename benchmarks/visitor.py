"""A visitor without a browser: it speaks Streamlit's own protocol to a server."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)  # of each rerun that a visitor asked for
    errors: list[str] = field(default_factory=list)


@dataclass
class Visitor:
    socket: ClientConnection
    record: Record
    page: str = ""
    query: str = ""
    widgets: dict[str, tuple[str, str]] = field(default_factory=dict)  # by label: its id and its fragment
    polls: dict[str, float] = field(default_factory=dict)  # the progress bars' intervals, by fragment

    @classmethod
    async def arrive(cls, address: str, record: Record) -> "Visitor":
        socket = await connect(
            f"{address.replace('http', 'ws')}/_stcore/stream",
            max_size=None,
            ping_interval=None,
            open_timeout=60,
            proxy=None,
        )
        return cls(socket, record)

    async def open(self, page: str, query: str = "") -> None:
        self.page, self.query = "" if page == "home" else page, query
        await self._rerun()

    async def click(self, label: str) -> None:
        await self._use(label, trigger_value=True)

    async def type(self, label: str, text: str) -> None:
        await self._use(label, string_value=text)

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
        while self._take(ForwardMsg.FromString(await self.socket.recv(decode=False))):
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
        elif kind == "page_info_changed":
            self.query = message.page_info_changed.query_string
        elif kind == "delta" and (name := message.delta.new_element.WhichOneof("type")):
            element = getattr(message.delta.new_element, name)
            if name == "heading" and element.tag == "h1":  # the whole page is being drawn again
                self.polls.clear()
            elif name in ("button", "text_input"):
                self.widgets[element.label] = element.id, message.delta.fragment_id
            elif name == "exception" or (name == "alert" and element.format == Alert.ERROR):
                self.record.errors.append(
                    f"{self.page}?{self.query}: {element.message if name == 'exception' else element.body}"
                )
        return kind != "script_finished" or message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
