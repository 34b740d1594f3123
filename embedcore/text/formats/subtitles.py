"""What is said in SRT and WebVTT subtitles."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from embedcore.io.decoding import Text, TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import excerpt, require_memory_to_read, warn
from embedcore.messages import msg, msg_n
from embedcore.text.documents import Document, Passage, passages_at
from embedcore.text.formats import Content, TextFormat
from embedcore.text.sentences import FINISHED

WEBVTT = re.compile(r"\s*WEBVTT(?:[ \t].*)?(?:\n|$)")
SRT = re.compile(r"\s*(?:\d+\s+)?\d+:\d+:\d+[,.:]?\d* *--> *\d+:\d+")
TIMES = re.compile(r"^.*?\d ?--?> ?\d+:.*", re.MULTILINE)
STRAY_TIMES = re.compile(rf"(?:^\d+\n)?{TIMES.pattern}", re.MULTILINE)
TAG = re.compile(r"<rt>[^<]*|</?[a-zA-Z\d][^<>\n]*>|\{\\[^{}\n]*\}")  # the last as in {\an8}
TIMED_WORD = re.compile(r"<[\d:]+\.\d+><c")
LONG_NUMBER = re.compile(r"\d{50}")
LONGEST_PAUSE = 5  # seconds, inside a sentence
LEAST_FINISHED = 0.1  # of the cues, where subtitles are punctuated
MOST_CUES_JOINED = 20


class Cue(NamedTuple):
    text: str
    start: float
    end: float


def _is_subtitles(source: TextFile) -> bool:
    is_named = source.suffix in SUBTITLES.suffixes and "-->" in source.start
    return is_named or bool(WEBVTT.match(source.start) or SRT.match(source.start))


def _read_subtitles(text: Text) -> list[Passage]:
    require_memory_to_read(text.name, 20 * len(text.data))
    # In automatic captions, a line of one space belongs to its cue.
    source = "\n".join(" ".join(line.split()) or line.rstrip("\r\n")[:1] for line in text.lines())
    cues = _cues(text.name, source)
    if (unread := len(TIMES.findall(source)) - len(cues)) > 0:
        warn(
            msg_n(
                "{name}: {count:,} subtitle has damaged times, so its text may be missing.",
                "{name}: {count:,} subtitles have damaged times, so their text may be missing.",
                unread,
                name=text.name,
            )
        )
    return list(_joined(list(_spoken(cues, source))))


def _cues(name: str, source: str) -> list[Cue]:
    import srt
    import webvtt
    from webvtt.errors import MalformedCaptionError

    # The libraries' patterns are slow on a long run of digits or of blanks.
    if digits := LONG_NUMBER.search(source):
        raise _not_a_subtitle(name, digits[0])
    try:
        if WEBVTT.match(source):
            captions = webvtt.from_string(source.lstrip()).captions
            return [Cue(cue.raw_text, cue.start_in_seconds, cue.end_in_seconds) for cue in captions]
        subtitles = srt.parse(re.sub(r"\n\s+\n", "\n\n", source.strip()))
        return [Cue(cue.content, cue.start.total_seconds(), cue.end.total_seconds()) for cue in subtitles]
    except (srt.SRTParseError, MalformedCaptionError, ValueError, OverflowError) as error:
        raise _not_a_subtitle(name, getattr(error, "unmatched_content", str(error))) from error


def _not_a_subtitle(name: str, found: str) -> UnreadableFile:
    return UnreadableFile(
        "{name} has something that is not a subtitle in SRT or WebVTT: {found}.",
        name=name,
        found=excerpt(found),
    )


def _spoken(cues: list[Cue], source: str) -> Iterator[tuple[int, Cue]]:
    """Each cue that says something, without its tags, and the line of its first words."""
    # Automatic captions roll up, so each cue repeats the line before.
    is_rolling = TIMED_WORD.search(source) is not None
    position, line, last = 0, 1, ""
    for cue in cues:
        if not (written := cue.text.strip()):
            continue
        found = source.find("\n" + written.partition("\n")[0], source.find("->", position)) + 1
        if found:
            line, position = line + source.count("\n", position, found), found
        said = html.unescape(TAG.sub("", STRAY_TIMES.sub("", written)))
        lines = [words for part in said.split("\n") if (words := part.strip())]
        repeated = int(is_rolling and lines[:1] == [last])
        if lines := lines[repeated:]:
            last = lines[-1]
            yield line + repeated, cue._replace(text=" ".join(lines))


def _joined(cues: list[tuple[int, Cue]]) -> Iterator[Passage]:
    """A sentence runs on into the next cue, unless the subtitles have no stops to tell by."""
    finished = [FINISHED.search(cue.text[-8:]) is not None for _, cue in cues]
    most = MOST_CUES_JOINED if sum(finished) >= LEAST_FINISHED * len(cues) else 1
    first = 0
    for after, (_, cue) in enumerate(cues, 1):
        is_pause = after == len(cues) or cues[after][1].start - cue.end > LONGEST_PAUSE
        if is_pause or finished[after - 1] or after - first == most:
            yield from passages_at(
                " ".join(held.text for _, held in cues[first:after]), "line", cues[first][0]
            )
            first = after


SUBTITLES = TextFormat(
    label=msg("subtitles"),
    suffixes=(".srt", ".vtt"),
    precedence=CONTENT + 40,
    sniff=_is_subtitles,
    read=lambda source: Content([Document(source.file.name, _read_subtitles(source.text))]),
)
