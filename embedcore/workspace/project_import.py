"""Adding a project file to a workspace. Nothing is replaced, and an item that fails costs no other."""

import contextlib
import hashlib
import json
import re
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.io.source import Upload, collected_warnings
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.registry import METHODS, checked_setting
from embedcore.text.labelled import load_labelled
from embedcore.text.parallel import load_parallel
from embedcore.vectors.vectors import Vectors
from embedcore.workspace import fingerprints
from embedcore.workspace.base import Workspace, label_of
from embedcore.workspace.item import OWN_ID, PRIVATE, Item, is_private
from embedcore.workspace.project_file import Entry, Project, read_project
from embedcore.workspace.run_spec import RunSpec
from embedcore.workspace.serialisation import FORMATS, UNREADABLE, damaged, decoded

CHOICES = ("corpus", "vectors")  # the current ones
RESULT_KEYS = ("facts", "marks")  # entries of a run's `about` that go with its vectors
BATCH_ITEMS, BATCH_BYTES = 200, 2_000_000
FIGURE_ID = re.compile(r"figure-\w{1,32}", re.ASCII)


@dataclass
class ImportResult:
    added: list[str] = field(default_factory=list)  # their ids in the workspace
    present: list[str] = field(default_factory=list)  # of those that were there already
    troubles: list[str] = field(default_factory=list)  # each names its item

    @property
    def summary(self) -> str:
        added = msg_n("{count:,} item was added.", "{count:,} items were added.", len(self.added))
        present = msg_n(
            "{count:,} item was already in the workspace.",
            "{count:,} items were already in the workspace.",
            len(self.present),
        )
        return sentences(
            added if self.added else msg("Nothing was added."), present if self.present else None
        )


def import_project(
    workspace: Workspace, stream: IO[bytes], name: str, report: Callable[[float], None] = lambda done: None
) -> ImportResult:
    with read_project(stream, name) as project:
        opening = _Importer(workspace, project)
        # Whatever names another item comes after it.
        order = {"run": 1, "figure": 2}
        entries = sorted(
            project.entries, key=lambda entry: (order.get(entry.item.kind, 0), _place(entry.item))
        )
        done = 0
        for batch in _batches(entries):
            report(done / len(entries))
            with workspace.batch() if len(batch) > 1 else contextlib.nullcontext():
                for entry in batch:
                    opening.take(entry)
            done += len(batch)
        opening.take_choices()
        return opening.opened


