"""What Project Gutenberg and WikiExtractor put around a text."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore.text.formats import plain
from tests.sources.builders import pdf, word
from tests.sources.reading import documents, passages, placed, texts

pytestmark = pytest.mark.filterwarnings("error")
HEADER = "The Project Gutenberg eBook of Mud\n\nCopy it freely.\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK MUD ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK MUD ***"
LICENCE = "\n\nDonations keep Project Gutenberg going.\nAsk for a refund.\n"
LAST = "Write in to hear about new eBooks.\n"
STORY = "Gutenberg printed it, and Project Gutenberg typed it."
BOOK = f"{HEADER}{START}\n\n{STORY}\n\n{END}{LICENCE}"


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (START, END),
        ("***START OF THIS PROJECT GUTENBERG EBOOK MUD***", "***END OF THIS PROJECT GUTENBERG EBOOK MUD***"),
        ("*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE ***", END),
        (START, f"End of Project Gutenberg's Mud, by Ann Reed\n\n{END}"),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*", "End of the Project Gutenberg Etext of Mud"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_markers_of_every_age(start, end, encoding):
    book = f"{HEADER}{start}\n\n{STORY}\n\n{end}{LICENCE}"
    assert texts("a.txt", book.replace("\n", "\r\n").encode(encoding)) == [STORY]


def test_text_around_and_between_books_stays():
    assert texts("a.txt", f"Mine.\n{BOOK}{BOOK}{LAST}Mine too.") == ["Mine.", STORY, STORY, "Mine too."]
    assert texts("a.txt", f"{STORY}\n{HEADER}") == [" ".join(f"{STORY} {HEADER}".split())]
    assert texts("a.txt", BOOK + "Mine. " * 8000)[-1].count("Mine.") == 8000


def test_half_a_book():
    assert (
        texts("a.txt", f"{HEADER}{START}\n{STORY}") == texts("a.txt", f"{STORY}\n{END}{LICENCE}") == [STORY]
    )


def test_a_book_in_other_formats():
    paragraphs = BOOK.split("\n\n")
    assert texts("a.html", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)) == [STORY]
    assert texts("a.html", f"<pre>{BOOK}</pre>") == [STORY]
    assert texts("a.docx", word(*paragraphs)) == texts("a.pdf", pdf(BOOK)) == [STORY]


def article(number, title, body):
    return f'<doc id="{number}" url="u?id={number}" title="{title}">\n{body}\n</doc>\n'


@pytest.mark.parametrize("name", ["wiki_00", "wiki.xml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_article_is_a_document(name, encoding):
    source = (
        "\n" + article(1, "Reeds &amp; mud", "Reeds\n\nThey grow.") + article(2, 'The "Weir"', "It holds.")
    )
    data = source.replace("\n", "\r\n").encode(encoding)
    assert [document.fields for document in documents(name, data)] == [
        {"id": "1", "url": "u?id=1", "title": "Reeds & mud"},
        {"id": "2", "url": "u?id=2", "title": 'The "Weir"'},
    ]
    assert texts(name, data) == ["Reeds They grow.", "It holds."]
    assert [line for line, text in placed(name, data) if not text.startswith("<")] == [3, 8]


def whole_and_numbered(source, size):
    """The passages, read in pieces of this size. Together they are the file, as the split "spaces" needs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain, "BLOCK_CHARS", size)
        found = documents("a", source, encoding="utf-8")
    before = ""
    for passage in (passage for document in found for passage in document.passages):
        assert passage.number == before.count("\n") + 1
        before += passage.text
    assert before == source
    return found


BODIES = st.lists(st.sampled_from(["Otters swim.", "", "a <doc> b", "河", "Gutenberg"])).map("\n".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text('ab "<&', max_size=6), BODIES), min_size=1), st.integers(20, 200))
def test_articles_come_back_wherever_the_pieces_end(articles, size):
    source = "".join(article(n, html.escape(title), body) for n, (title, body) in enumerate(articles))
    found = whole_and_numbered(source, size)
    bodies = ["".join(p.text for p in document.passages if p.layout == "prose") for document in found]
    assert [document.fields["title"] for document in found] == [title for title, _ in articles]
    assert bodies == [body + "\n" for _, body in articles]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(BODIES, min_size=1), st.integers(20, 200))
def test_books_come_back_wherever_the_pieces_end(bodies, size):
    source = "".join(f"{HEADER}{START}\n{body}\n{END}{LICENCE}" for body in bodies)
    (document,) = whole_and_numbered(source, size)
    assert [p.text for p in document.passages if p.layout == "prose"] == [f"\n{body}\n" for body in bodies]
    assert document.passages == passages("a", source, encoding="utf-8")
