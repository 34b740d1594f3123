import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError
from embedcore.resources.limits import MB
from tests.files.test_limits import refused_cheaply
from tests.sources.builders import zip_of
from tests.sources.reading import documents, passages, placed, texts

pytestmark = pytest.mark.filterwarnings("error")
TALK = """<file id="{0}">
  <head>
    <speaker>Speaker {0}</speaker>
    <transcription>
      <seekvideo id="10">Bees dance.</seekvideo>
      <seekvideo id="20" />
      <seekvideo id="30">Hives hum.</seekvideo>
    </transcription>
  </head>
  <content>Bees dance.
Hives hum.</content>
</file>
"""
TALKS = f'<?xml version="1.0" encoding="UTF-8"?>\n<xml language="en">\n{TALK.format(1)}{TALK.format(2)}</xml>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_talk_is_a_document_and_is_read_once(encoding):
    archive = zip_of({"talks.xml": TALKS.replace("\n", "\r\n").encode(encoding)})
    with pytest.warns(UserWarning, match="only the text of its 'content' elements.*column.*'xml' for all"):
        found = documents("a.zip", archive)
    assert [talk.fields for talk in found] == [{"id": f"{n}", "speaker": f"Speaker {n}"} for n in (1, 2)]
    assert [(p.number, p.text) for talk in found for p in talk.passages] == [
        (line, "Bees dance.\nHives hum.") for line in (12, 24)
    ]


def test_the_column_names_an_element():
    assert texts("a.xml", TALKS, column="Speaker") == ["Speaker 1", "Speaker 2"]
    assert texts("a.xml", TALKS, column="xml")[:3] == ["Speaker 1", "Bees dance.", "Hives hum."]
    with pytest.raises(InputError, match="Did you mean 'content'"):
        texts("a.xml", TALKS, column="contents")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<a><b>One</b><c>Two</c></a>", ["One", "Two"]),
        ("<a>An <hi>ot</hi>ter<lb/>swims</a>", ["An otter swims"]),
        ("<a><s><w>An</w><w>otter</w></s><s><w>Mud</w></s></a>", ["An otter", "Mud"]),
        ('<t:a xmlns:t="u"><t:text>Otters</t:text></t:a>', ["Otters"]),
        ("<a><![CDATA[1 < 2]]> caf&eacute;&#33;<!-- no --><?no no?></a>", ["1 < 2 café!"]),
        ('<!DOCTYPE a [<!ENTITY o "ott"><!ENTITY s "&o;ers">]><a>&s; swim</a>', ["otters swim"]),
    ],
)
def test_shapes(body, expected):
    assert texts("a.xml", body) == texts("a.txt", f'\n<?xml version="1.0"?>{body}') == expected


def test_nothing_outside_the_file_is_read(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    (dtd := tmp_path / "a.dtd").write_text('<!ENTITY e "private">')
    for doctype in (
        f'[<!ENTITY e SYSTEM "{private.as_uri()}">]',
        f'SYSTEM "{dtd.as_uri()}"',
        f'[<!ENTITY % p SYSTEM "{dtd.as_uri()}"> %p;]',
    ):
        with pytest.warns(UserWarning, match="left out 1 entity"):
            assert texts("a.xml", f"<!DOCTYPE a {doctype}><a>one&e;two</a>") == ["one two"]


DOUBLING = ['<!ENTITY e0 "ha">', *(f'<!ENTITY e{n} "&e{n - 1};&e{n - 1};">' for n in range(1, 40))]
LONG = f'<!ENTITY e "{"ha" * 50_000}">'


@pytest.mark.parametrize(
    ("declared", "body"),
    [
        ("".join(DOUBLING), "<a>&e39;</a>"),
        ("".join(reversed(DOUBLING)), "<a>&e39;</a>"),
        ("".join(DOUBLING).replace("&", "&#38;"), "<a>&e39;</a>"),
        (LONG, f"<a>{'&e;' * 90}</a>"),
        (LONG, f"<a b='{'&e;' * 90}'>c</a>"),
        (f'<!ENTITY e "{"<b/>" * 1000}">', f"<a>{'&e;' * 200}</a>"),
        ('<!ENTITY e "&e;">', "<a>&e;</a>"),
    ],
    ids=range(7),
)
def test_entities_cannot_blow_up(declared, body):
    with refused_cheaply("entit", memory=5 * MB):
        texts("a.xml", f"<!DOCTYPE a [{declared}]>{body}", encoding="utf-8")


def test_a_default_attribute_is_not_copied_into_every_element():
    source = '<!DOCTYPE a [<!ATTLIST text b CDATA "long">]><a><text>one</text></a>'
    assert documents("a.xml", source)[0].fields == {}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n<a>\n<b>cut</a>", r"mismatched tag, on line 3.*\.html"),
        ("<a b='only here'/>", "without text"),
        ("<a>" * 300, "nested too deeply"),
    ],
    ids=range(3),
)
def test_refusals(body, cause):
    with pytest.raises(InputError, match=cause):
        texts("a.xml", body)


def test_the_advice_for_broken_xml_works():
    broken = '<?xml version="1.0"?>\n<post>Reeds & mud</post>\n<post>Otters</post>'
    assert texts("a.html", broken) == ["Reeds & mud Otters"]


def test_the_tree_must_fit_in_memory(lower_limits):
    lower_limits(run_bytes=MB)
    with pytest.raises(InputError, match="limit on this server"):
        passages("a.xml", f"<a>{'<b/>' * 10_000}c</a>")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.text('ab <>&"é河').map("a{}b".format))))
def test_each_text_comes_back_with_its_line(records):
    source, expected = "<all><r><text>first</text></r>", [(1, "first")]
    for gap, text in records:
        source += "<r>" + "\n" * gap
        expected.append((source.count("\n") + 1, text))
        source += f"<text>{html.escape(text)}</text></r>"
    assert placed("a.xml", source + "</all>", encoding="utf-8") == expected
