"""The Classroom page without a class. test_classroom.py has an instructor's and a student's views."""

from tests.pages.view_checks.registry import view


@view("classroom", "", "", "code=ABC234")
def entry(shown):
    (panel,) = (data for data in shown.visitor.app.get("bidi_component") if "class-entry" in data.proto.id)
    assert f'"code": "{shown.query.get("code", "")}"' in panel.proto.json
    assert "until its instructor deletes it" in shown.text and shown.visitor.app.button("open-class-button")
