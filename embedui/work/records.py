"""A run's record: its methods paragraph, the references, and the Python that repeats it."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from embedcore.errors import InputError
from embedcore.methods.citations import references_in
from embedcore.record.facts import Facts
from embedcore.record.imported import about_imported
from embedcore.record.paragraph import paragraph
from embedcore.record.script import Attachment, Script, loading_script, script
from embedcore.text.catalogue import CATALOGUE
from embedcore.text.preparation import USUAL
from embedcore.workspace.contents import FORMATS
from embedui.work.own_runs import text_facts
from embedui.work.runs import Recipe, run_label
from embedui.work.shelf import shelf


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
    """For a recipe, or the id of imported vectors. None if it is absent, unfinished or cannot be opened.

    A finished run of the workspace answers at once. One that was only seen is needed as any vectors are, so
    it may draw progress and raise NotReady.
    """
    with contextlib.suppress(InputError):
        return _of_run(Recipe.parse(run)) if ":" in run else _of_import(run)
    return None


def _record(label: str, text: str, made: Script) -> Record:
    return Record(label, text, made.python, made.attachment)


def _of_run(recipe: Recipe) -> Record | None:
    own, run = shelf(), str(recipe)
    item, is_own = own.workspace.get(run), recipe.corpus not in CATALOGUE
    if own.state_of(run) not in ("finished", "seen") or (is_own and recipe.corpus not in own.corpora):
        return None
    if not (facts := Facts.from_json(item and item.about.get("facts"))):
        facts = Facts.of(recipe.vectors(), text_facts(recipe))
        if not (item and item.size):  # then this server built it
            facts = facts.with_versions()
    corpus, provenance = own.corpora[recipe.corpus] if is_own else None, own.provenance_of(recipe.corpus)
    preparation = corpus.preparation if corpus else USUAL
    text = paragraph(facts, own.name_of(recipe.corpus), provenance, preparation, recipe.earlier_label)
    return _record(run_label(run), text, script(facts, provenance, corpus))


def _of_import(identity: str) -> Record | None:
    if identity not in shelf().vectors:
        return None
    name, vectors = shelf().vectors[identity]
    made = loading_script(lambda: FORMATS["vectors"].write(vectors), vectors.nbytes)
    return _record(name, about_imported(vectors, name), made)
