"""The corpus and vectors that a visitor is working with. They belong to the workspace, not to a tab."""

import contextlib
from dataclasses import dataclass

from embedcore.datasets import downloads
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.methods.registry import METHODS
from embedcore.workspace.run_spec import RunSpec, corpus_id_of, is_run_id
from embedui.session import runs
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session

DEFAULT_CORPUS = corpus_id_of(runs.DEFAULT)
# Opening a page may start a run on this much text, which takes as long as the one on `glosses`.
QUICK_TOKENS = 2_000_000
PACKED_BYTES_PER_TOKEN = 4  # at most, among the downloads


@dataclass(frozen=True)
class CurrentData:
    """The ids of the current corpus and vectors. Empty ones stand for the built-in examples."""

    corpus: str = ""
    chosen: str = ""  # a run on that corpus, or imported vectors

    @property
    def vectors(self) -> str:
        return self.chosen or (quick_run(self.corpus) if self.corpus else "")


def current() -> CurrentData:
    """The workspace's selection, without what is removed, damaged or slow to train again."""
    choices = get_session().workspace.choices
    corpus, chosen = choices.get("corpus", ""), choices.get("vectors", "")
    corpus = corpus if _is_available(corpus) else ""
    if not _opens_quickly(chosen):
        chosen = "" if corpus == DEFAULT_CORPUS else next(iter(runs_on(corpus)), "")
    return CurrentData("" if corpus == DEFAULT_CORPUS else corpus, "" if chosen == runs.DEFAULT else chosen)


def runs_on(corpus: str) -> list[str]:
    """The workspace's runs that are finished or active, the latest first."""
    manager = get_run_manager()
    made = (run for run in manager.run_ids if corpus_id_of(run) == corpus)
    return [run for run in made if manager.state_of(run) not in ("interrupted", "seen") and _is_intact(run)]


def token_count(corpus: str) -> int:
    """A corpus's size, without loading it. For a download it is an estimate."""
    if item := get_session().workspace.get(corpus):
        return item.about.get("tokens", 0)
    is_download = corpus in CATALOGUE and CATALOGUE[corpus].download
    return downloads.DOWNLOADS[corpus].size // PACKED_BYTES_PER_TOKEN if is_download else 0


def quick_run(corpus: str, method: str = "skipgram") -> str:
    """The id of a run that is short enough for a page to start by itself."""
    return str(RunSpec(corpus, method, tokens=QUICK_TOKENS if token_count(corpus) > QUICK_TOKENS else None))


def _is_available(corpus: str) -> bool:
    if corpus in CATALOGUE:
        return not CATALOGUE[corpus].download or downloads.is_present(corpus)
    return corpus in get_session().corpora and _is_intact(corpus)


def _is_intact(name: str) -> bool:
    item = get_session().workspace.get(name)
    return item is None or get_session().workspace.is_whole(item)


def _opens_quickly(name: str) -> bool:
    if not is_run_id(name):
        return name in get_session().vectors and _is_intact(name)
    with contextlib.suppress(InputError):
        spec = RunSpec.parse(name)
        is_quick = name == quick_run(spec.corpus, spec.method) and METHODS[spec.method].ready_made
        return _is_available(spec.corpus) and (
            is_quick or name in get_run_manager().seen or name in runs_on(spec.corpus)
        )
    return False
