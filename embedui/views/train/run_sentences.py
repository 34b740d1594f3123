"""What the table of runs concludes, as Markdown."""

from collections.abc import Sequence

from embedcore.evaluation.benchmarks import CHINESE
from embedcore.messages import msg
from embedcore.record.marks import Lead, Mark
from embedui.figures.numbers import same_as_shown
from embedui.frame.literal import plain
from embedui.views.train.run_columns import is_foreign, loss_groups
from embedui.work.run_rows import Benchmark, Row


def about_lead(benchmark: str, labels: Sequence[str], marks: Sequence[Mark], lead: Lead) -> str:
    """Of the runs whose scores are telling."""
    names = {"benchmark": plain(benchmark), "best": plain(labels[lead.best])}
    top = marks[lead.best].score or 0
    for place, mark in enumerate(marks):
        if place != lead.best and same_as_shown(top, mark.score or 0):
            return msg(
                "{benchmark}: {best} and {rival} share the highest score.",
                rival=plain(labels[place]),
                **names,
            )
    if lead.rival is None:
        return msg(
            "{benchmark}: **{best}** is ahead of every other run that covers enough items, by more than the "
            "choice of items explains. Another seed can move scores too.",
            **names,
        )
    values = {"rival": plain(labels[lead.rival]), "common": lead.common, **names}
    if lead.sign is None:
        return msg(
            "{benchmark}: {best} scores highest, but has too few items in common with {rival} to tell "
            "({common:,}).",
            **values,
        )
    if lead.sign < 0:
        return msg(
            "{benchmark}: {best} scores highest on its own items, but {rival} is clearly ahead of it on the "
            "{common:,} that both cover.",
            **values,
        )
    return msg(
        "{benchmark}: no clear winner. Chance could explain the gap between {best} and {rival} on the "
        "{common:,} items that both cover.",
        **values,
    )


def about_unscored(rows: Sequence[Row], unscored: Sequence[Benchmark]) -> list[str]:
    """Why these benchmarks have no column. One that is still being scored needs no word."""
    finished = [row for row in rows if row.state == "finished"]
    foreign: list[str] = []
    others = []
    has_chinese = any(
        mark.score is not None for row in finished for key, mark in row.marks.items() if key in CHINESE
    )
    for benchmark in unscored if finished else []:
        if all(is_foreign(row, benchmark) for row in finished):
            # Nobody expects Chinese scores of English text, nor English ones beside the Chinese.
            foreign += [plain(benchmark.label)] * (not benchmark.is_chinese and not has_chinese)
        elif all(benchmark.key in row.marks for row in finished):
            others.append(plain(benchmark.label))
    said = {
        msg(
            "No scores on {benchmarks}: their words are English, and this text is not. Add rated word pairs "
            "in its language on Evaluate, and they are scored here too.",
            benchmarks=foreign,
        ): foreign,
        msg(
            "No scores on {benchmarks}: each run knows too few of the words there, or ranks them all alike.",
            benchmarks=others,
        ): others,
    }
    return [sentence for sentence, applies in said.items() if applies]


def about_losses(rows: Sequence[Row]) -> str | None:
    if len(set(loss_groups(rows)) - {None}) < 2:
        return None
    return msg(
        "Losses of different kinds cannot be compared: their method, objective, windows or text differ."
    )
