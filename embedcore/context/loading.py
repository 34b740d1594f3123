"""Loading a pretrained encoder (safetensors only, none of its own code), and those that the app offers."""

import contextlib
import hashlib
import importlib.util
import io
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from embedcore.arguments import PATH, STRING
from embedcore.context.encoder import Encoder
from embedcore.errors import Cancelled, InputError
from embedcore.messages import msg, sentences
from embedcore.resources.limits import limits
from embedcore.resources.storage import as_path
from embedcore.training.device import choose_device

NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"
_lock = threading.Lock()
_restore = contextlib.ExitStack()
_users = 0  # a download and the loading of another encoder may overlap


@contextlib.contextmanager
def plain_downloads() -> Iterator[None]:
    """Files come over HTTP from HF_ENDPOINT, and no other service is called.

    A download through Xet cannot be cancelled, reports its progress twice, and bypasses a mirror. For a model
    without safetensors, transformers would ask a public service to convert it, and load the result.
    """
    global _users
    from huggingface_hub import constants

    with _lock:
        if not _users:
            _restore.callback(setattr, constants, "HF_HUB_DISABLE_XET", constants.HF_HUB_DISABLE_XET)
            if NO_CONVERSION in os.environ:
                _restore.callback(os.environ.update, {NO_CONVERSION: os.environ[NO_CONVERSION]})
            _restore.callback(os.environ.pop, NO_CONVERSION, None)
            constants.HF_HUB_DISABLE_XET, os.environ[NO_CONVERSION] = True, "1"
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _restore.close()


MIRROR = msg("If you cannot reach Hugging Face, set the environment variable HF_ENDPOINT to a mirror.")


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
    """Load a pretrained transformer. Only safetensors weights are read, and its own code is never run.

    Args:
        name: A model's name on Hugging Face, which is downloaded on first use, or a folder that holds one.
        device: "auto" (CUDA if present), "cpu", "cuda", "cuda:N" or "mps".
        revision: A branch, tag or commit on Hugging Face. By default the latest.

    Returns:
        An `Encoder`, with `in_context`, `word_vectors`, `layers` and `dim`.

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
            "{name} has no tokeniser that gives each token's character offsets (tokenizer.json).", name=name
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


WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", WEIGHTS)


@dataclass(frozen=True)
class PretrainedEncoder:
    repository: str
    revision: str
    about: str
    size: int  # of the weights, in bytes
    checksum: str  # their SHA-256
    layers: int
    dim: int
    languages: tuple[str, ...]
    licence: str = "Apache 2.0"

    @property
    def label(self) -> str:
        return self.repository.rpartition("/")[2]

    def folder(self) -> Path | None:
        """Its folder in Hugging Face's cache, or None unless all its files are there."""
        require_transformers()
        from huggingface_hub import try_to_load_from_cache

        found = [try_to_load_from_cache(self.repository, file, revision=self.revision) for file in FILES]
        return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None

    def fetch(self, progress: Callable[[float], None]) -> None:
        require_transformers()
        from huggingface_hub import hf_hub_download
        from tqdm import tqdm

        size = self.size

        class Bar(tqdm):
            def __init__(self, initial: int = 0, **_: object) -> None:
                super().__init__(initial=initial, file=io.StringIO())

            def update(self, count: float | None = 1) -> None:
                self.n += count or 0
                progress(min(self.n / size, 1.0) if file == WEIGHTS else 0)

        try:
            with plain_downloads():
                for file in FILES:
                    hf_hub_download(self.repository, file, revision=self.revision, tqdm_class=Bar)
        except Cancelled:
            raise
        except Exception as error:  # the hub, its HTTP client and its storage client share no base class
            cause = str(error).strip().partition("\n")[0]
            failed = msg("Could not download {name} from Hugging Face: {cause}", name=self.label, cause=cause)
            raise InputError(
                sentences(failed, msg("Check the connection, and try again."), MIRROR)
            ) from error
        self._checked_folder()

    def load(self) -> Encoder:
        encoder = load_encoder(self._checked_folder())
        encoder.name = self.repository
        return encoder

    def _checked_folder(self) -> Path:
        """The hub checks only a file's length, and damaged weights would give wrong vectors in silence."""
        if not (folder := self.folder()):
            raise InputError(
                "{name} is no longer on this machine. Reload the page to download it.", name=self.label
            )
        with (weights := folder / WEIGHTS).open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() == self.checksum:
                return folder
        with contextlib.suppress(OSError):  # the cache may be read-only
            for path in (weights.resolve(), weights):  # a file, and a link to it
                path.unlink(missing_ok=True)
        raise InputError(
            "The downloaded copy of {name} was damaged. Reload the page to download it again.",
            name=self.label,
        )


PRETRAINED_ENCODERS = {
    "distilbert": PretrainedEncoder(
        "distilbert/distilbert-base-uncased",
        "12040accade4e8a0f71eabdb258fecc2e7e948be",
        msg("A small BERT for English, trained to predict masked words."),
        267_954_768,
        "5e3f1108e3cb34ee048634875d8482665b65ac713291a7e32396fb18f6ff0063",
        layers=6,
        dim=768,
        languages=("en",),
    ),
    "minilm": PretrainedEncoder(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        msg("A smaller, faster encoder for English, fine-tuned to compare whole sentences."),
        90_868_376,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        layers=6,
        dim=384,
        languages=("en",),
    ),
    "chinese": PretrainedEncoder(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        msg("BERT for Chinese, which it reads character by character."),
        411_553_788,
        "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
        layers=12,
        dim=768,
        languages=("zh",),
    ),
    "multilingual": PretrainedEncoder(
        "distilbert/distilbert-base-multilingual-cased",
        "45c032ab32cc946ad88a166f7cb282f58c753c2e",
        msg("A small BERT for about a hundred languages."),
        541_795_680,
        "fcf002be901b9ad708e0df430b8d18deaa4b3fe3519e24e9017a5ee17ca2c228",
        layers=6,
        dim=768,
        languages=("en", "zh"),
    ),
}


def available_encoders() -> dict[str, PretrainedEncoder]:
    most = limits().encoder_bytes
    return {name: model for name, model in PRETRAINED_ENCODERS.items() if most is None or model.size <= most}
