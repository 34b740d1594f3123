"""The methods paragraph of a contrast, and of a word's course over periods or groups."""

from collections.abc import Sequence

from embedcore.evaluation import context_vectors
from embedcore.evaluation.units.selection import Units, about_units
from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.citations import Reference
from embedcore.record import metadata
from embedcore.semantic_change import permutation, space, trends
from embedcore.semantic_change.detection import Contrast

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


def _about_uses(built: space.ContextSpace) -> str:
    return sentences(
        msg(
            "One space was built from {tokens:,} tokens: co-occurrences of the {size:,} most frequent words "
            "within {window} words, weighted by 1 / distance, were turned into PPMI with context smoothing "
            "{smoothing} ({ppmi}) and factorised by randomised SVD ({svd}) into at most {dim} dimensions, "
            "as U·Sᵖ with p = {p} at unit length.",
            tokens=built.corpus.token_count,
            size=built.size,
            window=context_vectors.WINDOW,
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
            a=context_vectors.SIF_A,
            first=A_LA_CARTE,
            second=EMBEDDING_REGRESSION,
        ),
    )


def _about_weights(units: Units) -> str | None:
    return msg("Each of m copies had the weight 1 / m, so they counted once.") if units.copies else None


def _about_software(seed: int) -> str:
    listed = [f"{name} {version}" for name, version in metadata.versions(["scipy", "scikit-learn"]).items()]
    return sentences(
        msg("The seed was {seed}.", seed=seed), msg("The software was {versions}.", versions=listed)
    )


def about_contrast(result: Contrast) -> str:
    design = result.design
    first, second = (
        msg("“{name}” ({tokens:,} tokens)", name=side.name, tokens=side.token_count)
        for side in design.pool.sides
    )
    return sentences(
        msg("{first} was contrasted with {second}.", first=first, second=second),
        result.unit_note,
        _about_weights(design.units),
        _about_uses(design.space),
        msg(
            "For each word with {least:,} or more uses on each side, the units that hold it were "
            "permuted between the sides {deals} times, keeping their number on each. More than {bundles} "
            "units on a side were permuted in {bundles} random bundles.",
            least=result.min_count,
            deals=permutation.INITIAL_PERMUTATIONS,
            bundles=permutation.MAX_BINS,
        ),
        msg(
            "The statistic was the Euclidean distance between the word's two descriptions, studentised by "
            "its standard error over units. Its shift is that distance less the 95th percentile of the "
            "permutations' distances."
        ),
        msg(
            "Words with the smallest p got more permutations, up to {deals:,} in all.",
            deals=int(result.test.permutations.max()),
        )
        if result.test.permutations.max() > permutation.INITIAL_PERMUTATIONS
        else None,
        msg(
            "False discovery rates ({work}) gave q < 0.05 for {found:,} of {tested:,}.",
            work=FALSE_DISCOVERY,
            found=result.found,
            tested=len(result.tested),
        ),
        _about_software(design.seed),
    )


def about_trend(built: space.ContextSpace, units: Units, labels: Sequence[str], seed: int) -> str:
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
            resamples=trends.RESAMPLES,
            least=trends.MIN_DOCUMENTS,
        ),
        _about_software(seed),
    )
