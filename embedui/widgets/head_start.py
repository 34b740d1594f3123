"""How far frozen vectors are ahead of a random start, for the Tasks page and the walkthrough."""

from __future__ import annotations

from typing import TYPE_CHECKING

from embedcore.evaluation.intervals import steady_lead
from embedcore.messages import msg

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.transfer import Transfer


def about_head_start(curve: Transfer, size: int) -> str:
    lead = steady_lead(curve.runs("frozen", size), curve.runs("random", size))
    frozen, random = curve.mean("frozen", size), curve.mean("random", size)
    values = {"size": size, "points": 100 * abs(frozen - random)}
    if lead > 0:
        return msg(
            "With {size:,} examples, frozen vectors are **{points:.1f} points ahead of** a random start.",
            **values,
        )
    if lead < 0:
        return msg(
            "With {size:,} examples, frozen vectors are **{points:.1f} points behind** a random start.",
            **values,
        )
    return msg(
        "With {size:,} examples, frozen vectors ({frozen:.1%}) and a random start ({random:.1%}) are **too "
        "close to call**.",
        size=size,
        frozen=frozen,
        random=random,
    )
