"""A BERT with random weights and a few pieces, laid out as Hugging Face's cache holds a download."""

import dataclasses
import hashlib
import string

from embedcore.context import loading

WORDS = "the a of on by river bank money seal cafe he she in to and"
HAN = "苹果很甜手机我吃这个的了"
LIMIT, LAYERS, DIM = 32, 2, 16


def build(folder, seed=0):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split(), *letters, *HAN, *".,'。"]
    vocabulary = {piece: i for i, piece in enumerate(dict.fromkeys(pieces + [f"##{c}" for c in letters]))}
    BertTokenizer(vocab=vocabulary, model_max_length=LIMIT).save_pretrained(folder)
    sizes = {
        "hidden_size": DIM,
        "intermediate_size": 32,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
    }
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(vocabulary), max_position_embeddings=LIMIT, initializer_range=0.15, **sizes
    )
    BertModel(config).save_pretrained(folder)
    return folder


def offer(patch, cache):
    """Every offered encoder becomes a tiny one, and none is downloaded. Returns where each would lie."""
    from huggingface_hub import constants

    patch.setattr(constants, "HF_HUB_CACHE", str(cache))
    places = {}
    checksum = hashlib.sha256((build(cache / "tiny") / loading.WEIGHTS).read_bytes()).hexdigest()
    for name, model in list(loading.PRETRAINED_ENCODERS.items()):
        tiny = dataclasses.replace(
            model, repository=f"tests/{model.label}", layers=LAYERS, dim=DIM, checksum=checksum
        )
        patch.setitem(loading.PRETRAINED_ENCODERS, name, tiny)
        places[name] = cache / f"models--tests--{model.label}" / "snapshots" / model.revision
    return places
