"""A project file carries everything, replaces nothing, and may come from anywhere."""

import hashlib
import io
import json
import zipfile

import numpy as np
import pytest
import safetensors.numpy

import embedcore as ec
from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.text.corpus import build_corpus
from embedcore.text.preparation import Preparation
from embedcore.workspace import fingerprints
from embedcore.workspace.in_memory import MemoryWorkspace
from embedcore.workspace.lookup import new_key, workspace_of
from tests.workspace.samples import exported, files, fill, opened, outline, river, trained

COUNT = 11


@pytest.fixture
def full():
    fill(workspace := MemoryWorkspace())
    return workspace


@pytest.fixture
def empty():
    return MemoryWorkspace()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


class Edited:
    """A project file, taken apart."""

    def __init__(self, workspace):
        with zipfile.ZipFile(io.BytesIO(exported(workspace))) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.manifest = json.loads(self.members.pop("manifest.json"))

    def entry(self, kind):
        return next(entry for entry in self.manifest["items"] if entry["kind"] == kind)

    def put(self, kind, data):
        self.members[self.entry(kind)["file"]] = data
        self.entry(kind)["checksum"] = hashlib.sha256(data).hexdigest()

    def packed(self, folder=""):
        members = self.members | {"manifest.json": json.dumps(self.manifest)}
        return zipped({folder + name: data for name, data in members.items()})


def test_it_goes_from_a_local_workspace_to_a_hosted_one_and_back(reopen, hosted, monkeypatch):
    fill(first := reopen("first"))
    served = workspace_of(new_key())
    assert len(opened(served, exported(first)).added) == COUNT
    data = exported(served)
    monkeypatch.setenv("EMBEDCORE_PROFILE", "local")
    assert opened(reopen("second"), data).troubles == []
    assert outline(first) == outline(served) == outline(reopen("second"))
    assert reopen("second").choices == first.choices


def test_its_members_open_without_the_app(full):
    project = Edited(full)
    member = {
        kind: project.members[project.entry(kind)["file"]] for kind in ("run", "corpus", "labelled", "figure")
    }
    assert ec.load_vectors(Upload("run.safetensors", member["run"])).digest == trained(dim=2).digest
    assert safetensors.numpy.load(member["corpus"])["tokens"].tolist() == river().tokens.tolist()
    assert ec.load_labelled(Upload("meals.zip", member["labelled"]), "text", "mood").labels[0] == "good"
    assert json.loads(member["figure"])["table"]["rows"] == [["鱼", "0.50"]]


def test_opening_it_where_it_came_from_changes_nothing(full, animals):
    fingerprints.add(
        full, "corpus", build_corpus(animals.originals.held, Preparation(False), "animals"), "animals"
    )
    for item in full.items():
        full.update(item.id, "Renamed before the export")
    data = exported(full)
    for item in full.items():
        full.update(item.id, "Renamed since")
    before = outline(full)
    assert opened(full, data).summary == "Nothing was added. 12 items were already in the workspace."
    assert outline(full) == before


def test_a_corpus_whose_id_is_taken_gets_another_and_takes_its_runs_and_figures(full, empty):
    taken = full.choices["corpus"]
    other = ec.Corpus.from_texts(["Goats climb. Sheep graze."])
    empty.add(taken, "corpus", other, "hill")
    empty.add(f"{taken}:count", "run", ec.train(other, "count"))
    empty.add("figure-0123456789ab", "figure", {"svg": "<svg/>"}, "Goats")
    before, result = outline(empty), opened(empty, exported(full))
    moved = result.added[0]
    assert moved != taken and len(result.added) == COUNT and not result.troubles
    assert before.items() <= outline(empty).items()
    assert empty.load(empty.get(f"{moved}:count")).digest == trained("count").digest
    assert empty.choices == {"corpus": moved, "vectors": f"{moved}:svd:dim=2"}
    figure = empty.get(result.added[-1])
    assert empty.load(figure)["link"] == f"explore?vectors={moved}%3Acount&word=otters"
    assert figure.about["place"] > before["figure-0123456789ab"]["added"]
    assert opened(empty, exported(full)).added == []


