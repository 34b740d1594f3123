"""From a file of each kind to tokens, and back to the sentence as it was written."""

import pytest

import embedcore as ec
from embedcore.io import Upload
from tests.sources.builders import pdf, word
from tests.sources.test_conll import TREEBANK
from tests.sources.test_subtitles import SRT
from tests.sources.test_web_pages import PAGE
from tests.sources.test_wrappers import BOOK, STORY, article
from tests.sources.test_xml import TALKS

pytestmark = pytest.mark.filterwarnings("ignore")
WIKI = article(1, "Mud", "Mud\n\nIt is wet.") + article(2, "Weir", "Weir\n\nIt holds.")
FILES = {
    "a.html": (PAGE, "pond", "They swim in the café’s pond & sleep.", "paragraph 2"),
    "a.xml": (TALKS, "hives", "Hives hum.", "line 13"),
    "a.pdf": (
        pdf("Mud.", "The govern-\n2", "ment met. Rain."),
        "government",
        "The government met.",
        "page 2",
    ),
    "a.docx": (word("Mud", "Otters swim. Herons wait."), "herons", "Herons wait.", "paragraph 2"),
    "a.srt": (SRT, "ladder", "Where did you leave the ladder last night?", "line 3"),
    "a.conllu": (TREEBANK, "dem", "Otter zum Fluss", "line 1"),
    "a.txt": (BOOK, "gutenberg", STORY, "line 7"),
    "wiki_00": (WIKI, "holds", "It holds.", "line 9"),
}


def upload(name):
    content = FILES[name][0]
    return Upload(name, content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize("name", FILES)
def test_a_word_leads_back_to_its_place(name):
    _, token, sentence, place = FILES[name]
    found = ec.load_corpus(upload(name)).concordance(token).iloc[0]
    assert (found["sentence"], found["source"]) == (sentence, f"{name}, {place}")


@pytest.mark.parametrize("name", ["a.txt", "wiki_00"])
def test_the_split_spaces_keeps_wrappers(name):
    lines = [line.split() for line in FILES[name][0].split("\n") if line]
    assert list(ec.load_corpus(upload(name), split="spaces", lowercase=False).sentences()) == lines
