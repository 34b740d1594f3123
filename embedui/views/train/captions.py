"""What the Train page says of a run, and what the table of runs concludes."""

from collections.abc import Sequence

from embedcore.evaluation.benchmarks import CHINESE
from embedcore.evaluation.comparison import Movement
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.base import Plan
from embedcore.record.benchmark_scores import BenchmarkScore, BestScore
from embedcore.resources.cost import duration
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain
from embedui.queries.run_rows import Benchmark, RunRow
from embedui.views.train.run_columns import is_other_language, loss_groups

NEAREST = 6


def about_estimate(plan: Plan, seconds: float) -> str:
    sizes = {
        "tokens": msg_n("{count:,} token", "{count:,} tokens", plan.corpus.token_count),
        "words": msg_n("{count:,} word", "{count:,} words", len(plan.vocabulary)),
    }
    time = msg("under a second") if seconds < 1 else msg("about {time}", time=duration(seconds))
    if plan.used_settings.get("device", "cpu") in ("auto", "cpu"):
        return msg("Estimated time: **{time}** for {tokens} and {words}.", time=time, **sizes)
    return msg("Estimated time on a CPU: **{time}** for {tokens} and {words}.", time=time, **sizes)


def about_reuse(plan: Plan) -> str:
    if plan.is_predictive:
        return msg("This very run was trained before, so it is reused. Change the seed to watch a new one.")
    return msg("These very vectors were built before, so they are reused.")


def about_name_kept(held: str) -> str:
    return msg(
        "“{held}” has these very settings, and keeps its name. Change a setting, or Rename it.", held=held
    )


def about_name_given(name: str) -> str:
    return msg(
        "You have a run with these very settings, so it is shown. It is now called “{name}”.", name=name
    )


def nearest_words(vectors: Vectors, word: str) -> str:
    """Words at a cosine of exactly 0 all tie, so none of them is listed."""
    if len(vectors) == 1:
        return msg("none: there is no other word")
    nearest = [other for other, cosine in vectors.neighbours(word, NEAREST) if cosine]
    return msg("{words}", words=nearest) if nearest else msg("none: the nearest all tie, at a cosine of 0")


def about_snapshot(epochs: float, held: int, total: int, missed: Sequence[str]) -> str:
    """`missed` are watched words that the run knows and the snapshot does not hold, as Markdown."""
    moment = msg("After {epochs:,.2f} epochs.", epochs=epochs) if epochs else msg("Before any training.")
    if held == total:
        return moment
    return sentences(
        moment,
        msg("A snapshot holds the first {held:,} words, so the nearest are among those.", held=held),
        msg("These words are not in it: {words}.", words=list(missed)) if missed else None,
    )


def about_movement(found: Movement, first_new: list[str]) -> str:
    """`first_new` are the first of the new words, as Markdown."""
    if not found.new:
        new: str = msg("No word is new.")
    elif len(first_new) < len(found.new):
        new = msg("**{number:,} words are new**, such as {words}.", number=len(found.new), words=first_new)
    else:
        new = msg_n(
            "**{count:,} word is new**: {words}.",
            "**{count:,} words are new**: {words}.",
            len(found.new),
            words=first_new,
        )
    if not found.moved:
        return sentences(new, msg("No known word moved."))
    moved = msg_n(
        "Of the {known:,} known before, **{count:,} has moved**.",
        "Of the {known:,} known before, **{count:,} have moved**.",
        found.moved,
        known=found.moved + found.kept,
    )
    return sentences(new, moved, msg("These turned furthest:") if found.moved > len(found.furthest) else None)


def about_lead(
    benchmark: str, labels: Sequence[str], marks: Sequence[BenchmarkScore], lead: BestScore
) -> str:
    """Which run leads on a benchmark, among those that cover enough of its items."""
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


def about_unscored(rows: Sequence[RunRow], unscored: Sequence[Benchmark]) -> list[str]:
    """Why these benchmarks have no column. Those still being scored are left out."""
    finished = [row for row in rows if row.state == "finished"]
    foreign: list[str] = []
    others = []
    has_chinese = any(
        mark.score is not None for row in finished for key, mark in row.marks.items() if key in CHINESE
    )
    for benchmark in unscored if finished else []:
        if all(is_other_language(row, benchmark) for row in finished):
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


def about_losses(rows: Sequence[RunRow]) -> str | None:
    if len(set(loss_groups(rows)) - {None}) < 2:
        return None
    return msg(
        "Losses of different kinds cannot be compared: their method, objective, windows or text differ."
    )
