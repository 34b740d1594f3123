import json
import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

import embedcore as ec
from embedcore.context import encoder as encoding
from embedcore.context import loading
from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.context.occurrences import use_in
from embedcore.record.paragraph import about_imported
from tests import tiny_encoder
from tests.tiny_encoder import DIM, LAYERS, LIMIT


@pytest.fixture(scope="module")
def encoder(tiny_folder):
    return ec.load_encoder(tiny_folder, "cpu")


def by_transformers(folder, before, word, after, layer):
    """One sentence alone, with the word's pieces found by counting those before it."""
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    start = 1 + len(tokenizer.tokenize(before))
    with torch.no_grad():
        hidden = model(**tokenizer(before + word + after, return_tensors="pt"), output_hidden_states=True)
    return hidden.hidden_states[layer][0, start : start + len(tokenizer.tokenize(word))].mean(0).numpy()


@pytest.mark.parametrize("layer", [-1, 0, 1, LAYERS, -LAYERS - 1])
@pytest.mark.parametrize(
    ("word", "sentences"),
    [
        ("bank", [("", "Bank", ""), ("banks of the ", "BANK", "'s river, by a bank."), ("a ", "bank", ".")]),
        ("otter", [("the ", "otter", " of the river"), ("é ü 😀 an ", "Otter", "")]),
        ("café", [("he in a ", "CAFÉ", "."), ("é the ", unicodedata.normalize("NFD", "café"), " by")]),
        ("苹果", [("我吃了这个", "苹果", "。"), ("", "苹果", "手机的苹果")]),
        ("seal", [("这个", "seal", "很甜")]),
        ("river bank", [("on the ", "river  bank", " he")]),
    ],
)
def test_it_gives_transformers_own_states_whatever_the_padding(encoder, tiny_folder, word, sentences, layer):
    ours = encoder.in_context(map("".join, sentences), word, layer)
    theirs = [by_transformers(tiny_folder, *parts, layer) for parts in sentences]
    assert ours.shape == (len(sentences), DIM) and ours == pytest.approx(np.array(theirs), abs=1e-4)


def test_batches_keep_the_order_and_report_progress(encoder, monkeypatch):
    sentences = [f"{'a ' * (i * 7 % 11)}bank {'of ' * (i % 3)}" for i in range(20)]
    alone = np.concatenate([encoder.in_context([sentence], "bank") for sentence in sentences])
    monkeypatch.setattr(encoding, "BATCH_PIECES", 40)
    reported = []
    together = encoder.states([use_in(text, "bank") for text in sentences], [-1], reported.append)[0]
    assert together == pytest.approx(alone, abs=1e-4)
    assert len(reported) > 3 and reported == sorted(reported) and reported[-1] == 1
    assert encoder.in_context([], "bank").shape == (0, DIM)


@pytest.mark.parametrize(("before", "after", "kept"), [(200, 200, 14), (0, 200, 0), (200, 2, 27)])
def test_a_long_sentence_is_cut_around_the_word(encoder, tiny_folder, before, after, kept):
    ours = encoder.in_context(["the " * before + "seal" + " of" * after], "seal")
    theirs = by_transformers(tiny_folder, "the " * kept, "seal", " of" * (LIMIT - 3 - kept), -1)
    assert ours[0] == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a bank", "the banks"], "bank"), "'the banks' does not contain the word 'bank'"),
        ((["die Masse"], "Maße"), "does not contain"),
        ((["a bank"], " "), "Type a word"),
        (("a bank", "bank"), "sentences must be a list"),
        (([None], "bank"), "must be a string"),
        ((["a bank"], 3), "word must be a string"),
        ((["a bank"], "bank", 3), "layers 0 to 2"),
        ((["a bank"], "bank", -4), "layers 0 to 2"),
        ((["a bank"], "bank", 1.5), "whole number"),
        ((["x" * 40], "x" * 40), "40 subword tokens"),
        ((["a \u200b"], "\u200b"), "gives no tokens"),
    ],
)
def test_refusals_name_their_cause(encoder, arguments, cause):
    with pytest.raises(ec.InputError, match=cause):
        encoder.in_context(*arguments)


