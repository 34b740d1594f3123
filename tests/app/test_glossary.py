"""The glossary's entries in each language. tests/browser/test_frame.py has them on a page."""

import re
from collections import Counter

import pytest

from embedui import shell
from embedui.frame import language
from embedui.widgets import glossary


@pytest.fixture(params=language.NAMES)
def entries(request, monkeypatch):
    monkeypatch.setattr(language, "current", lambda: request.param)
    return [term.entry() for subject in glossary.SUBJECTS for term in subject.TERMS]


def test_each_spelling_leads_to_one_definition(entries):
    assert not [entry["name"] for entry in entries if not entry["definition"].endswith((".", "。"))]
    spellings = Counter(text.lower().replace(" ", "") for entry in entries for text in entry["spellings"])
    assert not [text for text, count in spellings.items() if count > 1 or len(text) < 2]
    assert {"pmi", "svd", "cbow", "weat", "f1"} <= set(spellings)


def test_the_frames_script_holds_nothing_that_streamlit_would_take_for_a_tag(entries):
    script = shell._script.__wrapped__("").removeprefix("<script>").removesuffix("</script>")
    assert entries[0]["definition"] in script
    assert not re.findall(r"<[/\w!].{0,20}", script)
