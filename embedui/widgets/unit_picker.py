"""The control that overrides the independent unit, for Contrast and Stability."""

from collections.abc import Sequence

from embedcore.evaluation.units.selection import AUTO, DOCUMENT
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import tr
from embedui.queries.contrast import find_groupings

USUAL = {AUTO: msg("Chosen from the data"), DOCUMENT: msg("Each document")}


def unit_options(corpora: Sequence[Corpus]) -> dict[str, str]:
    return USUAL | {
        name: msg("Documents with the same {column}", column=grouping.label)
        for corpus in corpora
        for name, grouping in await_result(find_groupings(corpus)).items()
        if name != AUTO and (grouping.is_column or name not in ("position", "lot"))
    }


def pick_unit(options: dict[str, str]) -> tuple[str, bool]:
    """The unit, and whether to cut all the text into blocks."""
    unit = url.select(
        tr("Independent unit"),
        "unit",
        options,
        help=msg(
            "Related documents must be shuffled or resampled together. Otherwise p is too small, and "
            "intervals are too narrow."
        ),
    )
    blocks = url.toggle(
        tr("Cut the text into blocks"),
        "blocks",
        help=msg("Use this for a few long documents. The result is then about these documents only."),
    )
    return unit, blocks
