"""The methods paragraphs of a contrast and of a trend."""

from collections.abc import Sequence

import numpy as np

from embedcore.evaluation import context_vectors
from embedcore.evaluation.units import jackknife
from embedcore.evaluation.units.selection import Units, about_units
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.methods.citations import Reference
from embedcore.methods.software import about_seed_and_software
from embedcore.semantic_change import encoded_uses, permutation, space, statistic
from embedcore.semantic_change.closeness import Target
from embedcore.semantic_change.limitations import about_missing_words
from embedcore.semantic_change.options import ContrastOptions
from embedcore.semantic_change.permutation import PermutationDesign, PermutationResult
from embedcore.semantic_change.trend_design import TrendDesign

MAX_LISTED = 30  # words of a list
LIBRARIES = ("scipy", "scikit-learn")
SIF = Reference(
    "Arora et al.",
    "2017",
    "Arora, S., Liang, Y., & Ma, T.",
    "A simple but tough-to-beat baseline for sentence embeddings",
    "Proceedings of ICLR 2017",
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
            "One embedding space was built from {tokens:,} tokens: co-occurrences of the {size:,} most "
            "frequent words "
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
            "Each use of a word was described by the mean of the vectors in its window, at unit length. They "
            "were weighted by 1 / distance and by the smooth inverse frequency a / (a + P(w)), with a = {a} "
            "({sif}).",
            a=context_vectors.SIF_A,
            sif=SIF,
        ),
    )


def _about_encoder(encoded: encoded_uses.EncodedUses) -> str:
    return msg(
        "Up to {most:,} uses of each word on each side were sampled, evenly over the units. Each use was "
        "described by the top layer of the encoder {name}, which read its sentence up to {reach} characters "
        "to either side. The mean vector of random words' uses was subtracted, each use was scaled to unit "
        "length, and then a word's uses were scaled together so that their mean had unit length.",
        most=encoded.most,
        name=encoded.name,
        reach=encoded_uses.REACH,
    )


def _about_weights(units: Units) -> str:
    return sentences(
        msg("The word was described by the mean of its uses, in which n uses in one unit counted as √n."),
        msg("Each of m copies had the weight 1 / m, so they counted once.") if units.copies else None,
    )


def _quoted(words: Sequence[str]) -> list[str]:
    listed: list[str] = [msg("“{name}”", name=word) for word in words[:MAX_LISTED]]
    return listed + [msg("and {count:,} more", count=len(words) - MAX_LISTED)] * (len(words) > MAX_LISTED)


def _about_strata(design: PermutationDesign) -> str | None:
    if not design.strata:
        return None
    spanning = msg(
        "A unit that spans strata was permuted whole, in the stratum that holds most of its text. A stratum "
        "that then had units of one side only was joined to another for the permutation."
    )
    return sentences(
        design.strata.note,
        msg(
            "The difference between the sides was taken within each stratum and averaged with the weights "
            "n₁n₂ / (n₁ + n₂), and units were permuted only within strata."
        ),
        spanning if design.strata.is_spanned(design.units) else None,
    )


def about_contrast(
    design: PermutationDesign, options: ContrastOptions, test: PermutationResult, unit_note: str
) -> str:
    first, second = (
        msg("“{name}” ({tokens:,} tokens)", name=side.name, tokens=side.token_count)
        for side in design.pool.sides
    )
    most = int(test.permutations.max(initial=0))
    joined = msg("These phrases were joined into one token each: {phrases}.", phrases=_quoted(options.join))
    return sentences(
        msg("{first} was contrasted with {second}.", first=first, second=second),
        joined if options.join else None,
        unit_note,
        _about_strata(design) or msg("No strata were used."),
        _about_encoder(design.encoded) if design.encoded else _about_uses(design.space),
        _about_weights(design.units),
        (options.words and msg("The test was limited to these words: {words}.", words=_quoted(options.words)))
        or None,
        msg(
            "For each word with a count of {least:,} or more on each side, the units that hold it were "
            "permuted between the sides {permutations} times, keeping their number on each side. More than "
            "{bins} units on a side were permuted in about {bins} random bins.",
            least=options.min_count,
            permutations=permutation.INITIAL_PERMUTATIONS,
            bins=statistic.MAX_BINS,
        ),
        msg(
            "The test statistic was the Euclidean distance between the word's two descriptions, studentised "
            "by its standard error over units."
        ),
        msg("The shift is that distance, less the extra sampling error of a word with a smaller sample.")
        if design.encoded
        else msg("The shift is that distance less the 95th percentile of its null distribution."),
        msg("Words with the smallest p got more permutations, up to {most:,} in all.", most=most)
        if most > permutation.INITIAL_PERMUTATIONS
        else None,
        msg_n(
            "With a correction for the false discovery rate ({work}), {found:,} of {count:,} tested word had "
            "q < 0.05.",
            "With a correction for the false discovery rate ({work}), {found:,} of {count:,} tested words "
            "had q < 0.05.",
            len(test.q),
            work=FALSE_DISCOVERY,
            found=int(np.count_nonzero(test.q < permutation.SIGNIFICANCE_LEVEL)),
        ),
        about_seed_and_software(
            options.seed, [*LIBRARIES, *["torch", "transformers"] * bool(design.encoded)]
        ),
    )


def about_trend_units(design: TrendDesign) -> str:
    points, slopes, size = design.point_units, design.slope_units, len(design.periods)
    cells = np.unique(design.of_sentence[design.of_sentence >= 0]).tolist()
    groups = [design.groups[i] or msg("the corpus") for i in dict.fromkeys(cell // size for cell in cells)]
    counted = msg("There are {count:,} independent units in all.", count=points.total)
    if points is slopes and len(points.counts) == len(groups):
        return sentences(about_units(points, groups), counted)
    names = [f"{design.groups[cell // size]} {design.periods[cell % size]}".strip() for cell in cells]
    whole = msg(
        "For the slopes, {count:,} units that are not cut between periods are resampled.", count=slopes.total
    )
    return sentences(about_units(points, names), counted, None if design.middles is None else whole)


def _about_target(target: Target) -> str:
    towards, away = map(_quoted, target)
    if away:
        return msg("One axis ran from {away} to {towards}.", away=away, towards=towards)
    return msg("One target was {words}.", words=towards)


def about_trend(
    built: space.ContextSpace,
    design: TrendDesign,
    word: str,
    targets: Sequence[Target],
    missing: Sequence[str],
    seed: int,
) -> str:
    slopes = msg(
        "A slope is that of the least-squares line through the periods' midpoints, weighted by their uses."
    )
    tests = msg("Two groups' slopes were compared by Welch's t test, with no correction for multiple tests.")
    return sentences(
        msg(
            "The word “{word}” was followed over “{by}”: {periods}.",
            word=word,
            by=design.by,
            periods=_quoted(design.periods),
        ),
        msg("The groups were {groups}.", groups=_quoted(design.groups)) if design.groups != [""] else None,
        *map(_about_target, targets),
        about_missing_words(missing),
        _about_uses(built),
        about_trend_units(design),
        _about_weights(design.point_units),
        msg(
            "Closeness is that mean, less the mean use of all words, projected on the direction in which the "
            "target's own contexts differ from the mean use. An axis is the difference of two such "
            "directions."
        ),
        None if design.middles is None else sentences(slopes, tests if len(design.groups) > 1 else None),
        msg(
            "The 95% intervals are Student's t intervals with standard errors from the delete-one-unit "
            "jackknife, where at least {least} units hold the word. The embedding space was held fixed.",
            least=jackknife.MIN_UNITS,
        ),
        about_seed_and_software(seed, LIBRARIES),
    )
