"""Starting a run of one's own, and taking up one that an address names."""

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.record.metadata import CorpusMetadata
from embedcore.resources.limits import limits
from embedui.frame import awaiting, toasts
from embedui.session import run_manager
from embedui.session.runs import Recipe, need_corpus, run_label
from embedui.session.session_workspace import PRIVATE, get_session


def start(spec: Recipe, name: str = "") -> None:
    """Keep the run, and train it if its result is not there. Unfinished runs go on, and it takes its turn."""
    own, run, request = get_session(), str(spec), spec.request()
    own.follow_link(None, request.key)
    awaiting.resume(request)
    keep(spec, name)
    own.make_current(run)


def keep(spec: Recipe, name: str = "") -> None:
    own, run = get_session(), str(spec)
    try:
        if (stored := own.stored_run(run, "")) is not None:
            own.workspace.fill(run, stored)  # its file may have been damaged since it was loaded
    except InputError:  # it is damaged, and training mends it
        name = name or own.name_of(run)
        own.workspace.delete(run)
    is_new = not own.workspace.get(run)
    try:
        item = own.workspace.add(run, "run", None, about={"label": "".join(spec.label)})
        if name:
            own.workspace.update(run, name)
    except InputError as error:
        toasts.toast(sentences(error.message, msg("It stays in this tab until a reload.")), lasting=True)
        return own.note_seen(run)
    own.followed = run
    if item.size:
        return
    # A hosted workspace is small, and a run on public text is quick to find again.
    keeps_result = PRIVATE in run or not limits().idle_seconds
    try:
        run_manager.start(own.workspace, run, spec.request(), run_label(run), keeps_result, text_facts(spec))
    except InputError:
        if is_new:
            own.workspace.delete(run)
        raise


def text_facts(spec: Recipe) -> CorpusMetadata:
    return CorpusMetadata.of(need_corpus(spec.corpus), spec.text())


def take_up(spec: Recipe) -> None:
    """For the run that the Train page shows. Opening an interrupted one starts it again."""
    own, run = get_session(), str(spec)
    state = own.state_of(run)
    if state == run_manager.ACTIVE:
        own.followed = run
    if state in (run_manager.ACTIVE, "finished") or awaiting.is_cancelled(request := spec.request()):
        return
    if state == "interrupted":
        keep(spec)
    elif awaiting.submit(request, lasting=True).error:
        own.seen = [other for other in own.seen if other != run]
    else:
        own.note_seen(run)
        own.follow_link(run, request.key)
