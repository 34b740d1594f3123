"""Starting a run of one's own, and taking up one that an address names."""

from embedcore.errors import InputError
from embedcore.limits import limits
from embedcore.messages import msg, sentences
from embedcore.record.facts import TextFacts
from embedui.frame import awaiting, news
from embedui.work import under_way
from embedui.work.runs import Recipe, need_corpus, run_label
from embedui.work.shelf import PRIVATE, shelf


def start(recipe: Recipe, name: str = "") -> None:
    """Keep the run, and train it if its result is not there. Unfinished runs go on, and it takes its turn."""
    own, run, request = shelf(), str(recipe), recipe.request()
    own.follow_link(None, request.key)
    awaiting.resume(request)
    keep(recipe, name)
    own.make_current(run)


def keep(recipe: Recipe, name: str = "") -> None:
    own, run = shelf(), str(recipe)
    try:
        if (stored := own.stored_run(run, "")) is not None:
            own.workspace.fill(run, stored)  # its file may have been damaged since it was loaded
    except InputError:  # it is damaged, and training mends it
        name = name or own.name_of(run)
        own.workspace.delete(run)
    is_new = not own.workspace.get(run)
    try:
        item = own.workspace.add(run, "run", None, about={"label": "".join(recipe.label)})
        if name:
            own.workspace.update(run, name)
    except InputError as error:
        news.tell(sentences(error.message, msg("It stays in this tab until a reload.")), lasting=True)
        return own.note_seen(run)
    own.followed = run
    if item.size:
        return
    # A hosted workspace is small, and a run on public text is quick to find again.
    keeps_result = PRIVATE in run or not limits().idle_seconds
    try:
        under_way.start(
            own.workspace, run, recipe.request(), run_label(run), keeps_result, text_facts(recipe)
        )
    except InputError:
        if is_new:
            own.workspace.delete(run)
        raise


def text_facts(recipe: Recipe) -> TextFacts:
    return TextFacts.of(need_corpus(recipe.corpus), recipe.text())


def take_up(recipe: Recipe) -> None:
    """For the run that the Train page shows. Opening an interrupted one starts it again."""
    own, run = shelf(), str(recipe)
    state = own.state_of(run)
    if state == under_way.GOING:
        own.followed = run
    if state in (under_way.GOING, "finished") or awaiting.is_cancelled(request := recipe.request()):
        return
    if state == "interrupted":
        keep(recipe)
    elif awaiting.submit(request, lasting=True).error:
        own.seen = [other for other in own.seen if other != run]
    else:
        own.note_seen(run)
        own.follow_link(run, request.key)