def _batches(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Small items go together. A page waits for a batch, so a large item goes alone."""
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        own = entry.member.file_size if entry.member else 0
        if batch and (size + own > BATCH_BYTES or len(batch) == BATCH_ITEMS):
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += own
    if batch:
        yield batch


class _Importer:
    def __init__(self, workspace: Workspace, project: Project) -> None:
        self.workspace, self.project = workspace, project
        self.opened = ImportResult(troubles=list(project.troubles))
        self.ids: dict[str, str] = {}  # from the file's to the workspace's

    def take(self, entry: Entry) -> None:
        try:
            takers = {"run": self._take_run, "figure": self._take_figure}
            takers.get(entry.item.kind, self._take_content)(entry)
        except InputError as error:
            self.opened.troubles.append(error.message)
            fingerprint = entry.item.about.get("fingerprint", "")
            if held := fingerprints.find_by_fingerprint(
                self.workspace, entry.item.kind, fingerprint
            ):  # its runs can still join it
                self.ids[entry.item.id] = held.id

    def take_choices(self) -> None:
        """Take the project's current corpus and vectors, unless the workspace has its own."""
        known = {name: name for name in CATALOGUE} | self.ids
        choices = {name: known.get(self.project.choices.get(name, ""), "") for name in CHOICES}
        if any(choices.values()) and not any(map(self.workspace.choices.get, CHOICES)):
            self.workspace.choose(**{name: chosen for name, chosen in choices.items() if chosen})

    def _take_content(self, entry: Entry) -> None:
        item, data = entry.item, self.project.content(entry)
        value = decoded(item.kind, data, label_of(item))
        if isinstance(value, list):
            item = _with_checked_files(item, value)
        self.ids[item.id] = self._add(item, value, data)

    def _add(self, item: Item, value: Any, data: bytes = b"") -> str:
        about = {**item.about, **fingerprints.content_metadata(item.kind, value, item.name)}
        fingerprint = about["fingerprint"]
        with self.workspace.changing(adds=True):
            held = fingerprints.find_by_fingerprint(self.workspace, item.kind, fingerprint)
            if held := held or self._same_under_its_id(item, fingerprint, data):
                return self._note(held.id, is_new=bool(self.workspace.fill(held.id, value)))
            wanted = item.id if OWN_ID.fullmatch(item.id) else PRIVATE + fingerprint[:12]
            identity = fingerprints.free_id(self.workspace, wanted, fingerprint)
            self.workspace.add(identity, item.kind, value, item.name or identity, about, item.added)
            return self._note(identity, is_new=True)

    def _same_under_its_id(self, item: Item, fingerprint: str, data: bytes) -> Item | None:
        """A fingerprint may hold the name that an item had at first, so the contents are compared."""
        held = self.workspace.get(item.id)
        if not held or held.kind != item.kind:
            return None
        try:
            now = fingerprints.content_metadata(held.kind, self.workspace.load(held), item.name)[
                "fingerprint"
            ]
            return held if now == fingerprint or self.workspace.content(held) == data else None
        except InputError:  # it is damaged, and this may be its copy
            return held if held.about.get("fingerprint") == item.about.get("fingerprint") else None

    def _take_figure(self, entry: Entry) -> None:
        """One figure may be in a report twice, so its time tells it apart. It goes to the report's end."""
        item = entry.item
        value = self._relinked(decoded(item.kind, self.project.content(entry), label_of(item)))
        checksum = hashlib.sha256(FORMATS[item.kind].write(value)).hexdigest()
        with self.workspace.changing(adds=True):
            figures = self.workspace.items("figure")
            for held in (held for held in figures if held.added == item.added):
                is_mended = held.id == item.id and bool(self.workspace.fill(held.id, value))
                may_be_same = is_mended or held.checksum in ("", checksum)  # so that few are read
                if may_be_same and self.workspace.is_sound(held) and self.workspace.load(held) == value:
                    self._note(held.id, is_new=is_mended)
                    return
            last = max(map(_place, figures), default=-1)
            about = {**item.about, "place": last + 0.001} if last >= _place(item) else item.about
            is_free = FIGURE_ID.fullmatch(item.id) and not self.workspace.get(item.id)
            identity = item.id if is_free else f"figure-{secrets.token_hex(6)}"
            self.workspace.add(identity, item.kind, value, item.name, about, item.added)
            self._note(identity, is_new=True)

    def _take_run(self, entry: Entry) -> None:
        item, result = entry.item, None
        if item.size:
            try:
                result = decoded("run", self.project.content(entry), label_of(item))
            except InputError as error:
                self.opened.troubles.append(error.message)
        try:
            run = self._run_id(item, result)
        except InputError as error:
            if result is None:
                raise InputError(
                    sentences(msg("{name} was not saved.", name=label_of(item)), error.message)
                ) from error
            self._add(Item("", "vectors", label_of(item), item.added), result)
            kept = msg("The run {name} was added as imported vectors.", name=label_of(item))
            self.opened.troubles.append(sentences(kept, error.message))
            return
        self.ids[item.id] = run
        is_new = not self.workspace.get(run)
        held = self.workspace.add(run, "run", None, item.name, item.about, item.added)
        if item.name and not held.name:
            self.workspace.update(run, item.name)
        try:
            if result is not None and self.workspace.fill(run, result):
                is_new = True
                self.workspace.update(run, None, **{name: item.about.get(name) for name in RESULT_KEYS})
        except InputError as error:
            self.workspace.update(run, finished=True)
            settings_kept = msg("The run's settings are saved, and it is trained again when needed.")
            self.opened.troubles.append(sentences(error.message, settings_kept))
        self._note(run, is_new)

    def _run_id(self, item: Item, result: Vectors | None) -> str:
        """Its id here. Refuses a run that this workspace cannot hold as one."""
        run = RunSpec.parse(item.id)
        run = replace(run, init=self._relinked(run.init))
        if is_private(run.corpus):
            corpus = self.workspace.get(self.ids.get(run.corpus, ""))
            if not corpus or corpus.kind != "corpus":
                raise InputError("Its corpus is not in the workspace.")
            run = replace(run, corpus=corpus.id)
            if (
                result is not None
                and not run.init
                and not result.index.keys() <= self.workspace.load(corpus).vocabulary.index.keys()
            ):
                raise InputError("Its vocabulary does not match its corpus.")
        if result is not None:
            if not _is_made_by(result, run.method):
                raise InputError(
                    "Its vectors were made by a different method from the one that its settings name."
                )
            if (held := self._result_of(str(run))) is not None and held.digest != result.digest:
                raise InputError(
                    "The workspace already has a run with the same settings and different vectors."
                )
        return str(run)

    def _result_of(self, run: str) -> Vectors | None:
        with contextlib.suppress(InputError):
            if (held := self.workspace.get(run)) and held.size:
                return self.workspace.load(held)
        return None

    def _note(self, identity: str, is_new: bool) -> str:
        (self.opened.added if is_new else self.opened.present).append(identity)
        return identity

    def _relinked(self, value: Any) -> Any:
        """A JSON value, with the ids that its items have here."""
        return json.loads(OWN_ID.sub(lambda found: self.ids.get(found[0], found[0]), json.dumps(value)))


def _is_made_by(vectors: Vectors, method: str) -> bool:
    """With a value that the method allows for each of its settings."""
    origin = vectors.origin
    try:
        for name in METHODS[method].settings.specs():
            checked_setting(method, name, origin.settings[name])
    except UNREADABLE:
        return False
    return origin.method == method


def _place(item: Item) -> float:
    return item.about.get("place", item.added)


def _with_checked_files(item: Item, uploads: list[Upload]) -> Item:
    """Chosen columns that the table lacks would leave no way to choose others."""
    if len(uploads) > (2 if item.kind == "pairs" else 1):
        raise damaged(label_of(item))
    if not (columns := item.about.get("columns")):
        return item
    try:
        with collected_warnings():
            if item.kind == "labelled":
                load_labelled(uploads[0], *columns)
            else:
                load_parallel(uploads[0], uploads[1] if uploads[1:] else None, *columns)
    except InputError:
        return replace(item, about={name: value for name, value in item.about.items() if name != "columns"})
    return item
