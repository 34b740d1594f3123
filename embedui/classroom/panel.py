"""The live panel: as a part of a page of the app, and as the small page that students open on a phone."""

import base64
import hashlib
import html
import json
from functools import cache
from pathlib import Path
from string import Template

import streamlit as st

from embedcore.classroom.members import Member
from embedcore.classroom.questions import in_language
from embedcore.classroom.screen import stamp_of
from embedcore.messages import msg
from embedui.frame import components, language, url
from embedui.session.session_workspace import COOKIE_NAME, KEY_SCRIPT, browser_key

TEXT = {
    "code": msg("Class code"),
    "name": msg("Your name"),
    "personalCode": msg("Personal code"),
    "join": msg("Join"),
    "ended": msg("This browser is not in that class, or the class has ended."),
    "offline": msg("There is no connection to the server. Trying again…"),
    "unreachable": msg("The server did not answer. Try again."),
    "waiting": msg("You have joined. The next question will appear here."),
    "following": msg("You are following the instructor."),
    "follow": msg("Go to the instructor's step"),
    "answer": msg("Your answer"),
    "guess": msg("Guess"),
    "send": msg("Send"),
    "sending": msg("Sending…"),
    "delayed": msg(
        "Not sent yet. Your answer is kept on this device, and will be sent when the server is back."
    ),
    "sent": msg("Sent. You can change your answer until the round closes."),
    "closed": msg("This round is closed."),
    "covered": msg("This step's page shows the answer, so it is covered until the answer is revealed."),
    "right": msg("right answer"),
    "otherDevice": msg("Use another device"),
    "personalHelp": msg("Join there with the same name and this personal code. Keep it to yourself."),
}
_FOLLOWS = "class-follows"


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def show_panel(member: Member | None, at: str = "", code: str = "") -> bool:
    """Without a member, it is the form for joining, which starts with `code`.

    `at` is the key of the step that this tab is on. Returns whether it is to go to the instructor's step.
    """
    data = {
        "key": browser_key(),
        "code": member.code if member else code,
        "stamp": stamp_of(member) if member else "",
        "at": at,
        "page": url.page(),
        "language": language.current(),
        "text": language.all_shown(TEXT),
        "style": _source("panel.css"),
    }
    components.mount(
        "class_panel",
        _source("panel.js") + _source("in_app.js"),
        key="class-panel" if member else "class-entry",
        data=data,
        on_follow_change=lambda: st.session_state.update({_FOLLOWS: True}),
        on_stale_change=lambda: None,
    )
    return st.session_state.pop(_FOLLOWS, False)


@cache
def join_page(tag: str) -> tuple[str, str]:
    """The page in a language, and a content security policy that lets only its own script run."""
    store_key = components.named(KEY_SCRIPT, "storeKey")
    script = store_key + _source("panel.js") + _source("join.js")
    text = {name: in_language(message, tag) for name, message in TEXT.items()}
    links = [
        f'<a href="./classroom?lang={tag}">{in_language(msg("Open the whole app"), tag)}</a>',
        *(
            f'<a href="?" hreflang="{other}" lang="{other}">{name}</a>'
            for other, name in language.NAMES.items()
            if other != tag
        ),
    ]
    page = Template(_source("join.html")).substitute(
        language=tag,
        title=in_language(msg("Word Vector Lab"), tag),
        style=_source("panel.css"),
        options=html.escape(json.dumps({"store": COOKIE_NAME, "language": tag, "text": text})),
        links="".join(links),
        script=script,
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return page, f"script-src 'sha256-{digest}'; object-src 'none'; base-uri 'none'"
