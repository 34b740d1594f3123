"""What the app needs of Streamlit's private API. After an upgrade, a failure here names what changed.

test_downloads.py tries held files against Streamlit's own store, and the browser tests try the Back button.
"""

import ast
import dataclasses
import pkgutil
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
INTERNALS = ROOT / "embedui" / "frame" / "streamlit_internals.py"
CONTEXT = "streamlit.runtime.scriptrunner:ScriptRunContext"
FILES = "streamlit.runtime.media_file_manager:MediaFileManager"
NEEDED = [  # Streamlit's object, its member, and the function of ours that uses it
    ("streamlit.runtime.scriptrunner", "get_script_run_ctx", "in_script"),
    (CONTEXT, "session_id", "session_id"),
    (CONTEXT, "is_history_navigation", "went_back"),
    (CONTEXT, "fragment_storage", "stop_timers"),
    (CONTEXT, "_enqueue", "fixed_part"),
    (CONTEXT, "main_script_path", "fixed_part"),
    ("streamlit.delta_generator:DeltaGenerator", "_cursor", "fixed_part"),
    ("streamlit.delta_generator:DeltaGenerator", "_ancestor_block_types", "in_popover"),
    ("streamlit.delta_generator_singletons", "get_last_dg_added_to_context_stack", "in_popover"),
    ("streamlit.runtime:Runtime", "is_active_session", "is_connected"),
    ("streamlit.runtime:Runtime", "media_file_mgr", "hold_file"),
    (FILES, "add", "serve_file"),
    ("streamlit.runtime.memory_media_file_storage", "_calculate_file_id", "hold_file"),
    (FILES, "clear_session_refs", "release_file"),
    (FILES, "remove_orphaned_files", "release_file"),
    ("streamlit.logger", "get_logger", "server_log"),
    ("streamlit.cli_util", "open_browser", "open_browser"),
    ("streamlit.config", "is_manually_set", "open_browser"),
    ("streamlit.web.server.server_util", "get_display_address", "open_browser"),
    ("streamlit.web.server.server_util", "get_url", "open_browser"),
]


@pytest.mark.parametrize(("owner", "member", "user"), NEEDED)
def test_streamlit_still_has(owner, member, user):
    found = pkgutil.resolve_name(owner)
    fields = [field.name for field in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else []
    assert member in [*dir(found), *fields], f"streamlit_internals.{user} needs {owner}.{member}"


def run(script):
    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception
    return app


def test_only_a_pages_thread_has_a_session():
    def script():
        from concurrent.futures import ThreadPoolExecutor

        import streamlit as st

        from embedui.frame.streamlit_internals import in_script, session_id, went_back

        def facts():
            return in_script(), session_id() == "server", went_back()

        with ThreadPoolExecutor() as pool:
            st.session_state["facts"] = [facts(), pool.submit(facts).result()]

    assert run(script).session_state["facts"] == [(True, False, False), (False, True, False)]


def test_a_popover_is_seen_from_a_container_inside_it():
    def script():
        import streamlit as st

        from embedui.frame.streamlit_internals import in_popover

        with st.popover("a"), st.container():
            inside = in_popover()
        with st.expander("b"):
            st.session_state["seen"] = [inside, in_popover()]

    assert run(script).session_state["seen"] == [True, False]


def test_stopping_timers_leaves_a_late_tick_no_fragment_to_run():
    def script():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from embedui.frame.streamlit_internals import stop_timers

        st.fragment(lambda: None, run_every=1)()
        storage = get_script_run_ctx().fragment_storage
        (fragment,) = storage._fragments
        before = storage.contains(fragment)
        stop_timers()
        st.session_state["stored"] = [before, storage.contains(fragment)]

    assert run(script).session_state["stored"] == [True, False]


def test_the_run_cache_reaches_neither_the_next_run_nor_another_tab():
    def script():
        import streamlit as st

        from embedui.frame.streamlit_internals import run_cache

        before = dict(run_cache())
        run_cache()["name"] = "ann"
        st.session_state["cached"] = [before, run_cache()]

    for app in (run(script).run(), run(script)):
        assert app.session_state["cached"] == [{}, {"name": "ann"}]


def test_a_fixed_part_is_drawn_once_and_replayed_in_its_place():
    def script():
        import streamlit as st

        from embedui.frame.streamlit_internals import fixed_part

        def draw():
            st.session_state["drawn"] = True
            st.text("fixed")

        st.text("above")
        fixed_part("tested", draw)
        st.text("below")

    first, second = run(script), run(script)
    for app in (first, second):
        assert [text.value for text in app.text] == ["above", "fixed", "below"]
    assert "drawn" in first.session_state and "drawn" not in second.session_state


def private_uses(source):
    """DeltaGenerator is the type that Streamlit's public functions return."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("streamlit."))
        elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "streamlit":
            if node.module != "streamlit.typing":
                yield from (alias.name for alias in node.names if alias.name != "DeltaGenerator")
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            is_private = node.attr.startswith("_") and not node.attr.startswith(("__", "_asdict", "_replace"))
            is_module = owner == "st" and node.attr in ("runtime", "proto", "elements", "logger", "web")
            if is_module or (is_private and owner not in ("self", "os", "sys")):
                yield ast.unparse(node)


@pytest.mark.parametrize(
    "source",
    ["from streamlit import runtime", "import streamlit.proto", "box._cursor", "st.runtime.exists()"],
)
def test_each_kind_of_private_use_is_found(source):
    assert list(private_uses(source))


def test_no_other_file_uses_private_api():
    paths = {ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("embedui/**/*.py")} - {INTERNALS}
    assert not {(path.name, use) for path in paths for use in private_uses(path.read_text("utf-8"))}
