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
from embedui.widgets.scores import points_clause, rho_clause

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
        return msg(
            "A run with the same settings was trained before, so it is reused. Change the seed "
            "to watch a new one."
        )
    return msg("Vectors with the same settings were built before, so they are reused.")


def about_name_kept(held: str) -> str:
    return msg(
        "The run “{held}” has the same settings, and keeps its name. Change a setting to train a new "
        "run, or press Rename.",
        held=held,
    )


def about_name_given(name: str) -> str:
    return msg(
        "You already have a run with the same settings, so it is shown. It is now called “{name}”.", name=name
    )


def nearest_words(vectors: Vectors, word: str) -> str:
    """Words at a cosine of exactly 0 all tie, so none of them is listed."""
    if len(vectors) == 1:
        return msg("none: there is no other word")
    nearest = [other for other, cosine in vectors.neighbours(word, NEAREST) if cosine]
    return msg("{words}", words=nearest) if nearest else msg("none: the nearest all tie, at a cosine of 0")


def about_snapshot(epochs: float, held: int, total: int, missed: Sequence[str]) -> str:
    """`missed` are watched words that the run knows and the snapshot does not hold, as Markdown."""
    moment = (
        msg("This snapshot is from after {epochs:,.2f} epochs.", epochs=epochs)
        if epochs
        else msg("This snapshot is from before any training.")
    )
    if held == total:
        return moment
    return sentences(
        moment,
        msg(
            "A snapshot holds only the first {held:,} words of the vocabulary, so the nearest "
            "neighbours are among those.",
            held=held,
        ),
        msg("These words are not in the snapshot: {words}.", words=list(missed)) if missed else None,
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
        return sentences(new, msg("No earlier word's vector moved."))
    moved = msg_n(
        "Of the {known:,} words in the earlier vectors, **{count:,} has moved**.",
        "Of the {known:,} words in the earlier vectors, **{count:,} have moved**.",
        found.moved,
        known=found.moved + found.kept,
    )
    return sentences(
        new,
        moved,
        msg("These words' vectors changed direction most:") if found.moved > len(found.furthest) else None,
    )


def about_lead(
    benchmark: str,
    labels: Sequence[str],
    marks: Sequence[BenchmarkScore],
    lead: BestScore,
    is_analogies: bool = False,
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
    gap = lead.gap and (points_clause if is_analogies else rho_clause)(lead.gap)
    if lead.rival is None:
        return msg(
            "{benchmark}: **{best}** is significantly ahead of every other run that covers enough "
            "items, compared on the items that both cover (against the runner-up: {gap}). Another seed "
            "can change the scores too.",
            gap=gap,
            **names,
        )
    values = {"rival": plain(labels[lead.rival]), "common": lead.common, **names}
    if lead.gap is None:
        return msg(
            "{benchmark}: {best} scores highest, but it and {rival} cover too few of the same items "
            "({common:,}) to be compared.",
            **values,
        )
    if lead.gap.sign < 0:
        return msg(
            "{benchmark}: {best} scores highest on its own items, but is significantly behind {rival} on the "
            "{common:,} items that both cover ({gap}).",
            gap=gap,
            **values,
        )
    return msg(
        "{benchmark}: no clear winner. On the {common:,} items that both runs cover, the difference "
        "between {best} and {rival} is not significant ({gap}).",
        gap=gap,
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
            "No scores on {benchmarks}: their words are English, and this text is not. Add rated word "
            "pairs in its language under **Your own files** on the Evaluate page, and they are scored "
            "here too.",
            benchmarks=foreign,
        ): foreign,
        msg(
            "No scores on {benchmarks}: each run covers too few of the words there, or gives every pair"
            " the same cosine similarity.",
            benchmarks=others,
        ): others,
    }
    return [sentence for sentence, applies in said.items() if applies]


def about_losses(rows: Sequence[RunRow]) -> str | None:
    if len(set(loss_groups(rows)) - {None}) < 2:
        return None
    return msg(
        "Losses can be compared only within a loss group, whose runs have the same method, objective, "
        "windows and text."
    )
