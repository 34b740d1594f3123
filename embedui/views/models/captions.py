"""What the Models page concludes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from embedcore.evaluation.intervals import Difference, wilson
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods.cw import MARGIN
from embedcore.trace.ranking import RankingUpdate
from embedui.figures.numbers import amount, same_as_shown
from embedui.frame.escaping import plain, quoted
from embedui.views.models.sentence_pair import SentencePair

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.experiments.window_models import RankingScore

TIMING_NOISE = 1.25  # timings of a second or two differ by this factor on a busy machine


def is_order_sensitive(written: float, shuffled: float) -> bool:
    """Ignores the floating-point error of summing in another order, which can change the rounding."""
    return abs(written - shuffled) > 1e-5 and not same_as_shown(written, shuffled)


def about_shuffle(
    written: Sequence[str | None], shuffled: Sequence[str | None], missed: Sequence[str]
) -> str:
    """`missed` names the models that have positions, but whose loss stayed the same."""
    if written == shuffled:
        return msg(
            "These context words have no other order, so shuffling changes nothing. Try another window."
        )
    return sentences(
        msg(
            "The window with its context shuffled: *{words}*. Each model was trained on this text. A "
            "model is sensitive to word order if its loss changes.",
            words=plain(" ".join(filter(None, shuffled))),
        ),
        msg_n(
            "{models} can use word order, but its loss is the same on this window.",
            "{models} can use word order, but their losses are the same on this window.",
            len(missed),
            models=list(missed),
        )
        if missed
        else None,
    )


def about_cbow_window(context: Sequence[str], target: str) -> str:
    if len(context) == 1:
        return msg(
            "CBOW reverses skip-gram: the outside word predicts the centre word, {target}. With only "
            "one outside word, both models make one prediction.",
            target=target,
        )
    return msg(
        "CBOW reverses skip-gram: the {outside} outside words together predict the centre word, "
        "{target}. CBOW makes one prediction for this window, and skip-gram makes {outside}.",
        outside=len(context),
        target=target,
    )


def _repeated(context: Sequence[str]) -> list[tuple[str, int]]:
    return [(quoted(word), count) for word, count in Counter(context).most_common() if count > 1]


def about_pooling(context: Sequence[str]) -> str:
    if len(context) == 1:
        return msg(
            "The context is a single one-hot vector, so h is just its row of V. There is no hidden layer."
        )
    return sentences(
        msg(
            "The context is a sum of one-hot vectors, so multiplying it by V adds up one row of V for "
            "each context word."
        ),
        *(
            msg("The row of {word} is added {times} times.", word=word, times=count)
            for word, count in _repeated(context)
        ),
        msg("There is no hidden layer, and word order is lost."),
    )


def about_cbow_steps(context: Sequence[str], parameters: int) -> str:
    if len(context) == 1:
        steps: str = msg("The only context word gets the whole update.")
    elif repeated := _repeated(context):
        steps = sentences(
            msg(
                "Each of the {places} context positions gets the same update, however useful its word was.",
                places=len(context),
            ),
            *(
                msg(
                    "{word} is at {steps} positions, so it is updated **{steps} times**.",
                    word=word,
                    steps=count,
                )
                for word, count in repeated
            ),
        )
    else:
        steps = msg(
            "All {words} context words get the same update, however useful each was.", words=len(context)
        )
    return sentences(
        steps, msg("CBOW has exactly as many parameters as skip-gram: {total:,} here.", total=parameters)
    )


def about_margin(true: float, corrupted: float) -> str:
    lead = true - corrupted
    if same_as_shown(true, corrupted) or same_as_shown(lead, 0):
        here = msg("The true window must outscore the corrupted one by a margin of 1, and here the two tie.")
    elif lead > 0:
        here = msg(
            "The true window must outscore the corrupted one by a margin of 1, and here it leads"
            " by {gap:.3f}.",
            gap=lead,
        )
    else:
        here = msg(
            "The true window must outscore the corrupted one by a margin of 1, and here it "
            "trails by {gap:.3f}.",
            gap=-lead,
        )
    if lead >= MARGIN:
        return sentences(here, msg("That is enough, so the loss and every gradient are 0."))
    return sentences(here, msg("Once it has that margin, the loss and every gradient are 0."))


def about_ranking_update(update: RankingUpdate, words: Sequence[str]) -> str:
    """`words` is the vocabulary."""
    if update.loss == 0:
        return msg("The true window already leads by the margin, so no parameter changes.")
    if moved := [
        quoted(word) for word, row in zip(words, update.grad_V, strict=True) if abs(row).max() > 1e-12
    ]:
        reach = msg(
            "Backpropagation carries the gradient through the network to the vectors of {words}. The "
            "filters and the scoring layers learn in the same update.",
            words=moved,
        )
    else:
        reach = msg("No gradient reaches the word vectors: a unit whose output is 0 passes no gradient back.")
    if same_as_shown(update.loss, update.loss_after):
        return sentences(reach, msg("The loss hardly changed."))
    if update.loss_after < update.loss:
        return sentences(reach, msg("The loss fell."))
    return sentences(reach, msg("The loss rose: the update was too large."))


def about_scored_windows(pair: SentencePair) -> str:
    if not pair.changes:
        return msg("The two sentences are the same, so their scores are too. Replace a word in one of them.")
    return sentences(
        msg(
            "C&W (Collobert and Weston) gives a score g to a window, not a sentence. The true window s "
            "and the corrupted window z are centred on {word}, where the sentences first differ. If "
            "they differ elsewhere, both windows move.",
            word=quoted(pair.true[pair.place]),
        ),
        msg("Differences outside the window are not scored.")
        if pair.changes[-1] > pair.place + pair.reach
        else None,
    )


def _versus_chance(contest: "RankingScore") -> int:
    low, high = wilson(contest.accuracy * contest.total, contest.total)
    return int(low > 0.5) - int(high < 0.5)


def _about_accuracy(contest: "RankingScore", held_out: bool) -> str:
    values = {"share": contest.accuracy, "total": contest.total}
    if held_out:
        measured = msg(
            "The model scores {share:.0%} of {total:,} held-out windows above their corrupted versions.",
            **values,
        )
    else:
        measured = msg(
            "The model scores {share:.0%} of its {total:,} training windows above their corrupted versions.",
            **values,
        )
    verdicts = {
        1: msg("That is better than chance (50%)."),
        0: msg("That is not significantly different from chance (50%)."),
        -1: msg("That is worse than chance (50%)."),
    }
    return sentences(
        measured,
        msg("A tie counts as half correct.") if contest.ties else None,
        verdicts[_versus_chance(contest)],
    )


def about_scorer(contest: "RankingScore", held_out: bool) -> str:
    caveat = msg(
        "Accurate ranking need not mean good embeddings: telling a noun from a verb is often enough."
    )
    return sentences(_about_accuracy(contest, held_out), caveat if _versus_chance(contest) > 0 else None)


def about_uncontrasted(contest: "RankingScore", held_out: bool, loss: float) -> str:
    if contest.corruptions_passed >= 0.9:
        lesson = msg(
            "The model learned to score almost anything highly: {share:.0%} of the corrupted windows also "
            "reach the target score of 1.",
            share=contest.corruptions_passed,
        )
    else:
        lesson = msg(
            "Nothing in this loss lowers a corrupted window's score, and {share:.0%} of the corrupted "
            "windows reach the target score of 1.",
            share=contest.corruptions_passed,
        )
    return sentences(
        msg("The training loss ended at {loss:.3f}.", loss=loss), _about_accuracy(contest, held_out), lesson
    )


def about_positions(changes: Mapping[str, Difference | None], same_optimiser: bool) -> str:
    """Each change is the position-specific model's score minus the plain one's."""
    # Rounded as in the table, where an interval that ends at 0.000 must not count as clear of 0.
    signs = {
        name: Difference(*(round(x, 3) for x in change)).sign for name, change in changes.items() if change
    }
    better, worse, level = ([name for name in signs if signs[name] == sign] for sign in (1, -1, 0))
    if not (better or worse or level):
        return msg("None of these measures could be computed.")
    return sentences(
        msg("The position-specific model is better on: {measures}.", measures=better) if better else None,
        msg("The position-specific model is worse on: {measures}.", measures=worse) if worse else None,
        msg("The weights for each position learn from only about a quarter of the word pairs.")
        if worse
        else None,
        msg("The change is not significant on: {measures}.", measures=level) if level else None,
        msg("The two models also use different optimisers, so word order may not be the only cause.")
        if (better or worse) and not same_optimiser
        else None,
    )


def about_sampling_speed(softmax: float, sampling: float, scored: int) -> str:
    """Skip-gram's speeds under each loss. Negative sampling scores `scored` words."""
    ratio = sampling / softmax
    if ratio > TIMING_NOISE:
        result = msg(
            "With negative sampling and compiled code, skip-gram is **{ratio} times** as fast.",
            ratio=amount(ratio, 2),
        )
    elif ratio < 1 / TIMING_NOISE:
        result = msg(
            "Yet the full softmax was {ratio} times as fast here. The machine may have been busy.",
            ratio=amount(1 / ratio, 2),
        )
    else:
        result = msg("Yet the two ran at about the same speed here. The machine may have been busy.")
    work = msg(
        "The full softmax scores every word in the vocabulary for each prediction. Negative sampling "
        "scores only {scored} words.",
        scored=scored,
    )
    return sentences(work, result)