def test_the_input_table_is_ordinary_vectors(encoder, tmp_path):
    table, ids = encoder.model.get_input_embeddings().weight.detach(), encoder.tokenizer.convert_tokens_to_ids
    vectors = encoder.word_vectors(["bank", "ox", "苹果", "bank"])
    assert vectors.words == ["bank", "ox", "苹果"] and len(vectors.neighbours("ox")) == 2
    for word, pieces in {"bank": ["bank"], "ox": ["o", "##x"], "苹果": ["苹", "果"]}.items():
        assert vectors[word] == pytest.approx(table[ids(pieces)].mean(0).numpy(), abs=1e-6)
    vectors.save(path := tmp_path / "table.safetensors")
    assert "input embeddings" in about_imported(ec.load_vectors(path), "table")
    with pytest.warns(UserWarning, match="no subwords for 1 word, '猫'"):
        assert encoder.word_vectors(["bank", "猫"]).words == ["bank"]
    for words, cause in (
        ([], "at least one"),
        ([""], "no tokens"),
        (["猫"], "subwords for none"),
        ("bank", "must be a list"),
    ):
        with pytest.raises(ec.InputError, match=cause):
            encoder.word_vectors(words)


def as_a_pickle(folder):
    torch.save(AutoModel.from_pretrained(folder).state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def with_its_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    names = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": names}))


def with_a_layer_missing(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": LAYERS + 1}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (as_a_pickle, "Only weights in safetensors"),
        (with_its_own_code, "own code is never run"),
        (with_a_layer_missing, "lacks some of its weights"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be opened"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokeniser|cannot be opened"),
    ],
)
def test_an_unsafe_or_broken_folder_is_refused(tiny_folder, tmp_path, spoil, cause):
    spoil(folder := shutil.copytree(tiny_folder, tmp_path / "model"))
    with pytest.raises(ec.InputError, match=cause):
        ec.load_encoder(folder)
    assert not (folder / "ran").exists()


def test_offline_the_refusal_says_what_to_do(monkeypatch, tmp_path):
    tiny_encoder.offer(monkeypatch, tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ec.InputError, match=r"give a folder that holds the model.*HF_ENDPOINT"):
        ec.load_encoder("tests/absent")
    with pytest.raises(ec.InputError, match=r"Could not download distilbert.*Check the connection"):
        PRETRAINED_ENCODERS["distilbert"].fetch(print)


def test_without_transformers_the_refusal_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(loading.importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ec.InputError, match="pip install transformers"):
        ec.load_encoder("any")


def test_the_devices_are_those_of_training(tiny_folder):
    with pytest.raises(ec.InputError, match="Unknown device"):
        ec.load_encoder(tiny_folder, "tpu")


@pytest.mark.hub
def test_a_real_encoder_is_downloaded_at_its_revision_and_tells_senses_apart():
    model, reported = PRETRAINED_ENCODERS["distilbert"], []
    try:
        model.fetch(reported.append)
    except ec.InputError as error:
        pytest.skip(str(error))
    assert (model.folder() / "model.safetensors").stat().st_size == model.size
    encoder = model.load()
    assert (encoder.layers, encoder.dim) == (model.layers, model.dim)
    parts = [("He sat on the river ", "bank", "."), ("Reeds grow on the stream's ", "bank", ", by the café.")]
    parts.append(("The ", "bank", " lent her money."))
    river, stream, money = rows = encoder.in_context(map("".join, parts), "bank")
    assert rows == pytest.approx(np.array([by_transformers(model.folder(), *p, -1) for p in parts]), abs=1e-3)
    assert np.corrcoef(river, stream)[0, 1] > np.corrcoef(river, money)[0, 1]


def test_a_configuration_cannot_ask_for_a_kernel_from_the_hub(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    config = shutil.copytree(tiny_folder, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"attn_implementation": "tests/kernel"}))
    assert ec.load_encoder(config.parent).model.config._attn_implementation == "sdpa"


@pytest.mark.hub
@pytest.mark.parametrize("name", ["distilbert/distilgpt2", "FacebookAI/roberta-base"])
def test_a_byte_level_tokeniser_gives_a_word_the_pieces_that_it_has_in_running_text(name):
    try:
        tokenizer, config = AutoTokenizer.from_pretrained(name), AutoConfig.from_pretrained(name)
    except OSError as error:
        pytest.skip(str(error))
    config.hidden_size, config.num_hidden_layers = 24, 1  # the weights play no part, and are large
    encoder = encoding.Encoder(name, AutoModel.from_config(config), tokenizer, "cpu")
    words = ["bank", "Otters", "café", "river bank", "1990", "🙂"]
    cuts = encoder.cut([use_in(f"It was the {word} then.", word) for word in words])
    cuts += encoder.cut([use_in("这个苹果很甜", "苹果")])
    assert encoder.pieces_of([*words, "苹果"]) == [[cut.ids[place] for place in cut.own] for cut in cuts]
    row = encoder.model.get_input_embeddings().weight[encoder.tokenizer.convert_tokens_to_ids("Ġbank")]
    assert encoder.word_vectors(["bank"])["bank"] == pytest.approx(row.detach().numpy())


def test_naming_the_function_imports_neither_transformers_nor_torch():
    script = (
        "import sys, embedcore as ec; ec.load_encoder; print({'transformers', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
