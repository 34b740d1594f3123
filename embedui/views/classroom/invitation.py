"""The screen for the projector: where to go, the class's code, and its QR code."""

import ipaddress
import socket
from urllib.parse import urlencode, urlsplit

import psutil
import streamlit as st

from embedcore.classroom.members import Instructor
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.limits import profile
from embedcore.resources.machine import is_loopback
from embedui.frame import access, lazy_containers, url
from embedui.frame.escaping import escape
from embedui.frame.language import shown, tr
from embedui.views.classroom import settings
from embedui.walkthrough import guide, lesson
from embedui.walkthrough.steps import CLASS_LESSON, LECTURES

MAX_ADDRESS = 200


def network_address() -> str | None:
    """This machine's address on its network. 192.168 comes first, as 172.17 is often Docker's own."""
    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in is_up and entry.family == socket.AF_INET
    ]
    usable = (str(address) for address in found if not (address.is_loopback or address.is_link_local))
    return min(
        usable,
        key=lambda address: (address.startswith("172."), not address.startswith("192.168.")),
        default=None,
    )


def app_address(page_url: str, is_listening_outside: bool) -> str:
    """The address for students. An instructor at the server itself has localhost in the address bar."""
    parts = urlsplit(page_url)
    if is_loopback(parts.hostname or "") and is_listening_outside and (host := network_address()):
        parts = parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host)
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/classroom')}"


def show_invitation(instructor: Instructor) -> None:
    import segno

    listens_on = st.get_option("server.address") or ""
    is_open = profile() == "hosted" and not (listens_on and is_loopback(listens_on))
    usual = app_address(st.context.url or f"http://localhost:{st.get_option('server.port')}", is_open)
    if profile() == "local":
        st.warning(
            tr(
                "Students cannot reach this app, as it accepts only this computer. Start it with "
                "`{command}`. The class will still be here.",
                command=access.COMMAND,
            )
        )
    board = st.container()
    _lectures(instructor)
    settings.show_new_phrase(instructor)
    with lazy_containers.expander(tr("The address is wrong"), "class-address"):
        address = url.text(tr("Address at which students reach this app"), "address", usual, width=520)
    if len(address := address.strip().rstrip("/") or usual) > MAX_ADDRESS:
        raise InputError("An address may have at most {most} characters.", most=MAX_ADDRESS)
    page, state = f"{address if '://' in address else f'http://{address}'}/join", instructor.room.state
    link = f"{page}?{urlencode({'code': instructor.code, 'invitation': state.invitation})}"
    picture = segno.make(link, error="m").svg_data_uri(light="white", omitsize=True)
    note = "" if state.is_joinable else f"<p>{escape(tr('The class is closed to new students.'))}</p>"
    board.html(
        f'<div class="wv-invitation"><img src="{escape(picture)}" alt="{escape(tr("QR code for joining"))}">'
        f"<div><p>{escape(tr('Scan the QR code, or open this address and enter the class code.'))}</p>"
        f'<p><a href="{escape(link)}" target="_blank">{escape(page.removeprefix("http://"))}</a></p>'
        f"<code>{instructor.code}</code>{note}</div></div>"
    )


def _lectures(instructor: Instructor) -> None:
    titles = {number: lecture.title for number, lecture in LECTURES.items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(tr("Students can follow your steps, and answer each step's question:"), width="content")
        own = {CLASS_LESSON: msg("Your lesson")} if lesson.steps_of(instructor) else {}
        for number, title in (own | titles).items():
            if st.button(shown(title), f"class-lecture-{number}", icon=":material/tour:"):
                guide.go_to(1, number)