def about_tree_speed(softmax: float, tree: float, sampling: float, turns: float) -> str:
    """Skip-gram's speeds under each loss. A path has `turns` inner nodes on average."""
    work = msg("Hierarchical softmax scores only the nodes on one path, {turns:.1f} on average.", turns=turns)
    if tree / softmax > TIMING_NOISE:
        exact = msg(
            "Its probabilities still sum to 1, and its compiled code ran **{ratio} times** as fast as "
            "the full softmax.",
            ratio=amount(tree / softmax, 2),
        )
    else:
        exact = msg(
            "Yet it was not clearly faster than the full softmax here. The machine may have been busy."
        )
    if sampling / tree > TIMING_NOISE:
        drawn = msg(
            "Negative sampling ran {ratio:,.1f} times as fast as hierarchical softmax.", ratio=sampling / tree
        )
    elif tree / sampling > TIMING_NOISE:
        drawn = msg(
            "Hierarchical softmax ran {ratio:,.1f} times as fast as negative sampling.", ratio=tree / sampling
        )
    else:
        drawn = msg("Hierarchical softmax and negative sampling ran at about the same speed.")
    return sentences(work, exact, drawn)


def about_cbow_speed(skipgram: float, cbow: float) -> str:
    ratio = cbow / skipgram
    if ratio > TIMING_NOISE:
        return msg(
            "CBOW makes one prediction for a window, and runs {ratio:,.1f} times as fast as skip-gram.",
            ratio=ratio,
        )
    if ratio < 1 / TIMING_NOISE:
        return msg(
            "CBOW makes only one prediction for a window, yet skip-gram ran {ratio:,.1f} times as fast here.",
            ratio=1 / ratio,
        )
    return msg("CBOW makes only one prediction for a window, yet it ran at about skip-gram's speed here.")
