"""A live class: students join on their phones, and answer the instructor's questions."""

from embedcore.messages import msg
from embedui.frame.navigation import TEACH, Page, Parameters

PAGE = Page(
    title=msg("Classroom"),
    question=msg("What does the room predict?"),
    icon="groups",
    group=TEACH,
    parameters=Parameters(other="address code edit"),
)

if __name__ == "__main__":
    from embedcore.classroom.members import Instructor
    from embedui import shell
    from embedui.classroom import asking
    from embedui.frame import url
    from embedui.frame.sections import section
    from embedui.session.membership import current_member
    from embedui.views.classroom import editor, entry, invitation, materials, results, settings, student

    VIEWS = {
        "join": (msg("Invite"), invitation.show_invitation),
        "ask": (msg("Ask"), asking.show_form),
        "results": (msg("Results"), results.show_results),
        "share": (msg("Share"), materials.show_sharing),
        "lesson": (msg("Lesson"), editor.show_editor),
        "settings": (msg("Students and settings"), settings.show_settings),
    }

    with shell.page("classroom"):
        if not (member := current_member()):
            entry.show_entry()
        elif isinstance(member, Instructor):
            view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
            with section():
                VIEWS[view][1](member)
            results.show_retention(member)
        else:
            student.show_student(member)
