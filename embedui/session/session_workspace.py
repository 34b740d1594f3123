"""A browser's workspace as the pages use it: corpora and vectors by id, each loaded on first use."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Generic, TypeVar

import streamlit as st

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.record.provenance import Provenance
from embedcore.text.corpus import Corpus, renamed
from embedcore.text.loading import PASTED
from embedcore.vectors.vectors import Vectors
from embedcore.workspace import fingerprints
from embedcore.workspace.base import Workspace
from embedcore.workspace.in_memory import MemoryWorkspace
from embedcore.workspace.item import Item, is_private
from embedcore.workspace.lookup import is_key, new_key, workspace_of
from embedcore.workspace.run_spec import corpus_id_of, is_run_id
from embedui.frame import components, drafts, tab_state, url

T = TypeVar("T")
COOKIE_NAME = "word-vector-lab"  # of the cookie, and in local storage
KEY_SCRIPT = Path(__file__).with_name("browser_key.js").read_text("utf-8")
_KEY_STATE = "workspace-key"
_KEY_COMPONENT = "browser-key"
UNKNOWN_LABEL = msg("a private upload")  # for an id from another visitor's link
_renamed: weakref.WeakKeyDictionary[Corpus, Corpus] = weakref.WeakKeyDictionary()  # saves hashing again


def browser_key() -> str:
    """The random key by which a browser finds its workspace. It is never in a URL or a log.

    It is the cookie's if the server can see that. Otherwise it is new, until the browser reports its own.
    """
    if _KEY_STATE not in st.session_state:
        sent = st.context.cookies.get(COOKIE_NAME)
        st.session_state[_KEY_STATE] = sent if is_key(sent) else new_key()
    return st.session_state[_KEY_STATE]


def _store_browser_key(on_other: Callable[[], None]) -> None:
    """Store the key in the browser. If that has another key already, switch to it and call `on_other`."""

    def reported() -> None:
        if is_key(other := st.session_state[_KEY_COMPONENT].get("held")) and other != browser_key():
            st.session_state[_KEY_STATE] = other
            on_other()

    components.mount(
        "browser_key",
        KEY_SCRIPT,
        key=_KEY_COMPONENT,
        data={"store": COOKIE_NAME, "workspace": browser_key()},
        on_held_change=reported,
    )


class _LazyItems(Mapping[str, T], Generic[T]):
    """The items of one kind. Only looking one up loads it."""

    def __init__(self, workspace: Workspace, kind: str, load: Callable[[Item], T]) -> None:
        self._items = {item.id: item for item in workspace.items(kind)}
        self._load = load

    def __getitem__(self, name: str) -> T:
        return self._load(self._items[name])

    def __contains__(self, name: object) -> bool:
        return name in self._items

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class SessionWorkspace:
    """One tab's view of a workspace."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        self.workspace = workspace or MemoryWorkspace()

    @property
    def corpora(self) -> Mapping[str, Corpus]:
        return _LazyItems(self.workspace, "corpus", self._corpus)

    @property
    def vectors(self) -> Mapping[str, tuple[str, Vectors]]:
        """Imported vectors, each with its name."""
        return _LazyItems(self.workspace, "vectors", lambda item: (item.name, self.workspace.load(item)))

    def name_of(self, name: str) -> str:
        """What the visitor calls an item. It is empty if there is none, or for a run without a name."""
        item = self.workspace.get(name)
        return "" if not item else PASTED if item.name == PASTED else item.name

    def stored_run(self, run: str, label: str) -> Vectors | None:
        item = self.workspace.get(run)
        return self.workspace.load(item, label) if item and item.size else None

    def need_vectors(self, name: str) -> Vectors:
        """Imported vectors by id. Raises InputError for an id from another visitor's link."""
        if name not in self.vectors:
            raise missing_upload_error()
        return self.vectors[name][1]

    def provenance_of(self, corpus: str) -> Provenance:
        if corpus in CATALOGUE:
            return Provenance(catalogue=corpus)
        item = self.workspace.get(corpus)
        return Provenance.from_json(item.about.get("provenance") if item else None)

    def add_corpus(self, corpus: Corpus, provenance: Provenance | None = None) -> str:
        about = {"provenance": provenance.to_json()} if provenance else {}
        self.make_current(name := fingerprints.add(self.workspace, "corpus", corpus, corpus.name, about).id)
        return name

    def add_vectors(self, vectors: Vectors, label: str) -> str:
        """Let every page pick these vectors. Returns their id."""
        self.make_current(name := fingerprints.add(self.workspace, "vectors", vectors, label).id)
        return name

    def make_current(self, name: str | None) -> None:
        """Select a corpus, a run with its corpus, or imported vectors. None selects the examples."""
        corpus = corpus_id_of(name or "")
        if name and name in self.vectors:
            self.workspace.choose(vectors=name)
        elif not is_private(corpus) or corpus in self.corpora:  # a link may name somebody else's
            self.workspace.choose(corpus=corpus, vectors=name if name and is_run_id(name) else "")

    def numbered(self, identity: str, label_of: Callable[[Item], str]) -> str:
        """An item's label, with a number if earlier items of its kind have the same."""
        if not (item := self.workspace.get(identity)):
            return UNKNOWN_LABEL
        label = label_of(item)
        namesakes = (other for other in self.workspace.items(item.kind) if other.name == item.name)
        number = 1 + sum(other.added < item.added and label_of(other) == label for other in namesakes)
        return label if number == 1 else msg("{label} ({number})", label=label, number=number)

    def id_of(self, vectors: Vectors, label: str) -> str | None:
        """The id of these exact vectors, if they were imported before."""
        fingerprint = fingerprints.content_metadata("vectors", vectors, label)["fingerprint"]
        item = fingerprints.find_by_fingerprint(self.workspace, "vectors", fingerprint)
        return item.id if item else None

    def _corpus(self, item: Item) -> Corpus:
        stored, name = self.workspace.load(item), self.name_of(item.id)
        if stored.name == name and type(stored.name) is type(name):
            return stored
        if stored not in _renamed or _renamed[stored].name != name:
            _renamed[stored] = renamed(stored, name)
        return _renamed[stored]


def get_session() -> SessionWorkspace:
    return tab_state.get_or_create("session", lambda: SessionWorkspace(workspace_of(browser_key())))


def open_workspace() -> None:
    """At the top of every page: find the browser's workspace, and reload what has changed in it."""
    _store_browser_key(on_other=_change_workspace)
    drafts.set_workspace(get_session().workspace.id)
    get_session().workspace.refresh()


def _change_workspace() -> None:
    tab_state.forget("session")
    url.reset()


def missing_upload_error() -> InputError:
    return InputError(
        "This link needs a private upload, which is not in this browser's workspace. Add the same file "
        "on the Your files page and return here by the sidebar, or choose other data."
    )
