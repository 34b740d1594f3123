"""The corpus and vectors that a visitor is working with. They belong to the workspace, not to a tab."""

import contextlib
from dataclasses import dataclass

from embedcore.errors import InputError
from embedcore.methods.registry import METHODS
from embedcore.text import downloads
from embedcore.text.catalogue import CATALOGUE
from embedcore.workspace.run_id import corpus_in
from embedui.work import runs
from embedui.work.runs import Recipe
from embedui.work.shelf import shelf

USUAL_CORPUS = corpus_in(runs.DEFAULT)
# Opening a page may start a run on this much text, which takes as long as the one on `glosses`.
QUICK_TOKENS = 2_000_000
PACKED_BYTES_PER_TOKEN = 4  # at most, among the downloads


@dataclass(frozen=True)
class Current:
    """Ids. Empty ones stand for the built-in examples."""

    corpus: str = ""
    chosen: str = ""  # a run on that corpus, or imported vectors

    @property
    def vectors(self) -> str:
        return self.chosen or (quick_run(self.corpus) if self.corpus else "")


def current() -> Current:
    """What is gone or damaged, or would have to be trained at length, is passed over."""
    choices = shelf().workspace.choices
    corpus, chosen = choices.get("corpus", ""), choices.get("vectors", "")
    corpus = corpus if _is_here(corpus) else ""
    if not _opens_soon(chosen):
        chosen = "" if corpus == USUAL_CORPUS else next(iter(runs_on(corpus)), "")
    return Current("" if corpus == USUAL_CORPUS else corpus, "" if chosen == runs.DEFAULT else chosen)


def runs_on(corpus: str) -> list[str]:
    """The workspace's runs that are finished or under way, the latest first."""
    own = shelf()
    made = (run for run in own.runs if corpus_in(run) == corpus)
    return [run for run in made if own.state_of(run) not in ("interrupted", "seen") and _is_whole(run)]


def token_count(corpus: str) -> int:
    """Without loading it, and so only roughly for a download."""
    if item := shelf().workspace.get(corpus):
        return item.about.get("tokens", 0)
    is_download = corpus in CATALOGUE and CATALOGUE[corpus].download
    return downloads.DOWNLOADS[corpus].size // PACKED_BYTES_PER_TOKEN if is_download else 0


def quick_run(corpus: str, method: str = "skipgram") -> str:
    """A run that a page may start unasked."""
    return str(Recipe(corpus, method, tokens=QUICK_TOKENS if token_count(corpus) > QUICK_TOKENS else None))


def _is_here(corpus: str) -> bool:
    if corpus in CATALOGUE:
        return not CATALOGUE[corpus].download or downloads.is_present(corpus)
    return corpus in shelf().corpora and _is_whole(corpus)


def _is_whole(name: str) -> bool:
    item = shelf().workspace.get(name)
    return item is None or shelf().workspace.is_whole(item)


def _opens_soon(name: str) -> bool:
    own = shelf()
    if ":" not in name:
        return name in own.vectors and _is_whole(name)
    with contextlib.suppress(InputError):
        recipe = Recipe.parse(name)
        is_quick = name == quick_run(recipe.corpus, recipe.method) and METHODS[recipe.method].ready_made
        return _is_here(recipe.corpus) and (is_quick or name in own.seen or name in runs_on(recipe.corpus))
    return False
