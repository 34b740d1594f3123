"""The methods paragraph of a contrast, and of a word's course over periods or groups."""

from collections.abc import Sequence

from embedcore.evaluation import contexts
from embedcore.evaluation.contrast import chance, space, testing, trend
from embedcore.evaluation.contrast.study import Contrast
from embedcore.evaluation.units.choice import Units
from embedcore.evaluation.units.report import about_units
from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.citations import Reference
from embedcore.record import software

A_LA_CARTE = Reference(
    "Khodak et al.",
    "2018",
    "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B., & Arora, S.",
    "A la carte embedding: Cheap but effective induction of semantic feature vectors",
    "Proceedings of ACL 2018, 12–22",
)  # not translated
EMBEDDING_REGRESSION = Reference(
    "Rodriguez et al.",
    "2023",
    "Rodriguez, P. L., Spirling, A., & Stewart, B. M.",
    "Embedding regression: Models for context-specific description and inference",
    "American Political Science Review, 117(4), 1255–1274",
)  # not translated
FALSE_DISCOVERY = Reference(
    "Benjamini and Hochberg",
    "1995",
    "Benjamini, Y., & Hochberg, Y.",
    "Controlling the false discovery rate: A practical and powerful approach to multiple testing",
    "Journal of the Royal Statistical Society B, 57(1), 289–300",
)  # not translated


def _about_uses(built: space.Space) -> str:
    return sentences(
        msg(
            "One space was built from {tokens:,} tokens: co-occurrences of the {size:,} most frequent words "
            "within {window} words, weighted by 1 / distance, were turned into PPMI with context smoothing "
            "{smoothing} ({ppmi}) and factorised by randomised SVD ({svd}) into at most {dim} dimensions, "
            "as U·Sᵖ with p = {p} at unit length.",
            tokens=built.corpus.token_count,
            size=built.size,
            window=contexts.WINDOW,
            smoothing=space.SMOOTHING,
            ppmi=citations.PMI_OPTIONS,
            svd=citations.RANDOMISED_SVD,
            dim=space.DIM,
            p=space.EXPONENT,
        ),
        msg(
            "Each use of a word was described by the mean of the vectors in its window, weighted by 1 / "
            "distance and by a / (a + P(w)) with a = {a}, at unit length, and the word by the mean of its "
            "uses, n uses in one unit counting as √n (after {first}, and {second}).",
            a=contexts.RARITY,
            first=A_LA_CARTE,
            second=EMBEDDING_REGRESSION,
        ),
    )


def _about_weights(units: Units) -> str | None:
    return msg("Each of m copies had the weight 1 / m, so they counted once.") if units.copies else None


def _about_software(seed: int) -> str:
    listed = [f"{name} {version}" for name, version in software.versions(["scipy", "scikit-learn"]).items()]
    return sentences(
        msg("The seed was {seed}.", seed=seed), msg("The software was {versions}.", versions=listed)
    )


def about_contrast(result: Contrast) -> str:
    trial = result.trial
    first, second = (
        msg("“{name}” ({tokens:,} tokens)", name=side.name, tokens=side.token_count)
        for side in trial.pool.sides
    )
    return sentences(
        msg("{first} was contrasted with {second}.", first=first, second=second),
        result.unit_note,
        _about_weights(trial.units),
        _about_uses(trial.space),
        msg(
            "For each word with {least:,} or more uses on each side, the units that hold it were "
            "permuted between the sides {deals} times, keeping their number on each. More than {bundles} "
            "units on a side were permuted in {bundles} random bundles.",
            least=result.min_count,
            deals=testing.FIRST_DEALS,
            bundles=chance.MOST_BUNDLES,
        ),
        msg(
            "The statistic was the Euclidean distance between the word's two descriptions, studentised by "
            "its standard error over units. Its shift is that distance less the 95th percentile of the "
            "permutations' distances."
        ),
        msg(
            "Words with the smallest p got more permutations, up to {deals:,} in all.",
            deals=int(result.outcome.deals.max()),
        )
        if result.outcome.deals.max() > testing.FIRST_DEALS
        else None,
        msg(
            "False discovery rates ({work}) gave q < 0.05 for {found:,} of {tested:,}.",
            work=FALSE_DISCOVERY,
            found=result.found,
            tested=len(result.tested),
        ),
        _about_software(trial.seed),
    )


def about_trend(built: space.Space, units: Units, labels: Sequence[str], seed: int) -> str:
    return sentences(
        about_units(units, labels),
        msg(
            "The groups hold these numbers of units: {counts}.",
            counts=[f"{count:,}" for count in units.counts],
        ),
        _about_weights(units),
        _about_uses(built),
        msg(
            "Closeness is the word's description in a group, less the mean use of all words, projected on "
            "the direction in which the target's own company differs from that mean. An axis is the "
            "difference of two such directions."
        ),
        msg(
            "The 95% intervals are expanded percentile intervals from {resamples:,} resamples of the "
            "units that hold the word, where there are at least {least}. The space was held fixed.",
            resamples=trend.RESAMPLES,
            least=trend.LEAST_DOCUMENTS,
        ),
        _about_software(seed),
    )