def test_a_run_with_the_same_settings_and_other_numbers_is_kept_beside_it(full, empty):
    corpus = fingerprints.add(empty, "corpus", river(), river().name).id
    empty.add(f"{corpus}:svd:dim=2", "run", trained(dim=3))
    empty.add(f"{corpus}:count", "run", None)
    (trouble,) = opened(empty, exported(full)).troubles
    assert "Narrow was added as imported vectors" in trouble and "different vectors" in trouble
    assert empty.load(empty.get(f"{corpus}:svd:dim=2")).dim == 3 and empty.get(f"{corpus}:count").size
    (kept,) = (item for item in empty.items("vectors") if item.name == "Narrow")
    assert empty.load(kept).digest == trained(dim=2).digest


@pytest.mark.parametrize("kind", ["vectors", "labelled", "figure"])
@pytest.mark.parametrize("damage", ["flipped", "missing", "nonsense", "entry"])
def test_a_damaged_member_is_named_and_the_rest_opens(full, empty, kind, damage):
    project = Edited(full)
    entry = project.entry(kind)
    if damage == "flipped":
        project.members[entry["file"]] += b" "
    elif damage == "missing":
        del project.members[entry["file"]]
    elif damage == "nonsense":
        project.put(kind, b"[1, 2")
    else:
        entry["added"] = "yesterday"
    (trouble,) = opened(empty, project.packed()).troubles
    assert entry["name"] in trouble
    assert outline(empty) == {name: held for name, held in outline(full).items() if name != entry["id"]}


