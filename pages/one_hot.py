"""One-hot vectors: what they cannot say, what they cost, and what they are still good for."""

from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.page_defaults import follow_beyond_lessons

PAGE = Page(
    title=msg("One-hot"),
    question=msg("What goes wrong when each word has a dimension of its own?"),
    icon="looks_one",
    group=LEARN,
    is_lesson=True,
    follow=follow_beyond_lessons,
    parameters=Parameters(other="documents query word words"),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.views.one_hot import demos

    VIEWS = {
        "vectors": (msg("The vectors"), demos.show_vectors),
        "search": (msg("A search engine"), demos.show_search),
        "lookup": (msg("Embedding lookup"), demos.show_lookup),
    }

    with shell.page("one_hot"):
        VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
