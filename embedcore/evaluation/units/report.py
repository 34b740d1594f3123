"""Which unit was taken and why, in the sentences that results, pages and methods paragraphs share."""

from collections.abc import Sequence

from embedcore.evaluation.units.choice import AUTO, Units
from embedcore.messages import msg, msg_n, sentences


def _about_documents(units: Units) -> str | None:
    if all(units.is_running):
        return None
    if units.column_effect is not None:
        return msg(
            "Documents with the same “{column}” are kept together as one unit, because they use words in "
            "more similar contexts than other documents do (design effect {effect:.2f}).",
            column=units.column_label,
            effect=units.column_effect,
        )
    if units.column is not None:
        return msg(
            "Documents with the same “{column}” are kept together as one unit, as requested.",
            column=units.column_label,
        )
    if units.asked != AUTO:
        return msg("Each document is an independent unit, as requested.")
    if units.block_effect is None:
        return msg("Each document is an independent unit, because no dependence that matters here was found.")
    return None


def _about_blocks(units: Units, names: Sequence[str]) -> str | None:
    if not (blocked := [group for group in range(len(names)) if units.is_in_blocks(group)]):
        return None
    length = sum(units.tokens[group] for group in blocked) // sum(units.counts[group] for group in blocked)
    running = [
        msg("“{name}”", name=name) for name, is_one in zip(names, units.is_running, strict=True) if is_one
    ]
    cut = running and msg_n(
        "{names} is taken as one running text.",
        "{names} are each taken as one running text.",
        len(running),
        names=running,
    )
    if units.block_effect is None:
        why = msg("The units there are blocks of {length:,} tokens on average.", length=length)
    else:
        why = msg(
            "The units are blocks of {length:,} tokens on average, because neighbouring text uses words in "
            "more similar contexts than distant text does (design effect {effect:.2f}).",
            length=length,
            effect=units.block_effect,
        )
    return sentences(cut or None, why)


def _about_copies(units: Units) -> str | None:
    if not units.copies:
        return None
    if not any(units.is_running):
        return msg_n(
            "{count:,} document is a copy or near-copy of another, and stays in its original's unit.",
            "{count:,} documents are copies or near-copies of others, and stay in their originals' units.",
            units.copies,
        )
    return msg_n(
        "{count:,} passage is a copy or near-copy of another, and stays in its original's unit.",
        "{count:,} passages are copies or near-copies of others, and stay in their originals' units.",
        units.copies,
    )


def about_units(units: Units, names: Sequence[str]) -> str:
    """`names` are those of the groups."""
    return sentences(_about_documents(units), _about_blocks(units, names), _about_copies(units))
