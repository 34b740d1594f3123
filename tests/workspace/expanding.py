"""Small project files that expand to a great deal. Each is opened under a cap on memory and CPU time.

python -m tests.workspace.expanding prints a line of JSON for each.
"""

import gc
import io
import json
import resource
import tracemalloc
import zipfile

import numpy as np
import safetensors.numpy

from embedcore.errors import InputError
from embedcore.text.word_lists import WordList
from embedcore.vectors.formats.saved_run import checksum
from embedcore.workspace import fingerprints
from embedcore.workspace.in_memory import MemoryWorkspace
from tests.peaks.gauge import gauge
from tests.workspace.samples import fill, opened
from tests.workspace.test_project_file import Edited

CPU_SECONDS = 120
MARK = "@@@"


def with_text(value, text):
    """As JSON, with this text in the place of MARK."""
    return json.dumps(value).replace(f'"{MARK}"', text).encode()


def listed(entry, count):
    return f"[{(entry + ',') * (count - 1)}{entry}]"


def project(kind, change):
    """Of one item, whose content `change` rewrites."""
    fill(workspace := MemoryWorkspace())
    fingerprints.add(workspace, "word_list", WordList(("otter",)), "animals")
    edited = Edited(workspace)
    edited.manifest["items"] = [edited.entry(kind)]
    edited.put(kind, change(edited.members[edited.entry(kind)["file"]]))
    return edited


def tensors(kind, text="0", change=lambda about: None, **others):
    def rewritten(data):
        arrays = safetensors.numpy.load(data)
        change(about := json.loads(arrays["about"].tobytes()))
        arrays |= {"about": np.frombuffer(with_text(about, text), np.uint8)} | others
        metadata = {"format": "embedcore-run", "format_version": "1", "sha256": checksum(arrays)}
        return safetensors.numpy.save(arrays, metadata)

    return project(kind, rewritten).packed()


def word_list(text):
    return project("word_list", lambda _: with_text({"words": MARK, "rejected": []}, text)).packed()


def figure(text):
    return project("figure", lambda _: with_text({"format": 1, "later": MARK}, text)).packed()


def manifest(text):
    edited = project("analogies", bytes)
    edited.entry("analogies")["about"]["later"] = MARK
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", with_text(edited.manifest, text))
        archive.writestr(name := edited.entry("analogies")["file"], edited.members[name])
    return stream.getvalue()


def directory(count):
    """A zip that lists one member this many times."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a", b"")
    data = stream.getvalue()
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    size = ((end - start) * count).to_bytes(4, "little")
    return data[:start] + data[start:end] * count + data[end : end + 12] + size + data[end + 16 :]


def header(count):
    entry = '"%d":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}'
    text = ("{" + ",".join(entry % number for number in range(count)) + "}").encode()
    return len(text).to_bytes(8, "little") + text


def fields(text):
    """Of the sample's two documents, as the first format stored them."""
    ends = np.array([0, 0, len(text)], np.int64)
    return {"documents.fields": np.frombuffer(text.encode(), np.uint8), "documents.fields.ends": ends}


def in_origin(about):
    about["origin"]["metadata"] = {"label": MARK}


def in_dictionary(about):
    about["preparation"]["dictionary"] = MARK


def first_word(about):
    about["words"][0] = MARK


LONG = f'"{"a" * 5_000_000}"'
REFUSED = {
    "word list": lambda: word_list(listed('"ab"', 8_000_000)),
    "figure": lambda: figure(listed("{}", 8_000_000)),
    "manifest": lambda: manifest(listed("[]", 6_000_000)),
    "nested manifest": lambda: manifest("[" * 600 + "]" * 600),
    "members": lambda: directory(1_000_000),
    "members of a table": lambda: project("labelled", lambda _: directory(1_000_000)).packed(),
    "labels": lambda: tensors("vectors", listed("[]", 8_000_000), in_origin),
    "terms": lambda: tensors("corpus", listed("[]", 8_000_000), in_dictionary),
    "arrays of a corpus": lambda: project("corpus", lambda _: header(400_000)).packed(),
    "narrow numbers": lambda: tensors("corpus", **{"passages.number": np.zeros(30_000_000, np.uint8)}),
    "fields": lambda: tensors("corpus", **fields(listed("[]", 8_000_000))),
    "arrays of vectors": lambda: project("vectors", lambda _: header(400_000)).packed(),
}
KEPT = {
    "word list": lambda: word_list(json.dumps([f"word{number}" for number in range(50_000)])),
    "word list of emoji": lambda: word_list(json.dumps(["a" * 2_000_000 + "🙂"])),
    "figure": lambda: figure(listed("{}", 50_000)),
    "manifest": lambda: manifest(listed("[]", 50_000)),
    "labels": lambda: tensors("vectors", listed('"ab"', 50_000), in_origin),
    "long word in vectors": lambda: tensors("vectors", LONG, first_word),
    "counts": lambda: tensors("vectors", counts=np.zeros(500_000)),
    "terms": lambda: tensors("corpus", listed('"ab"', 50_000), in_dictionary),
    "long word in a corpus": lambda: tensors("corpus", LONG, first_word),
}


def refusal(data):
    def work():
        if troubles := opened(MemoryWorkspace(), data).troubles:
            raise InputError("{trouble}", trouble=troubles[0])

    return gauge(work)


def holding(data):
    """The memory that stays in use after opening, and what the workspace counts."""
    tracemalloc.start()
    troubles = opened(workspace := MemoryWorkspace(), data).troubles
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return {"troubles": troubles, "held": held, "counted": workspace.size}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    for cases, measure in ((REFUSED, refusal), (KEPT, holding)):
        for name, make in cases.items():
            print(json.dumps({"name": name} | measure(make())), flush=True)
