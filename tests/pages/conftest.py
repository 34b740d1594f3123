import html
import json
import re
import shutil
import time
from pathlib import Path

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import AppTest

from embedcore import messages
from embedcore.tasks.settings import ClassifierSettings
from embedui.frame.navigation import script
from embedui.jobs.job_queue import QUEUE
from embedui.queries import encoders
from embedui.session import runs
from embedui.widgets import figure_menu
from tests import tiny_encoder
from tests.pages import screen

APP = Path(__file__).parents[2] / "app.py"


class EveryPopover(set):
    def __contains__(self, key):
        return True

    def __bool__(self):
        return True


class Visitor:
    """One browser tab, through AppTest."""

    def __init__(self):
        self.app = AppTest.from_file(str(APP), default_timeout=120)
        self.app.session_state["unfolded"] = EveryPopover()

    def open(self, page, **query):
        self.page = page
        self.app.switch_page(script(page))
        self.app.query_params = {name: str(value) for name, value in query.items()}
        return self.settle()

    def settle(self):
        """Run the page until no work is outstanding, as its progress bars would."""
        self.app.run()
        deadline = time.monotonic() + 400
        while self.app.get("progress") and not self.app.exception:
            assert time.monotonic() < deadline, "the page never finished"
            for _ in range(150):
                time.sleep(0 if QUEUE.is_idle() else 0.02)
            self.app.run()
        assert not self.app.exception, self.app.exception[0].value + "\n".join(
            self.app.exception[0].stack_trace
        )
        return self

    def set(self, **values):
        """Change widgets, by the names of their URL parameters."""
        for name, value in values.items():
            self.widget(name).set_value(value)
        return self.settle()

    def widget(self, name):
        keys = ((widget, getattr(widget, "key", None) or "") for widget in self.app)
        return next(widget for widget, key in keys if key.partition("#")[0] == f"{self.page}.{name}")

    def click(self, label):
        next(button for button in self.app.button if label in (button.label, button.key)).click()
        return self.settle()

    def upload(self, name, text):
        self.app.file_uploader[0].set_value((name, text.encode(), "text/plain"))
        return self.settle()

    @property
    def query(self):
        return {
            name: value[-1] if isinstance(value, list) else value
            for name, value in self.app.query_params.items()
        }

    @property
    def errors(self):
        return unescaped(" ".join(error.value for error in self.app.error))

    @property
    def notices(self):
        return unescaped(" ".join(notice.value for notice in self.app.info))

    @property
    def components(self):
        drawn = (json.loads(element.proto.json) for element in self.app.get("bidi_component"))
        return [_on_screen(data) for data in drawn if "workspace" not in data and "reply" not in data]

    def _shown_of(self, text):
        """Of a step-through's texts the browser shows one: a stage, or its question."""
        if not re.match(r">( \*\*1\. |\n\n>)", text):
            return text
        deck = next(data for data in self.components if "slides" in data)
        stage = text.split("\n\n")[deck["stage"] - 1]
        is_shown = ("= \\;?" in stage) == (deck["html"] == deck["cover"])
        return re.sub(r"(?m)^> ", "", stage) if is_shown else ""

    @property
    def session(self):
        return self.app.session_state["session"]

    @property
    def manager(self):
        return self.app.session_state["run-manager"]

    def other_tab(self):
        """The same browser after a reload, or in a second tab."""
        other = Visitor()
        other.app.session_state["workspace-key"] = self.app.session_state["workspace-key"]
        return other

    def figure(self, name):
        return next(data["html"] for data in self.components if data.get("name") == name)

    def rows(self, name):
        rows = re.findall(r"<tr.*?</tr>", self.figure(name))[1:]
        return [
            [html.unescape(cell) for cell in re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", row)] for row in rows
        ]

    @property
    def scenes(self):
        return [data["scene"] for data in self.components if "scene" in data]

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "warning", "success", "latex")
        elements = (element for kind in kinds for element in getattr(self.app, kind))
        return unescaped("\n".join(self._shown_of(element.value) for element in elements))

    @property
    def untranslated(self):
        return screen.untranslated(self)

    @property
    def ill_written_numbers(self):
        return screen.ill_written_numbers(self)


def _on_screen(data):
    """A step-through's pictures, as deck.js chooses among them."""
    if "slides" not in data:
        return data
    is_covered = data["cover"] and data["revealed"] != [data["update"], data["stage"]]
    return data | ({"html": data["cover"]} if is_covered else data["slides"][data["stage"] - 1])


def unescaped(markdown):
    return re.sub(r"\\([^\w\s])|\u2060", r"\1", markdown).replace("\\_", "_")


@pytest.fixture(scope="package", autouse=True)
def only_our_components():
    """Each new AppTest would search every installed package for components, and compile the pages again."""
    with pytest.MonkeyPatch.context() as patch:
        scripts = ScriptCache()
        for module in ("app_test", "local_script_runner"):
            patch.setattr(f"streamlit.testing.v1.{module}.ScriptCache", lambda: scripts)
        patch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
        yield


@pytest.fixture
def visitor():
    return Visitor()


@pytest.fixture
def ask(monkeypatch):
    """What the browser's menu would ask, and the server's reply."""
    waiting, install = [], figure_menu.install

    def answering(page):
        if waiting:
            figure_menu.handle_request(waiting.pop())
        install(page)

    monkeypatch.setattr(figure_menu, "install", answering)

    def ask(visitor, key, **request):
        waiting.append({"id": "1", "action": "add", "key": key, "note": ""} | request)
        return visitor.settle().app.session_state["figures"].reply

    return ask


@pytest.fixture
def stranger():
    return Visitor()


@pytest.fixture
def foreigner(monkeypatch):
    """A visitor whose language is the pseudo-locale."""
    english = messages.catalogue
    monkeypatch.setattr(messages, "catalogue", lambda name: screen.PSEUDO if name == "qps" else english(name))
    visitor = Visitor()
    visitor.app.session_state["language"] = "qps"
    return visitor


def _replace_glosses(monkeypatch, sample):
    """The pages' runs on `glosses` take this sample of it."""
    whole = runs.need_corpus
    monkeypatch.setattr(runs, "need_corpus", lambda name: sample if name == "glosses" else whole(name))
    return sample


@pytest.fixture
def glosses_2500(monkeypatch, glosses):
    return _replace_glosses(monkeypatch, glosses.subset(2500))


@pytest.fixture
def glosses_25000(monkeypatch, glosses):
    return _replace_glosses(monkeypatch, glosses.subset(25_000))


@pytest.fixture
def one_epoch(monkeypatch):
    monkeypatch.setattr(ClassifierSettings, "epochs_for", lambda *_, **__: 1)


@pytest.fixture
def own_run(visitor):
    visitor.open("train", corpus="animals", method="count", run="animals:svd").click("Train")


@pytest.fixture
def collected_table(visitor, ask):
    ask(visitor.open("explore", vectors="animals:count", view="neighbours", word="cat"), "neighbours")


@pytest.fixture
def places(monkeypatch, tmp_path):
    """Of the offered encoders, each now a tiny one."""
    yield tiny_encoder.offer(monkeypatch, tmp_path)
    encoders.ENCODER_CACHE.release()


@pytest.fixture
def downloaded(places, tiny_folder):
    for place in places.values():
        shutil.copytree(tiny_folder, place)
