"""Opening a pretrained encoder: safetensors only, and none of its own code."""

import contextlib
import importlib.util
import os
from collections.abc import Iterator

from embedcore.arguments import PATH, STRING
from embedcore.context.encoder import Encoder
from embedcore.context.hub import plain_downloads
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.storage import as_path
from embedcore.training.device import choose_device

MIRROR = msg("If the hub is out of reach where you are, set HF_ENDPOINT to a mirror of it.")


def require_transformers() -> None:
    if importlib.util.find_spec("transformers") is None:
        raise InputError("Encoders need the package transformers. Install it with: pip install transformers")


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """transformers would print a table of the weights that an encoder leaves unused, such as its head's."""
    from transformers.utils import logging

    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)


def load_encoder(name: str | os.PathLike[str], device: str = "auto", revision: str | None = None) -> Encoder:
    """A transformer, by its name on Hugging Face or from a folder. A name is downloaded when first used.

    >>> import embedcore as ec
    >>> encoder = ec.load_encoder("my-encoder")  # or a name, such as "distilbert/distilbert-base-uncased"
    >>> swimming, closing = encoder.in_context(["A seal swam by.", "Seal the letter."], "seal")
    >>> bool((swimming == closing).all())
    False
    """
    PATH.require(name=name)
    STRING.require(device=device)
    STRING.or_none().require(revision=revision)
    require_transformers()
    import torch
    from safetensors import SafetensorError
    from transformers import AutoModel, AutoTokenizer

    device, name = choose_device(device), os.fspath(name)
    is_folder = as_path(name).is_dir()
    place = str(as_path(name)) if is_folder else name
    try:
        with _quietly(), plain_downloads():
            model, report = AutoModel.from_pretrained(
                place,
                revision=revision,
                use_safetensors=True,
                trust_remote_code=False,
                use_kernels=False,  # those are code from the hub
                attn_implementation=None,  # a model's configuration could name one of them
                dtype=torch.float32,
                output_loading_info=True,
            )
            tokenizer = AutoTokenizer.from_pretrained(place, revision=revision, trust_remote_code=False)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise _refusal(name, is_folder, error) from error
    # transformers would fill in what is missing at random. Nothing here reads the pooler.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError("{name} lacks some of its weights, such as {key}.", name=name, key=missing[0])
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(
            "{name} has no tokeniser that tells where its pieces lie (tokenizer.json).", name=name
        )
    return Encoder(name, model.get_encoder() if model.config.is_encoder_decoder else model, tokenizer, device)


def _refusal(name: str, is_folder: bool, error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0]
    return InputError(
        sentences(
            msg("The encoder {name} cannot be opened: {cause}", name=name, cause=cause),
            msg("Only weights in safetensors files are read, and a model's own code is never run."),
            None
            if is_folder
            else msg("Check the name and the connection, or give a folder that holds the model."),
            None if is_folder else MIRROR,
        )
    )
