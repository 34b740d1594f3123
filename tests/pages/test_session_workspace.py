"""A tab's workspace, and the uploads of Tasks, Bilingual and Evaluate."""

import csv
import io
from dataclasses import replace

from embedcore.resources import limits
from embedcore.workspace.in_memory import MemoryWorkspace
from embedui.queries.files import documents_csv, token_lines
from tests.pages.test_workspace import data, restart, toasts  # noqa: F401
from tests.workspace.samples import exported, fill, outline, river

MEALS = "text,mood,stars\n" + "".join(f"The Soup was warm {i},{i % 2},{i % 3}\n" for i in range(30))
RATED = "cat dog 8\ncat fish 3\ndog bird 2\ncat bird 4\ndog fish 1\n"


def filled(visitor):
    corpus = fill(visitor.open("files", view="shelf").session.workspace)
    visitor.settle()
    return corpus


def links(visitor):
    return {link.proto.label: link.proto.query_string for link in visitor.app.main.get("page_link")}


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_every_kind_is_listed_with_its_size_and_can_be_downloaded(visitor, foreigner, data):  # noqa: F811
    corpus, workspace = filled(visitor), visitor.session.workspace
    text = visitor.text
    assert (
        f"11 items use {limits.format_bytes(workspace.size)} of the workspace's 4 GB" in text
        and str(data) in text
    )
    assert all(item.name in text and limits.format_bytes(item.room) in text for item in workspace.items())
    assert "Interrupted run: CBOW" in text and f"run={corpus}%3Acbow" in links(visitor)["Start again"]
    for kind, count in {"corpus": 3, "run": 5, "pairs": 2, "figure": 1}.items():
        visitor.click(f"more-{workspace.items(kind)[0].id}")
        assert len(visitor.app.get("download_button")) == 1 + count and not visitor.errors
    foreigner.open("files", view="shelf").click("open-project")
    assert [text for text in foreigner.untranslated if "embedcore" not in text] == []


def test_older_runs_are_listed_and_get_their_controls_on_request(visitor):
    workspace = visitor.open("files", view="shelf").session.workspace
    for seed in range(20):
        workspace.add(f"animals:cbow:seed={seed}", "run", None, f"Run {seed}.", {"finished": seed != 3})

    def with_controls():
        return [
            int(b.key.rpartition("=")[2]) for b in visitor.app.button if (b.key or "").startswith("remove-")
        ]

    visitor.open("files", view="shelf", added="animals:cbow:seed=5")
    assert all(f"Run {seed}." in visitor.text for seed in range(20))
    assert with_controls() == [*range(19, 11, -1), 5, 3]
    visitor.click("older-run")
    assert len(with_controls()) == 20


def test_a_corpus_downloads_as_it_was_read_and_as_tokens():
    rows = list(csv.DictReader(io.StringIO(documents_csv(river().originals.archive).decode("utf-8-sig"))))
    assert [(row["year"], row["text"][:10]) for row in rows] == [
        ("1901", "The otters"),
        ("1902", "水獭喜欢吃鱼。Ott"),
    ]
    assert token_lines(river()).decode().splitlines()[0] == "otters swim by tide_mill"


def test_renaming_removing_and_erasing(visitor):
    corpus, workspace = filled(visitor), visitor.session.workspace
    visitor.click(f"more-{corpus}").app.text_input(key=f"name-{corpus}").set_value(" ")
    assert "Type a name" in toasts(visitor.settle())
    visitor.app.text_input(key=f"name-{corpus}").set_value("*Weir*")
    assert "Counts · *Weir*" in visitor.settle().text
    assert "and the 3 runs" in visitor.click(f"remove-{corpus}").text
    assert len(visitor.click("cancel-remove").session.workspace.items()) == 11
    assert (
        "Remove all 7 items" in visitor.click(f"remove-{corpus}").click("confirm-remove").click("erase").text
    )
    assert "Your workspace is empty" in visitor.click("confirm-erase").text
    assert "Permanently delete all 11 removed items?" in visitor.click("delete-removed").text
    assert "Removed" not in visitor.click("confirm-delete").text and not workspace.folder.exists()


def test_damaged_items_are_named_and_a_run_that_was_seen_can_be_kept(visitor, monkeypatch):
    corpus, workspace = filled(visitor), visitor.session.workspace
    (workspace.folder / f"{workspace.get(f'{corpus}:count').stem}.safetensors").write_bytes(b"")
    (workspace.folder / f"{workspace.items('pairs')[0].stem}.item").write_text(
        '{"format": 2, "name": "Later"}'
    )
    restart(monkeypatch)
    again = visitor.other_tab().open("train", run="royalty:count").open("files", view="shelf")
    assert "content is damaged" in again.text and "A newer version stored this" in again.text
    (newer,) = again.session.workspace.items("damaged")
    assert "Remove Later?" in again.click(f"remove-{newer.id}").text
    again.click("confirm-remove").click("Train again").click("Keep")
    for run in (f"{corpus}:count", "royalty:count"):
        again.open("explore", vectors=run, view="neighbours")
        assert again.manager.state_of(run) == "finished"
    assert "is damaged" not in again.open("files", view="shelf").text


