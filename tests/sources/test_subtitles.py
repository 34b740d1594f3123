import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError
from tests.sources.reading import placed, texts

pytestmark = pytest.mark.filterwarnings("error")
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}Where did you leave
<font color="#fff">the ladder</font>

2
00:00:02,100 --> 00:00:03,000 X1:10 X2:20
last night?

3
00:00:04,000 --> 00:00:05,000
<i>Behind shed 12.</i>
"""
VTT = """WEBVTT - a title
Language: en

STYLE
::cue { color: red }

NOTE not spoken

opening
00:01.000 --> 00:02.000 align:start
<v Ann Reed>Where did you leave
<c.loud>the ladder</c>

00:02.100 --> 00:03.000
last&nbsp;night?

00:04.000 --> 00:05.000
Behind <00:04.500>shed 12.
"""


@pytest.mark.parametrize(("name", "source"), [("a.srt", SRT), ("a.vtt", VTT)], ids=["srt", "vtt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", " \r\n"])
def test_only_what_is_said_is_read(name, source, encoding, end):
    data = source.replace("\n", end).encode(encoding)
    said = ["Where did you leave the ladder last night?", "Behind shed 12."]
    assert texts(name, data) == texts("a.txt", data) == said


def test_lines_are_those_of_the_words():
    assert [line for line, _ in placed("a.srt", SRT)] == [3, 12]
    assert [line for line, _ in placed("a.vtt", VTT)] == [11, 18]


def test_automatic_captions_say_each_line_once():
    source = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \notters<00:00:01.500><c> swim</c>\n\n"
        "00:02.000 --> 00:02.010\notters swim\n \n\n"
        "00:02.010 --> 00:03.000\notters swim\nat<00:00:02.500><c> dawn</c>\n"
    )
    assert texts("a.vtt", source) == ["otters swim", "at dawn"]


def test_a_long_pause_ends_a_sentence():
    assert (
        texts("a.srt", SRT.replace("00:00:02,100 --> 00:00:03", "00:01:02,100 --> 00:01:03"))[1]
        == "last night?"
    )


def test_damage_is_named():
    with pytest.warns(UserWarning, match="1 subtitle has damaged times"):
        assert texts("a.vtt", VTT.replace("00:02.100 -->", "2 -->"))[-1].endswith("Behind shed 12.")
    with pytest.raises(InputError, match=r"not a subtitle.*'Read me"):
        texts("a.srt", "Read me first\n\n" + SRT)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["Otters", "swim.", "12", "河", "a > b"]), min_size=1), min_size=1))
def test_every_word_comes_back_once_and_in_order(cues):
    def written(mark):
        times = (f"00:{n:02}:00{mark}000 --> 00:{n:02}:59{mark}000" for n in range(60))
        return "".join(f"{n}\n{next(times)}\n{' '.join(cue)}\n\n" for n, cue in enumerate(cues[:60], 1))

    expected = " ".join(word for cue in cues[:60] for word in cue)
    assert " ".join(texts("a.srt", written(","), encoding="utf-8")) == expected
    assert " ".join(texts("a.vtt", "WEBVTT\n\n" + written("."), encoding="utf-8")) == expected
