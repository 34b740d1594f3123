"""A run's record: its methods paragraph, the references, and the Python that repeats it."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.methods.citations import references_in
from embedcore.record.metadata import RunMetadata
from embedcore.record.paragraph import about_imported, paragraph
from embedcore.record.script import (
    EARLIER_FILE,
    VECTORS_FILE,
    Attachment,
    Script,
    corpus_file,
    loading_script,
    script,
)
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedcore.workspace import fingerprints
from embedcore.workspace.run_spec import RunSpec
from embedcore.workspace.serialisation import FORMATS
from embedui.session.run_manager import get_run_manager
from embedui.session.runs import corpus_metadata, init_label, run_label
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef


@dataclass(frozen=True)
class Record:
    label: str
    paragraph: str  # a message, with users' words in it as they are
    python: str
    attachment: Attachment | None  # a file that the Python reads, and that the visitor does not have
    more: Sequence[Attachment] = ()

    @property
    def attachments(self) -> list[Attachment]:
        return [*filter(None, [self.attachment]), *self.more]

    @property
    def references(self) -> list[str]:
        return references_in(self.paragraph)


def record_of(run: str) -> Record | None:
    """The record of a run or of imported vectors. None if they are absent, unfinished or unreadable.

    A finished run of the workspace answers at once. One that was only seen may need training, so this
    may draw progress and raise NotReady.
    """
    with contextlib.suppress(InputError):
        return _of_run(spec) if (spec := VectorsRef(run).spec) else _of_import(run)
    return None


def script_file(name: str, source: str) -> Attachment | None:
    """A file that a script reads, by `Attachment.source`. None if the workspace has lost that.

    Vectors that are not stored are built, so this may draw progress and raise NotReady.
    """
    with contextlib.suppress(InputError):
        if name in (EARLIER_FILE, VECTORS_FILE):
            spec = VectorsRef(source).spec
            vectors = get_run_manager().vectors(spec) if spec else get_session().need_vectors(source)
            return Attachment(name, partial(FORMATS["vectors"].write, vectors), vectors.nbytes, source)
        if item := fingerprints.find_by_fingerprint(get_session().workspace, "corpus", source):
            return corpus_file(get_session().corpora[item.id], name)
    return None


def _record(label: str, text: str, made: Script, more: Sequence[Attachment] = ()) -> Record:
    return Record(label, text, made.python, made.attachment, more)


def _of_run(spec: RunSpec) -> Record | None:
    own, manager, run = get_session(), get_run_manager(), str(spec)
    item, is_own = own.workspace.get(run), spec.corpus not in CATALOGUE
    if manager.state_of(run) not in ("finished", "seen") or (is_own and spec.corpus not in own.corpora):
        return None
    if not (facts := RunMetadata.from_json(item and item.about.get("facts"))):
        facts = RunMetadata.of(manager.vectors(spec), corpus_metadata(spec))
        if not (item and item.size):  # then this server built it
            facts = facts.with_versions()
    corpus, provenance = own.corpora[spec.corpus] if is_own else None, own.provenance_of(spec.corpus)
    preparation = corpus.preparation if corpus else DEFAULT_PREPARATION
    text = paragraph(facts, own.name_of(spec.corpus), provenance, preparation, init_label(spec))
    earlier = script_file(EARLIER_FILE, spec.init) if spec.init else None
    return _record(run_label(spec), text, script(facts, provenance, corpus), [earlier] if earlier else [])


def _of_import(identity: str) -> Record | None:
    if not (file := script_file(VECTORS_FILE, identity)):
        return None
    name, vectors = get_session().vectors[identity]
    return _record(name, about_imported(vectors, name), loading_script(file))