def test_a_run_that_is_still_loaded_mends_its_damaged_file(visitor):
    corpus, workspace = filled(visitor), visitor.session.workspace
    run = workspace.get(f"{corpus}:count")
    (workspace.folder / f"{run.stem}.safetensors").unlink()
    visitor.settle().click("Train again")
    assert workspace.is_sound(workspace.get(run.id))


def test_a_project_opens_on_a_hosted_server_which_says_how_long_it_is_kept(visitor, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    fill(first := MemoryWorkspace())
    assert "for up to 3.0 hours" in visitor.open("files").text
    visitor.open("files", view="shelf").click("open-project")
    assert "not a project file" in visitor.upload("a.txt", "otters").errors
    visitor.app.file_uploader[0].set_value(("work.zip", exported(first), "application/zip"))
    assert "11 items were added" in visitor.settle().text and "in memory for 3.0 hours" in visitor.text
    assert outline(visitor.session.workspace) == outline(first)
    visitor.session.workspace.used -= 3 * 3600 + 1
    again = visitor.other_tab().open("files", view="shelf")
    assert (
        "Your workspace is empty" in again.text
        and "keeps an unused workspace for only 3.0 hours" in toasts(again)
    )


def test_a_table_keeps_its_columns_and_preparation_over_a_restart(visitor, stranger, monkeypatch):
    visitor.open("tasks", data="own", epochs=1).upload("one.csv", "text,label\na b,x\nc d,x\n")
    assert visitor.errors and not visitor.session.workspace.items()
    query = visitor.upload("meals.csv", MEALS).query
    stale = visitor.other_tab().open("tasks", **query)
    first = stale.text
    labelled(visitor.app.selectbox, "Label column").select("mood")
    labelled(visitor.settle().app.toggle, "Lower case").set_value(False)
    visitor.settle()
    stale.settle()
    restart(monkeypatch)
    again = visitor.other_tab().open("tasks", epochs=1).set(data=query["data"])
    assert "3 classes" in first and "2 classes" in again.text
    assert not labelled(again.app.toggle, "Lower case").value
    assert [item.id for item in again.session.workspace.items("labelled")] == [query["data"]]
    assert "private upload" in stranger.open("tasks", **query).errors
    assert stranger.upload("meals.csv", MEALS).query == query and not stranger.errors


def test_one_language_that_passed_for_a_table_joins_the_other_and_stays(visitor):
    english = ("t.en", b"Yes, a cat\nNo, the cow\nWell, a hen\n", "text/plain")
    visitor.open("bilingual", data="own", view="words", epochs=1).app.file_uploader[0].set_value([english])
    assert visitor.settle().session.workspace.items()
    visitor.app.file_uploader[0].set_value(
        [english, ("t.fr", b"un chat\nla vache\nune poule\n", "text/plain")]
    )
    first, item = visitor.settle().session.workspace.items()
    assert (first.name, item.name, item.id) == ("t.en", "t.en + t.fr", visitor.query["data"])


def test_word_pairs_and_analogies_are_kept_and_named_by_id(visitor, monkeypatch):
    visitor.open("evaluate", models="animals:count", view="pairs")
    assert visitor.upload("bad.txt", "nothing").errors and not visitor.session.workspace.items()
    first = visitor.upload("pets.txt", RATED).query["own_pairs"]
    assert visitor.upload("pets.txt", RATED + "cat cow 2\n").set(ratings=first).query["ratings"] == first
    visitor.app.file_uploader[1].set_value(("four.txt", b"cat dog fish bird\n", "text/plain"))
    query = visitor.settle().query | {"view": "scores"}
    restart(monkeypatch)
    rows = [row[0] for row in visitor.other_tab().open("evaluate", **query).rows("scores-table")]
    assert {"Your pets.txt", "Your pets.txt (2)", "Your four.txt, 3CosAdd"} <= set(rows)


def test_an_upload_without_room_is_named_and_still_used(visitor, monkeypatch):
    monkeypatch.setitem(limits.PROFILES, "local", replace(limits.limits(), visitor_bytes=100))
    visitor.open("tasks", data="own", epochs=1).upload("meals.csv", MEALS)
    assert "meals.csv was not saved" in visitor.text and "3 classes" in visitor.text
