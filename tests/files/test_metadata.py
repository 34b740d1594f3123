import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

import embedcore as ec
from embedcore.cli import main
from embedcore.io import Upload
from embedcore.workspace.serialisation import corpus_bytes, read_stored_corpus

LIST = "file,author,sent\na.txt,Ines,1850-03-01\nb.txt,Tomas,1851-07-01\n"


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, "utf-8")
    return path


@pytest.fixture
def letters(tmp_path):
    return folder_of(tmp_path / "letters", {"a.txt": "Otters swim.", "b.txt": "Herons wait."})


def assert_joined(corpus):
    assert corpus.table.author.tolist() == ["Ines", "Tomas"] and corpus.table.sent.dt.year.tolist() == [
        1850,
        1851,
    ]
    assert list(corpus.sentences()) == [["otters", "swim"], ["herons", "wait"]]


def test_a_metadata_table_among_the_files_is_joined_and_never_read_as_text(letters, tmp_path):
    (letters / "metadata.csv").write_text(LIST)
    (tmp_path / "packed").mkdir()
    packed = shutil.make_archive(tmp_path / "packed" / "letters", "zip", tmp_path, "letters")
    uploads = [Upload(path.name, path.read_bytes()) for path in sorted(letters.iterdir())]
    for source in (letters, packed, tmp_path / "packed", uploads):
        assert_joined(ec.load_corpus(source))
    (letters / "metadata.csv").rename(letters / "list.csv")
    assert_joined(ec.load_corpus(letters, metadata=letters / "list.csv"))
    main(
        [
            "train",
            str(letters),
            "--metadata",
            str(letters / "list.csv"),
            "--method",
            "onehot",
            "--out",
            str(tmp_path / "v.vec"),
        ]
    )
    assert len(ec.load_vectors(tmp_path / "v.vec")) == 4


@pytest.mark.parametrize(
    "names",
    [["a", "b"], ["A.TXT", " b.txt"], ["letters/a.txt", "./b.txt"], [r"C:\mine\a.txt", r"C:\mine\b.txt"]],
)
def test_files_are_found_however_the_table_spells_them(letters, names):
    frame = pd.DataFrame({"author": ["Ines", "Tomas"], "sent": ["1850-03-01", "1851-07-01"], "Brief": names})
    assert_joined(ec.load_corpus(letters, metadata=frame[::-1]))
    assert_joined(ec.load_corpus(letters, metadata=Upload("list.csv", frame.to_csv(index=False).encode())))


def test_what_does_not_join_is_counted_and_named(letters):
    def loaded(text):
        return ec.load_corpus(letters, metadata=Upload("list.csv", text.encode()))

    with pytest.warns(UserWarning) as caught:
        assert loaded(LIST.replace("b.txt", "lost.txt")).table.author.isna().tolist() == [False, True]
    assert [str(warning.message) for warning in caught] == [
        "list.csv: 1 row names no file that was read: lost.txt.",
        "1 file has no row in list.csv, so its columns are empty: b.txt.",
    ]
    for text, cause in [
        (LIST + "a.txt,Berg,1852-01-01\n", "two different rows for a.txt"),
        ("id,year\n1,1850\n", "such as a.txt"),
    ]:
        with pytest.raises(ec.InputError, match=cause):
            loaded(text)


def test_folders_become_columns_and_tell_files_of_one_name_apart(tmp_path):
    names = ["test/neg/1.txt", "train/neg/1.txt", "train/pos/1.txt"]
    folder = folder_of(tmp_path, dict.fromkeys(names, "Otters swim."))
    table = ec.load_corpus(folder, metadata=pd.DataFrame({"path": names[::-1], "stars": [5, 2, 1]})).table
    assert table[["folder_1", "folder_2", "stars"]].values.tolist() == [
        ["test", "neg", 1],
        ["train", "neg", 2],
        ["train", "pos", 5],
    ]
    with pytest.raises(ec.InputError, match=r"could be test/neg/1.txt or train/neg/1.txt"):
        ec.load_corpus(folder, metadata=pd.DataFrame({"file": ["1.txt"], "stars": [1]}))
    folder_of(
        folder,
        {
            "test/metadata.csv": "file,n\n1.txt,7\n",
            "train/metadata.csv": "file,n\npos/1.txt,9\nneg/1.txt,8\n",
        },
    )
    assert ec.load_corpus(folder).table.n.tolist() == [7, 8, 9]


def test_every_kind_of_table_gives_the_same_typed_columns():
    frame = pd.DataFrame(
        {
            "text": ["Otters swim.", "Herons wait.", "Voles dig."],
            "date": pd.to_datetime(["2019-03-01 10:00", None, "2020-01-05 00:00"]),
            "stars": [1, None, 5],
            "shop": ["north", "north", None],
        },
        [7, 3, 5],
    )
    frame.to_excel(book := io.BytesIO(), index=False)
    files = {
        "t.csv": frame.to_csv(index=False, na_rep="").encode(),
        "t.jsonl": frame.to_json(orient="records", lines=True, date_format="iso").encode(),
        "t.xlsx": book.getvalue(),
        "t.parquet": frame.to_parquet(),
    }
    expected = ec.Corpus.from_frame(frame).table
    assert [str(kind) for kind in expected.dtypes] == ["datetime64[us]", "Int64", "category"]
    for name, data in files.items():
        pd.testing.assert_frame_equal(ec.load_corpus(Upload(name, data)).table, expected)
    with pytest.raises(ec.InputError, match=r"t.parquet is damaged or cut off"):
        ec.load_corpus(Upload("t.parquet", files["t.parquet"][:-20]))
    nested = pd.DataFrame({"post": [{"body": "Otters swim here", "tags": ["a", "b"]}]}).to_parquet()
    assert ec.load_corpus(Upload("t", nested), "post.body").table["post.tags"][0] == "a b"


def test_a_corpus_stored_with_json_cells_opens_with_every_cell():
    rows = [{"date": "2019-03-01", "名字": 'a "b"\n'}, {}, {"stars": "4", "date": "2020-01-01"}]
    arrays = safetensors.numpy.load(corpus_bytes(ec.Corpus.from_texts(["a b", "c", "d e"])))
    del arrays["documents.cells"], arrays["documents.cells.ends"]
    spelled = [json.dumps(row, ensure_ascii=False).encode() if row else b"" for row in rows]
    arrays["documents.fields"] = np.frombuffer(b"".join(spelled), np.uint8)
    arrays["documents.fields.ends"] = np.cumsum([0, *map(len, spelled)])
    opened = read_stored_corpus(safetensors.numpy.save(arrays)).with_types({"stars": "category"})
    for corpus in (opened, read_stored_corpus(corpus_bytes(opened))):
        held = corpus.documents.drop(columns="file").to_dict("records")
        assert [{name: cell for name, cell in row.items() if cell} for row in held] == rows
        assert corpus.table.stars[2] == "4" and list(corpus.part("year", 2020).sentences()) == [["d", "e"]]
        assert corpus.text_digest == opened.text_digest
