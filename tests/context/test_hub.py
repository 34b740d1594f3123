"""Downloads as on a user's machine, where Xet is on, from a hub on loopback."""

import dataclasses
import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants, file_download
from transformers import modeling_utils

import embedcore as ec
from embedcore.context.loading import PRETRAINED_ENCODERS, WEIGHTS
from embedcore.errors import Cancelled

REVISION = PRETRAINED_ENCODERS["distilbert"].revision


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_GET(self):
        content = self.answer()
        self.wfile.write(self.server.spoil(content) if self.path.endswith(WEIGHTS) else content)

    def answer(self):
        content = self.server.files.get(self.path.rpartition("/")[2])
        self.send_response(404 if content is None else 200)
        headers = {"X-Error-Code": "EntryNotFound"} if content is None else {}
        headers |= {
            "X-Repo-Commit": REVISION,
            "ETag": hashlib.sha256(content := content or b"").hexdigest(),
            "Content-Length": len(content),
            "X-Xet-Hash": "0" * 64,
            "X-Xet-Refresh-Route": f"{constants.ENDPOINT}/xet",
        }
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        return content

    def log_message(self, *_):
        pass


def forbidden(*_, **__):
    pytest.fail("another service than the hub was called")


@pytest.fixture
def hub(tiny_folder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in tiny_folder.iterdir()}
        server.spoil = bytes
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        settings = {"ENDPOINT": address, "HUGGINGFACE_CO_URL_TEMPLATE": template, "DOWNLOAD_CHUNK_SIZE": 1000}
        for name, value in (settings | {"HF_HUB_DISABLE_XET": False, "HF_HUB_CACHE": str(tmp_path)}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        monkeypatch.setattr(file_download, "xet_get", forbidden)
        monkeypatch.setattr(file_download.time, "sleep", lambda _: None)
        monkeypatch.setattr(modeling_utils, "auto_conversion", forbidden)
        monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
    assert not constants.HF_HUB_DISABLE_XET and "DISABLE_SAFETENSORS_CONVERSION" not in os.environ


@pytest.fixture
def model(hub):
    weights = hub.files[WEIGHTS]
    checksum = hashlib.sha256(weights).hexdigest()
    return dataclasses.replace(PRETRAINED_ENCODERS["distilbert"], size=len(weights), checksum=checksum)


def test_progress_rises_once_to_the_end_and_a_download_can_be_cancelled(model):
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        model.fetch(cancel)
    assert model.folder() is None
    model.fetch((reported := []).append)
    assert len(reported) > 10 and reported == sorted(set(reported)) and reported[-1] == 1
    assert model.load().in_context(["a bank"], "bank").shape == (1, 16)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:500], "Could not download.*try again"),
        (lambda content: content[:5000], "Could not download.*try again"),
        (lambda content: content[:-1] + b"?", "damaged"),
    ],
)
def test_a_download_that_is_cut_off_or_changed_leaves_nothing_and_can_be_repeated(hub, model, spoil, cause):
    hub.spoil = spoil
    with pytest.raises(ec.InputError, match=cause):
        model.fetch(lambda _: None)
    assert model.folder() is None
    hub.spoil = bytes
    model.fetch(lambda _: None)
    assert (model.folder() / WEIGHTS).read_bytes() == hub.files[WEIGHTS]


def test_weights_that_were_damaged_on_disk_are_not_used(hub, model):
    model.fetch(lambda _: None)
    (model.folder() / WEIGHTS).write_bytes(hub.files[WEIGHTS][:-1] + b"?")
    with pytest.raises(ec.InputError, match="damaged"):
        model.load()
    assert model.folder() is None
    model.fetch(lambda _: None)
    assert model.load().name == model.repository


def test_a_name_is_loaded_from_the_mirror_alone(hub):
    assert not ec.load_encoder("tests/tiny").model.use_kernels
    hub.spoil = lambda content: content[:500]
    with pytest.raises(ec.InputError, match="cannot be opened"):
        ec.load_encoder("tests/cut-off")
    hub.files["pytorch_model.bin"] = hub.files.pop(WEIGHTS)
    with pytest.raises(ec.InputError, match="Only weights in safetensors"):
        ec.load_encoder("tests/pickled")
