"""What the Map page says of its maps."""

from collections.abc import Sequence

from embedcore.maps.quality import MAX_EXACT, SAMPLE, MapQuality
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted


def about_search(chosen_by: str, mapped: int, vocabulary: int) -> str:
    """Says which words the table of neighbours was searched among."""
    if mapped == vocabulary:
        return msg(
            "The neighbours come from all {total:,} words, which are all on the map.", total=vocabulary
        )
    sizes = {"mapped": mapped, "total": vocabulary}
    if chosen_by == "frequent":
        return msg(
            "The neighbours come only from the mapped words: the {mapped:,} most frequent of {total:,}."
            " A rarer word may be nearer.",
            **sizes,
        )
    if chosen_by == "sample":
        return msg(
            "The neighbours come only from the mapped words: {mapped:,} of {total:,}, sampled evenly "
            "because the file is in alphabetical order. Another word may be nearer.",
            **sizes,
        )
    if chosen_by == "first":
        return msg(
            "The neighbours come only from the mapped words: the first {mapped:,} of {total:,}. A later"
            " word may be nearer.",
            **sizes,
        )
    return msg("The neighbours come only from the mapped words: {mapped:,} of {total:,}.", **sizes)


def about_no_neighbours(word: str, mapped: int) -> str:
    if mapped == 1:
        return msg("{word} is alone on this map.", word=quoted(word))
    return msg("Every other mapped word ties with a cosine of 0 to {word}.", word=quoted(word))


def about_trustworthiness(
    quality: MapQuality | None, words: Sequence[str], selected: int | None, own: MapQuality | None = None
) -> str:
    """`own` measures the selected word, where `quality` is of a sample."""
    if quality is None:
        return msg("With fewer than four words, the map's trustworthiness cannot be measured.")
    overall = msg_n(
        "**Trustworthiness {trust:.3f}** (1 means that points near on the map are also near in the "
        "embedding). The map keeps a word's true nearest neighbour beside it for {kept:.0%} of the "
        "words.",
        "**Trustworthiness {trust:.3f}** (1 means that points near on the map are also near in the "
        "embedding). On average the map keeps {kept:.0%} of a word's {count} true nearest neighbours "
        "beside it.",
        quality.k,
        trust=quality.trustworthiness,
        kept=quality.kept.mean(),
    )
    ties = msg_n(
        "For {count:,} word, neighbours tie in cosine and all count as true neighbours, which raises "
        "these scores.",
        "For {count:,} words, neighbours tie in cosine and all count as true neighbours, which raises "
        "these scores.",
        int(quality.tied.sum()),
    )
    sampled = _about_sample(len(quality.measured)) if len(quality.measured) < len(words) else None
    place = None if selected is None else _about_place(own or quality, words, selected)
    return sentences(overall, sampled, place, ties if quality.tied.any() else None)


def _about_sample(size: int) -> str:
    return msg("This is estimated from a random sample of {size:,} words.", size=size)


def _about_place(quality: MapQuality, words: Sequence[str], place: int) -> str:
    kept = msg(
        "It keeps {kept:.0%} of the neighbours of {word}.",
        word=quoted(words[place]),
        kept=quality.kept_by_word(len(words))[place],
    )
    false_neighbours = [plain(words[i]) for i in quality.false_neighbours(place)]
    misleading = msg(":violet[False neighbours, near it only on the map: {words}.]", words=false_neighbours)
    return sentences(kept, misleading if false_neighbours else None)


def about_seeds(shared: float, words: int, seeded: bool) -> str:
    """`shared` is the share of each point's nearest that both maps have."""
    if not seeded:
        return msg("PCA uses no random seed, so both maps are the same.")
    opening = msg(
        "The same {words:,} words are projected with two random seeds, and the second map is rotated to"
        " align with the first.",
        words=words,
    )
    if same_as_shown(shared, 1, 2):
        verdict = msg(
            "A word's nearest points are **100% the same** in both maps, so here the seed hardly matters."
        )
    else:
        verdict = msg(
            "On average a word's nearest points are **{shared:.0%} the same** in both maps. The "
            "differences come from the projection's randomness, since the embeddings are identical.",
            shared=shared,
        )
    return sentences(opening, verdict, _about_sample(SAMPLE) if words > MAX_EXACT else None)


def about_missing_snapshots(animated: int, chosen: int, recorded: int) -> str:
    """Empty if the snapshots hold every chosen word."""
    if animated == chosen:
        return ""
    return msg_n(
        "{count:,} chosen word is not in the animation, as training saved frames for only the first "
        "{recorded:,} words.",
        "{count:,} chosen words are not in the animation, as training saved frames for only the first "
        "{recorded:,} words.",
        chosen - animated,
        recorded=recorded,
    )
