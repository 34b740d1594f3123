"""The local profile may fill this machine's disk and memory, so only a browser on this machine gets it."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st

from embedcore.resources.limits import profile
from embedcore.resources.machine import is_loopback
from embedui.frame.language import tr

COMMAND = "embedcore app --hosted"  # not translated
PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def is_local_visitor(peer: str | None, headers: Mapping[str, str]) -> bool:
    """Streamlit gives no peer for 127.0.0.1 and ::1.

    A proxy on this machine is a loopback peer too, and so is a site that rebinds its name to 127.0.0.1.
    They show in the headers.
    """
    headers = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(PROXY_HEADERS) for name in headers):
        return False
    urls = ["//" + headers.get("host", "localhost"), headers.get("origin", "//localhost")]
    try:
        return all(
            is_loopback(host or "") for host in [peer or "::1", *(urlsplit(url).hostname for url in urls)]
        )
    except ValueError:
        return False


def _is_allowed() -> bool:
    if profile() != "local":
        return True
    # Streamlit's agent API gives no peer for any caller, so only the server's own address can vouch for one.
    if st.get_option("server.enableAgentApi") and not is_loopback(st.get_option("server.address") or ""):
        return False
    headers = st.context.headers  # a test's session has none
    return not headers or is_local_visitor(st.context.ip_address, headers)


def stop_unless_allowed() -> None:
    if _is_allowed():
        return
    address = f"localhost:{st.get_option('server.port')}"
    st.title(tr("This app is private"), anchor=False)
    st.markdown(
        tr(
            "This app accepts visitors only from the computer that runs it. On that computer, open "
            "`{address}`. To let other people in, start the app with `{command}`.",
            address=address,
            command=COMMAND,
        )
    )
    st.stop()
