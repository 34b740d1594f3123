"""Two corpora, or two parts of one: which words are used differently, and is it more than chance?"""

from embedcore.datasets.catalogue import LESSONS
from embedcore.messages import msg
from embedui.frame.navigation import ANALYSE, Page, Parameters
from embedui.session.current import QUICK_TOKENS, CurrentData, token_count


def follow(now: CurrentData) -> dict[str, str]:
    """A lesson is too short for a test, and a vast corpus is the visitor's to start."""
    suits = now.corpus not in LESSONS and token_count(now.corpus) <= 2 * QUICK_TOKENS
    return {"corpus": now.corpus if suits else ""}


PAGE = Page(
    title=msg("Contrast"),
    question=msg("Which words change between two corpora, beyond chance?"),
    icon="difference",
    group=ANALYSE,
    follow=follow,
    parameters=Parameters(
        words="word",
        per_corpus="by other first second groups periods near left right only strata test join lines use",
        other="among drawn encoder max_uses measure min_count moved onto part save_turned seed turned",
    ),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.views.contrast import alignment, one_word, ranking, trend

    VIEWS = {
        "ranking": (msg("All words"), ranking.show_ranking),
        "word": (msg("One word"), one_word.show_word),
        "periods": (msg("Over periods or groups"), trend.show_trend),
        "vectors": (msg("Compare two embeddings"), alignment.show_alignment),
    }

    with shell.page("contrast"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        VIEWS[view][1]()