def test_any_flipped_byte_gives_a_refusal_or_whole_items(full):
    data, whole, outcomes = exported(full), outline(full), set()
    for place in range(0, len(data), 211):
        workspace = MemoryWorkspace()
        try:
            result = opened(workspace, data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        except InputError:
            outcomes.add("refused")
            continue
        outcomes.add("named" if result.troubles else "harmless")
        assert result.troubles or [item.id for item in workspace.items()] == list(whole)
    assert outcomes >= {"refused", "named"}


@pytest.mark.parametrize(
    ("array", "value"),
    [
        ("tokens", 99),
        ("offsets", 1),
        ("sentences.passage", -1),
        ("passages.layout", 77),
        ("passages.text.ends", 5),
    ],
)
def test_the_runs_of_a_corpus_that_points_outside_itself_stay_as_vectors(full, empty, array, value):
    project = Edited(full)
    arrays = safetensors.numpy.load(project.members[project.entry("corpus")["file"]])
    project.put("corpus", safetensors.numpy.save(arrays | {array: np.full_like(arrays[array], value)}))
    troubles = opened(empty, project.packed()).troubles
    assert "河 river.csv is damaged" in troubles[0] and "CBOW · river was not saved" in troubles[3]
    assert [item.name for item in empty.items("vectors")] == ["Narrow", "Counts · river", "few.vec"]
    assert [item.id for item in empty.items("run")] == ["animals:svd"]


def test_what_pages_rely_on_is_checked_or_computed_again(full, empty):
    project = Edited(full)
    project.entry("corpus").update(about={"tokens": 5, "preparation": 7, "later": [1]}, name="a\nb" * 900)
    project.entry("vectors").update(id="glosses:skipgram", about={"first_words": 9, "fingerprint": "x"})
    project.entry("labelled").update(
        id="../../x|y", about={"columns": ["no", "such"], "prepared": {}, "rows": "4"}
    )
    project.entry("figure").update(id="glosses", about={"place": float("inf"), "note": 5})
    project.entry("run")["id"] = project.entry("run")["id"].replace("svd", "cbow")
    project.manifest["items"] += [{**project.manifest["items"][3], "id": "animals:glove9"}, None]
    project.manifest["items"] += [{**project.entry("pairs"), "kind": "encoder", "name": "Later"}]
    project.manifest["choices"] = {"corpus": "own-nothing", "vectors": 4, "self": "x"}
    troubles = " ".join(opened(empty, project.packed()).troubles)
    for cause in (
        "a different method",
        "does not name a run",
        "Item 13 is damaged",
        "does not know, 'encoder'",
    ):
        assert cause in troubles
    (corpus,), (table,), (figure,) = map(empty.items, ("corpus", "labelled", "figure"))
    assert corpus.about == full.items("corpus")[0].about | {"later": [1]} and corpus.name.startswith("a ba b")
    assert (empty.items("vectors")[1].id[:4], empty.items("vectors")[1].about["first_words"]) == ("own-", 0)
    assert table.id == full.items("labelled")[0].id and set(table.about) == {"fingerprint"}
    assert figure.id.startswith("figure-") and figure.about == empty.choices == {} and len(corpus.name) == 200


def test_a_project_that_was_unpacked_and_packed_again_opens(full, empty):
    project = Edited(full)
    project.members["__MACOSX/._manifest.json"] = b"\0"
    assert opened(empty, project.packed("我的 work/")).troubles == [] and outline(empty) == outline(full)


def test_a_damaged_item_is_left_out_and_a_project_mends_it(reopen, empty):
    fill(workspace := reopen())
    whole, data = outline(workspace), exported(workspace)
    for kind, suffix in [
        ("vectors", ".safetensors"),
        ("run", ".safetensors"),
        ("figure", ".figure"),
        ("pairs", ".item"),
    ]:
        (workspace.folder / (workspace.items(kind)[0].stem + suffix)).write_bytes(b"{")
    troubles = opened(empty, exported(reopen())).troubles
    assert (
        len(troubles) == 4
        and "Narrow is not in the project file, because it was damaged when the project was exported"
        in troubles[0]
    )
    assert len(opened(reopen(), data).added) == 4 and outline(reopen()) == whole


def manifest(**fields):
    usual = {"format": "embedcore-project", "format_version": 1, "choices": {}, "left_out": [], "items": []}
    return {"manifest.json": json.dumps(usual | fields)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a project file"),
        (b"otters swim", "not a project file"),
        (zipped({"a.txt": "otters"}), "not a project file"),
        (zipped({"manifest.json": '{"name": "an extension"}'}), "not a project file"),
        (zipped(manifest())[:-30], "damaged or cut off"),
        (zipped({"manifest.json": '{"format": '}), "manifest.json is damaged"),
        (zipped(manifest(items={})), "manifest.json is damaged"),
        (zipped(manifest(format_version="1")), "manifest.json is damaged"),
        (zipped(manifest(format_version=2, items=None)), "version 2, newer than format 1. Upgrade"),
        (zipped(manifest(items=[{}] * 2001)), "2,001 items, and a workspace here holds 2,000"),
        (zipped({"manifest.json": " " * 20_000_001}), "past the limit of 20 MB"),
    ],
)
def test_a_file_that_cannot_be_opened_is_refused_with_the_cause(reopen, data, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        opened(reopen(), data)
    assert "work.zip" in str(refusal.value) and not reopen().folder.exists()


def test_a_project_past_the_limit_is_refused_before_it_is_unpacked(empty, limit, monkeypatch):
    empty.add("own-big", "analogies", files(1_000_000))
    data = exported(empty)
    limit(visitor_bytes=100_000)
    monkeypatch.setattr(hashlib, "sha256", None)
    with pytest.raises(InputError, match="unpacks to 1 MB, and a workspace here holds 100 kB"):
        opened(MemoryWorkspace(), data)


def test_what_has_no_room_is_named_and_the_rest_opens(full, empty, limit):
    full.add("own-big", "analogies", files(150_000), "big.txt")
    data = exported(full)
    limit(visitor_bytes=100_000)
    (trouble,) = opened(empty, data).troubles
    assert trouble.startswith("big.txt was not saved") and len(empty.items()) == COUNT
