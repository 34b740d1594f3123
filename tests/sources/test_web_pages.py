import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError
from tests.sources.reading import documents, placed, texts

pytestmark = pytest.mark.filterwarnings("error")
PAGE = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>The
 weir</title><style>p { color: red }</style><script>let tag = "<p>no</p>";</script></head>
<body><h1>Otters</h1><!-- a note -->
<p>They <b>sw</b>im in the caf&eacute;&#8217;s
   pond &amp; sleep.<p hidden>Not <i>shown</i></p>
<ul><li>Reeds<li>Mud</ul><table><tr><td>One<td>Two</table>
<ruby>河<rt>かわ</rt></ruby><svg><title>An icon</title></svg></body></html>"""
SHOWN = ["Otters", "They swim in the café’s pond & sleep.", "Reeds", "Mud", "One", "Two", "河"]


@pytest.mark.parametrize("name", ["a.html", "A.HTM", "saved.txt", "index"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_what_a_page_shows_is_read(name, encoding):
    data = PAGE.replace("\n", "\r\n").encode(encoding)
    assert texts(name, data) == SHOWN
    assert documents(name, data)[0].fields == {"title": "The weir"}


def test_paragraphs_are_numbered_and_breaks_keep_words_apart():
    page = "<p>a<br>b<br><br>c</p><p></p><pre>d\n e</pre>f<img src=x>g"
    assert placed("a.html", page) == [(1, "a\nb\n\nc"), (2, "d\n e"), (3, "f g")]


@pytest.mark.parametrize(
    "page",
    [
        "<html><body><p>first</p></body></html><p>last</p>",
        "<html><body>first</body></html><html><body>last</body></html>",
        "<title>t</title><main>first</main><section>last",
        "<div>first" + "<div><font>" * 3000 + "last",
        "<p>first</b></div></table><p>last",
    ],
    ids=range(5),
)
def test_broken_markup_loses_no_text(page):
    assert texts("a.html", page) == ["first", "last"]


def test_endless_nesting_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        texts("a.html", "<b>" * 20_000)


def test_a_page_under_the_name_of_a_table_is_a_failed_download():
    with pytest.raises(InputError, match="web page"):
        texts("reviews.csv", PAGE)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["p", "div", "h2"]), st.text('ab <>&;"é河', min_size=1))))
def test_each_block_comes_back(blocks):
    page = "".join(f"<{tag}><i>{html.escape(t[:2])}</i>{html.escape(t[2:])}</{tag}>" for tag, t in blocks)
    expected = [" ".join(text.split()) for _, text in blocks if text.strip()]
    assert texts("a.html", page, encoding="utf-8") == expected
