"""Skip-gram, CBOW and C&W on the same window; then the models with a tab of their own, and their costs."""

from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.page_defaults import follow_lesson

PAGE = Page(
    title=msg("Models"),
    question=msg("How do other embedding models learn from the same context window?"),
    icon="schema",
    group=LEARN,
    is_lesson=True,
    follow=follow_lesson,
    parameters=Parameters(
        words="first second",
        per_corpus="centre outside true corrupted cell given leaf run ngrams",
        other="apart biases combine family model part probes replacement shuffle stage uncorrupted "
        "unseen word x_max",
    ),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.stepper.lesson_corpus import note_excerpt
    from embedui.views.models import comparison, corruption, glove, hierarchical_softmax, subwords, word_order

    # A model that needs several figures has one tab here, and divides it with `controls.show_parts`.
    VIEWS = {
        "window": (msg("Three models"), comparison.show_three_models),
        "update": (msg("One update"), comparison.show_update),
        "corrupt": (msg("C&W ranking loss"), corruption.show_corruption),
        "order": (msg("Word order"), word_order.show_word_order),
        "glove": (msg("GloVe"), glove.show_glove),
        "subwords": (msg("Subwords"), subwords.show_subwords),
        "tree": (msg("Hierarchical softmax"), hierarchical_softmax.show_hierarchical_softmax),
        "cost": (msg("Training speed"), comparison.show_speeds),
    }

    with shell.page("models"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["part", "stage", "cell"])
        if view in ("window", "update"):
            note_excerpt()
        VIEWS[view][1]()
