"""What the Your files page says of vectors, a workspace and its items."""

from collections.abc import Mapping
from typing import Any

from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.registry import METHODS, SPECS
from embedcore.resources.cost import duration
from embedcore.resources.limits import format_bytes, limits
from embedcore.vectors.origin import FIRST_WORDS
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Removal, label_of
from embedcore.workspace.item import DAMAGED, Item
from embedui.figures.numbers import amount
from embedui.frame.escaping import plain
from embedui.session.run_manager import ACTIVE, RunState


def about_vectors(vectors: Vectors) -> str:
    origin = vectors.origin
    shape = {
        "words": msg_n("{count:,} word", "{count:,} words", len(vectors)),
        "dimensions": msg_n("{count:,} dimension", "{count:,} dimensions", vectors.dim),
    }
    if origin.method == "imported":
        made: str = msg("**{words} × {dimensions}**.", **shape)
    else:
        made = msg(
            "**{words} × {dimensions}**, made by {method} from {source}.",
            method=plain(METHODS[origin.method].label if origin.method in METHODS else origin.method),
            source=plain(origin.source),
            **shape,
        )
    labels = [plain(name) for name in origin.metadata]
    if origin.subwords:
        ngrams = msg_n(
            "The embedding also has {count:,} character n-gram, from which it builds vectors for unseen"
            " words.",
            "The embedding also has {count:,} character n-grams, from which it builds vectors for "
            "unseen words.",
            len(origin.subwords.ngrams),
        )
        made = sentences(made, ngrams)
    return sentences(made, msg("Metadata columns: {labels}.", labels=labels) if labels else None)


def _setting_value(value: object) -> str:
    if isinstance(value, bool):
        return msg("yes") if value else msg("no")
    return plain(amount(value, 6) if isinstance(value, float) else str(value))


def about_settings(settings: Mapping[str, Any]) -> str | None:
    """Settings go by their controls' labels. A file may record others, which keep their names."""
    listed = [
        msg(
            "{setting:lower} {value}",
            setting=SPECS[name].label if name in SPECS else plain(name),
            value=_setting_value(value),
        )
        for name, value in settings.items()
        if name != FIRST_WORDS
    ]
    return msg("Settings: {settings}.", settings=listed) if listed else None


def about_quota(size: int, count: int) -> str:
    most, items = limits().visitor_bytes, limits().workspace_items
    if count >= items:
        return msg("The workspace is full: it holds {most:,} items at most.", most=items)
    return msg_n(
        "{count:,} item uses {size} of the workspace's {limit}, and {left} is free.",
        "{count:,} items use {size} of the workspace's {limit}, and {left} is free.",
        count,
        size=format_bytes(size),
        limit=format_bytes(most),
        left=format_bytes(max(most - size, 0)),
    )


def about_hosting() -> str:
    return msg(
        "This server keeps your workspace in memory for {time} after your last visit, or until it "
        "restarts. Only this browser can open it. Export a project file to keep a permanent copy.",
        time=duration(limits().idle_seconds or 0),
    )


def about_folder(folder: str) -> str:
    return msg(
        "Your workspace is stored in {folder}, and only this browser can open it. If you clear the "
        "browser's data, the command “embedcore workspaces” can recover the workspace.",
        folder=folder,
    )


def facts_of(item: Item) -> list[str]:
    """Short facts from the item's metadata, without loading its content."""
    about, facts = item.about, list[str]()
    if item.kind == "corpus" and "tokens" in about:
        facts.append(msg_n("{count:,} token", "{count:,} tokens", about["tokens"]))
    if item.kind == "vectors" and {"words", "dim"} <= about.keys():
        facts.append(msg_n("{count:,} word", "{count:,} words", about["words"]))
        facts.append(msg_n("{count:,} dimension", "{count:,} dimensions", about["dim"]))
    if item.kind == "word_list" and "words" in about:
        facts.append(msg_n("{count:,} word", "{count:,} words", about["words"]))
    if item.kind == "labelled" and "rows" in about:
        facts.append(msg_n("{count:,} text", "{count:,} texts", about["rows"]))
    if item.kind in ("pairs", "dictionary") and "rows" in about:
        facts.append(msg_n("{count:,} pair", "{count:,} pairs", about["rows"]))
    if item.kind == "run" and not item.size:
        facts.append(msg("only its settings are stored"))
    return [*facts, msg("from your class") if item.is_shared else format_bytes(item.room)]


def run_title(label: str, state: RunState) -> str:
    if state == ACTIVE:
        return msg("Unfinished run: {name}", name=label)
    return msg("Interrupted run: {name}", name=label) if state == "interrupted" else label


def about_damage(item: Item) -> str:
    if "newer" in item.about:
        return msg("A newer version stored this item. Upgrade embedcore to open it.")
    if item.kind == DAMAGED:
        return msg(
            "This item's description cannot be read. To repair it, add the item again or open a project"
            " file that holds it."
        )
    return msg(
        "This item's content is damaged. To repair it, add the item again or open a project file"
        " that holds it."
    )


def about_removing(label: str, kind: str, runs: int, is_under_way: bool) -> str:
    if runs and kind == "corpus":
        return msg_n(
            "Remove {name} and the {count:,} run that was trained on it?",
            "Remove {name} and the {count:,} runs that were trained on it?",
            runs,
            name=label,
        )
    if runs:
        return msg_n(
            "Remove {name} and the {count:,} run that continued training from it?",
            "Remove {name} and the {count:,} runs that continued training from it?",
            runs,
            name=label,
        )
    if is_under_way:
        return msg("Stop training {name} and remove it?", name=label)
    return msg("Remove {name}?", name=label)


def about_removal(removal: Removal) -> str:
    """Names the oldest item, from which the others were derived."""
    name, others = label_of(removal.items[0]), len(removal.items) - 1
    if not others:
        return msg("{name} was removed.", name=name)
    return msg_n(
        "{name} and {count:,} other item were removed.",
        "{name} and {count:,} other items were removed.",
        others,
        name=name,
    )
