"""Text and vectors in, vectors out, and the download catalogue."""

from embedcore.messages import msg
from embedui.frame.navigation import Page, Parameters
from embedui.session.page_defaults import follow_vectors

PAGE = Page(
    title=msg("Your files"),
    question=msg("How do I add my own texts and word embeddings?"),
    icon="upload_file",
    follow=follow_vectors,
    parameters=Parameters(other="added first load column filter1 filter2 filter3 keep1 keep2 keep3"),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.views.files import data_files, report, table, workspace_items
    from embedui.widgets import text_upload

    VIEWS = {
        "text": (msg("Text"), lambda: text_upload.add_text(lambda name: url.put(view="shelf", added=name))),
        "table": (msg("Document table"), table.show_table),
        "vectors": (msg("Vectors"), data_files.show_vector_files),
        "catalogue": (msg("Course data"), data_files.show_catalogue),
        "shelf": (msg("Your workspace"), workspace_items.show_workspace),
        "report": (msg("Report"), report.show_report),
    }

    with shell.page("files"):
        VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["added"])][1]()
