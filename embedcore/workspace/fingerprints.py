"""Content fingerprints of items, and adding an item without a duplicate or replacing any."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from embedcore.io.source import Upload
from embedcore.text.corpus import Corpus
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import PRIVATE, Item


def content_metadata(kind: str, value: Any, name: str) -> dict[str, Any]:
    """The entries of `about` that follow from the content. Items with one fingerprint are the same."""
    if kind == "corpus":
        return _about_corpus(value)
    if kind == "vectors":
        return _about_vectors(value, name)
    if kind == "word_list":
        return {"words": len(value.words), "fingerprint": _digest([kind, name, value.words, value.rejected])}
    return _about_files(kind, value)


def _about_corpus(corpus: Corpus) -> dict[str, Any]:
    return {
        "tokens": corpus.token_count,
        "words": len(corpus.vocabulary),
        "preparation": corpus.preparation.outline if corpus.preparation else {},
        "fingerprint": corpus.text_digest,
    }


def _about_vectors(vectors: Vectors, name: str) -> dict[str, Any]:
    origin = vectors.origin
    # A run and its .vec file have one matrix, and only the run has snapshots.
    held = [origin.method, origin.source, origin.settings, origin.metadata, origin.snapshots is None]
    return {
        "words": len(vectors),
        "dim": vectors.dim,
        FIRST_WORDS: origin.settings.get(FIRST_WORDS, 0),
        "fingerprint": _digest([vectors.digest, name, held]),
    }


def _about_files(kind: str, uploads: Sequence[Upload]) -> dict[str, Any]:
    files = [[upload.name, hashlib.sha256(upload.data).hexdigest()] for upload in uploads]
    return {"fingerprint": _digest([kind, files])}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:24]


def find_by_fingerprint(workspace: Workspace, kind: str, fingerprint: str) -> Item | None:
    same = (item for item in workspace.items(kind) if item.about.get("fingerprint") == fingerprint)
    return next((item for item in same if not item.is_shared), None)


def free_id(workspace: Workspace, wanted: str, fingerprint: str) -> str:
    while workspace.get(wanted):
        wanted, fingerprint = PRIVATE + fingerprint[:12], _digest(fingerprint)
    return wanted


def add(
    workspace: Workspace, kind: str, value: Any, name: str, about: Mapping[str, Any] | None = None
) -> Item:
    """Adding never replaces, though it mends a damaged copy. The first id is that of released links."""
    about = {**(about or {}), **content_metadata(kind, value, name)}
    fingerprint = about["fingerprint"]
    with workspace.changing(adds=True):
        if held := find_by_fingerprint(workspace, kind, fingerprint):
            return workspace.fill(held.id, value) or held
        wanted = PRIVATE + getattr(value, "digest", fingerprint)[:12]
        return workspace.add(free_id(workspace, wanted, fingerprint), kind, value, name, about)


def revise(workspace: Workspace, identity: str, change: Callable[[Any], Any]) -> None:
    """Apply a change to an item's latest content, so that two tabs' changes both last."""
    with workspace.changing():
        if item := workspace.get(identity):
            value = change(workspace.load(item))
            workspace.replace_content(item, value, content_metadata(item.kind, value, item.name))
