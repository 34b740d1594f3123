"""A visitor's own corpora, vectors and runs. They live in a session, where nobody else can look."""

from dataclasses import dataclass, field

import streamlit as st

from embedcore.errors import InputError
from embedcore.limits import format_bytes, limits
from embedcore.messages import msg, sentences
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.frame import url
from embedui.work.jobs import QUEUE, Job
from embedui.work.waiting import visitor

PRIVATE = "own-"  # starts the id of anything that exists only on a shelf
MAX_RUNS = 30


@dataclass
class Shelf:
    corpora: dict[str, Corpus] = field(default_factory=dict)
    vectors: dict[str, tuple[str, Vectors]] = field(default_factory=dict)  # with a label
    runs: list[str] = field(default_factory=list)  # recipes, so a run dropped from memory can be rebuilt
    unfinished: str | None = None  # the one of them that is under way
    _job: Job | None = None  # which builds that one

    def add_corpus(self, corpus: Corpus) -> str:
        name = self._admit(corpus)
        self.corpora[name] = corpus
        return name

    def add_vectors(self, vectors: Vectors, label: str) -> str:
        """Let every page pick these vectors. Returns their id."""
        name = self._admit(vectors)
        self.vectors[name] = (label, vectors)
        return name

    def add_run(self, recipe: str) -> None:
        self.runs = [recipe, *(run for run in self.runs if run != recipe)][:MAX_RUNS]

    def follow(self, recipe: str, job: Job) -> str | None:
        """Add the run that this job builds. An earlier unfinished one is stopped, and returned."""
        self.settle()
        stopped = self.unfinished if self._job is not job else None
        if stopped:
            self.remove(stopped)
        elif self.unfinished in self.runs:  # two recipes can name one job
            self.runs.remove(self.unfinished)
        self.add_run(recipe)
        self.unfinished, self._job = recipe, job
        return stopped

    def settle(self) -> None:
        """Note whether the run under way has ended. One that failed or was cancelled leaves the shelf."""
        if not (job := self._job):
            return
        is_left = visitor() not in job.watchers or job.finished.is_set()
        if job.error or (is_left and not job.ended):
            self.runs = [run for run in self.runs if run != self.unfinished]
        if is_left or job.ended or job.error:
            self.unfinished = self._job = None

    def remove(self, name: str) -> None:
        """A corpus takes its runs with it. One that is under way stops, and no page stays on any of them."""

        def goes(item: str) -> bool:
            return name in (item, item.partition(":")[0])

        self.corpora.pop(name, None)
        self.vectors.pop(name, None)
        self.runs = [run for run in self.runs if not goes(run)]
        if self._job and self.unfinished and goes(self.unfinished):
            QUEUE.leave(self._job.key, visitor())
            self.unfinished = self._job = None
        url.forget(goes)

    def _admit(self, item: Corpus | Vectors) -> str:
        name = PRIVATE + item.digest[:12]
        if isinstance(item, Corpus) and self.corpora.get(name, item).text_digest != item.text_digest:
            name = PRIVATE + item.text_digest[:12]  # the same tokens, from other text
        held = self.corpora | {key: vectors for key, (_, vectors) in self.vectors.items()} | {name: item}
        size = sum(entry.nbytes for entry in held.values())
        if size > limits().visitor_bytes:
            raise InputError(about_no_room(item.nbytes, size, limits().visitor_bytes))
        return name


def about_no_room(alone: int, together: int, limit: int) -> str:
    most = format_bytes(limit)
    if alone > limit:
        return sentences(
            msg("This alone is past the limit of {limit} for each visitor's own data.", limit=most),
            msg("Use a part of it."),
        )
    return msg(
        "With this your own corpora and vectors would be {excess} past the limit of {limit} for each "
        "visitor. Remove some on the Your files page.",
        excess=format_bytes(together - limit),
        limit=most,
    )


def shelf() -> Shelf:
    own = st.session_state.setdefault("shelf", Shelf())
    own.settle()
    return own


def missing() -> InputError:
    return InputError(
        "This link needs a private upload, which only its owner's browser tab had. Add the same file on the "
        "Your files page and come back here by the sidebar, or choose something else."
    )
