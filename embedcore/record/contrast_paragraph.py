"""The methods paragraph of a contrast, and of a word's course over periods or groups."""

from embedcore.evaluation.contrast import chance, space, testing, trend
from embedcore.evaluation.contrast.cautions import about_blocks
from embedcore.evaluation.contrast.study import Contrast
from embedcore.messages import msg, msg_n, sentences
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
            window=space.WINDOW,
            smoothing=space.SMOOTHING,
            ppmi=citations.PMI_OPTIONS,
            svd=citations.RANDOMISED_SVD,
            dim=space.DIM,
            p=space.EXPONENT,
        ),
        msg(
            "Each use of a word was described by the mean of the vectors in its window, weighted by 1 / "
            "distance and by a / (a + P(w)) with a = {a}, at unit length, and the word by the mean of its "
            "uses, n uses in one document counting as √n (after {first}, and {second}).",
            a=space.RARITY,
            first=A_LA_CARTE,
            second=EMBEDDING_REGRESSION,
        ),
    )


def _about_software(seed: int) -> str:
    listed = [f"{name} {version}" for name, version in software.versions(["scipy", "scikit-learn"]).items()]
    return sentences(
        msg("The seed was {seed}.", seed=seed), msg("The software was {versions}.", versions=listed)
    )


def about_contrast(result: Contrast) -> str:
    trial, sides = result.trial, []
    for side, count, is_cut in zip(trial.pool.sides, trial.units.counts, trial.units.is_cut, strict=True):
        documents = msg_n("{count:,} document", "{count:,} documents", count)
        units = msg_n("{count:,} block", "{count:,} blocks", count) if is_cut else documents
        sides.append(
            msg(
                "“{name}” ({tokens:,} tokens in {units})",
                name=side.name,
                tokens=side.token_count,
                units=units,
            )
        )
    return sentences(
        msg("{first} was contrasted with {second}.", first=sides[0], second=sides[1]),
        *about_blocks(trial.pool, trial.units),
        _about_uses(trial.space),
        msg(
            "For each word with {least:,} or more uses on each side, the documents that hold it were dealt "
            "out again between the sides {deals} times, keeping their number on each; more than {bundles} "
            "on a side were dealt in {bundles} random bundles.",
            least=result.min_count,
            deals=testing.FIRST_DEALS,
            bundles=chance.MOST_BUNDLES,
        ),
        msg(
            "The statistic was the Euclidean distance between the word's two descriptions, studentised by "
            "its standard error over documents. Its shift is that distance less the 95th percentile of the "
            "permutations' distances."
        ),
        msg(
            "Words with the smallest p were dealt again, up to {deals:,} times in all.",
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


def about_trend(built: space.Space, seed: int) -> str:
    return sentences(
        _about_uses(built),
        msg(
            "Closeness is the word's description in a group, less the mean use of all words, projected on "
            "the direction in which the target's own company differs from that mean. An axis is the "
            "difference of two such directions."
        ),
        msg(
            "The 95% intervals are expanded percentile intervals from {resamples:,} resamples of the "
            "documents that hold the word, where there are at least {least}. The space was held fixed.",
            resamples=trend.RESAMPLES,
            least=trend.LEAST_DOCUMENTS,
        ),
        _about_software(seed),
    )
