"""Text and vectors in, vectors out, and the download catalogue."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.files import course_data, own_shelf, report, vector_files
from embedui.widgets import text_upload

VIEWS = {
    "text": (msg("Text"), lambda: text_upload.add_text(lambda name: url.put(view="shelf", added=name))),
    "vectors": (msg("Vectors"), vector_files.vectors_in_and_out),
    "catalogue": (msg("Course data"), course_data.catalogue),
    "shelf": (msg("What you have added"), own_shelf.list_shelf),
    "report": (msg("Report"), report.show_report),
}

with shell.page("files"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["added"])][1]()
