"""A page declares itself in its own script, and one line in navigation.py lists it."""

import ast
import json
import shutil
import subprocess
import sys

import pytest

from embedcore.methods.registry import SPECS
from embedui.frame.navigation import PAGES, SITE, script

NEW_PAGE = """
from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters

PAGE = Page(
    title=msg("Frequency"),
    question=msg("How common is a word?"),
    icon="tag",
    group=LEARN,
    is_lesson=True,
    follow=lambda now: {"corpus": now.corpus},
    parameters=Parameters(per_corpus="word", other="note"),
)

if __name__ == "__main__":
    import streamlit as st

    from embedui import shell
    from embedui.frame import url
    from embedui.widgets.pickers import pick_corpus

    with shell.page("frequency"):
        st.markdown(f"corpus {pick_corpus('animals')}")
        url.text("Word", "word")
        url.text("Note", "note")
"""
VISIT = """
import json
import sys
from streamlit.testing.v1 import AppTest
from embedui.queries import warm_up

warm_up.start = warm_up.before_the_first_page = lambda: None
app = AppTest.from_file("app.py", default_timeout=100)

def visit(page, app=app, **query):
    app.switch_page(f"pages/{page}.py").query_params = query
    assert not app.run().exception and not app.error, app.exception
    return {name: value[-1] if isinstance(value, list) else value for name, value in app.query_params.items()}

visit("frequency")
found = {"views": [name for name in sys.modules if name.startswith("embedui.views")]}
found["heading"] = [app.title[0].value, *(text.value for text in app.main.markdown)]
found["sidebar"] = [link.proto.label for link in app.sidebar.get("page_link")]
app.text_input("frequency.word").set_value("cat").run()
app.text_input("frequency.note").set_value("mine").run()
visit("counts", corpus="animals")
app.selectbox("counts.corpus").set_value("royalty").run()
found["followed"] = visit("frequency")
chinese = AppTest.from_file("app.py", default_timeout=100)
visit("frequency", chinese, lang="zh")
found["chinese"] = chinese.main.markdown[-1].value
print(json.dumps(found))
"""
READS = {"get", "get_choice", "get_number"}
WIDGETS = {"select", "switch", "tabs", "multiselect", "number", "slider", "select_slider", "toggle", "text"}
PICKERS = {"select_fitted", "ask_words", "pick_several_vectors"}
SHARED = {"view", "corpus"}
# Tasks and Documents both show it.
SHARED_VIEW = list(ast.walk(ast.parse((SITE / "embedui/widgets/classifier/results.py").read_text("utf-8"))))


def test_a_page_is_added_by_one_file_and_one_line(tmp_path):
    for folder in ("embedui", "pages"):
        shutil.copytree(SITE / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(SITE / "app.py", tmp_path)
    (tmp_path / "embedcore").symlink_to(SITE / "embedcore")
    (tmp_path / "pages/frequency.py").write_text(NEW_PAGE)
    navigation, line = tmp_path / "embedui/frame/navigation.py", '    "counts",\n'
    navigation.write_text(navigation.read_text("utf-8").replace(line, f'{line}    "frequency",\n'), "utf-8")
    (tmp_path / "visit.py").write_text(VISIT)

    done = subprocess.run(
        [sys.executable, "visit.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["heading"] == ["Frequency", "How common is a word?", "corpus animals"]
    assert found["sidebar"][4:7] == ["Counts", "Frequency", "Skip-gram"]
    assert found["views"] == [], "the sidebar imported the views of other pages"
    assert found["followed"] == {"corpus": "royalty", "note": "mine"}
    assert found["chinese"] == "corpus animals_zh"


def test_every_script_is_listed():
    assert {script(name) for name in PAGES} == {
        "app.py",
        *(f"pages/{p.name}" for p in SITE.glob("pages/*.py")),
    }


def nodes_of(page):
    """Of its script and its views, apart from the declaration."""
    paths = [SITE / script(page), *SITE.glob(f"embedui/views/{page}/**/*.py")]
    statements = (statement for path in paths for statement in ast.parse(path.read_text("utf-8")).body)
    return [node for s in statements if not ast.unparse(s).startswith("PAGE =") for node in ast.walk(s)]


def parameters_in(call):
    """The URL parameters that a call names literally."""
    owner, _, function = ast.unparse(call.func).rpartition(".")
    if (owner, function) == ("url", "put"):
        return [keyword.arg for keyword in call.keywords if keyword.arg]
    is_widget = function in PICKERS or (owner == "url" and function in WIDGETS)
    named = call.args[1:2] if is_widget else call.args[:1] if owner == "url" and function in READS else []
    return [name.value for name in named if isinstance(name, ast.Constant)]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_declares_the_parameters_that_it_uses(page):
    nodes, declared = nodes_of(page), PAGES[page].parameters.names
    used = {name for node in nodes if isinstance(node, ast.Call) for name in parameters_in(node)}
    assert not used - SHARED - set(declared), "say whether these outlive a change of corpus or vectors"
    strings = {node.value for node in [*nodes, *SHARED_VIEW] if isinstance(node, ast.Constant)}
    assert not set(declared) - used - strings - set(SPECS), "the page no longer has these"
    assert len(set(declared)) == len(declared)
