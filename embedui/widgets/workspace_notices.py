"""What befell a workspace while its owner was not looking."""

from embedcore.cost import duration
from embedcore.limits import limits
from embedcore.messages import msg
from embedcore.workspace.finding import POOL
from embedui.frame import news, url
from embedui.session import run_manager
from embedui.session.session_workspace import get_session


def about_expiry() -> str:
    return msg(
        "Your workspace was erased, as this server keeps an idle one for {time}.",
        time=duration(limits().idle_seconds or 0),
    )


def about_keeping() -> str:
    """In brief, for wherever something is uploaded."""
    if seconds := limits().idle_seconds:
        return msg(
            "What you add is visible to you alone, and is kept for up to {time} after your last visit.",
            time=duration(seconds),
        )
    return msg("What you add is visible to you alone, and is kept until you remove it.")


def gather() -> None:
    workspace = get_session().workspace
    if POOL.has_expired(workspace.id):
        news.tell(about_expiry(), lasting=True)
    for run, trouble in run_manager.take_troubles(workspace).items():
        if workspace.get(run) or url.get("run") != run:  # Train shows its own run's failure
            news.tell(trouble, lasting=True)
