"""The encoders that the app offers, each at one revision, in Hugging Face's own cache."""

import contextlib
import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from embedcore.context.encoder import Encoder
from embedcore.context.hub import plain_downloads
from embedcore.context.loading import MIRROR, load_encoder, require_transformers
from embedcore.errors import Cancelled, InputError
from embedcore.limits import limits
from embedcore.messages import msg, sentences

WEIGHTS = "model.safetensors"
FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", WEIGHTS)


@dataclass(frozen=True)
class Offered:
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
        """Where it is, once all of it has come."""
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


OFFERED = {
    "distilbert": Offered(
        "distilbert/distilbert-base-uncased",
        "12040accade4e8a0f71eabdb258fecc2e7e948be",
        msg("A small BERT for English, trained to fill in hidden words."),
        267_954_768,
        "5e3f1108e3cb34ee048634875d8482665b65ac713291a7e32396fb18f6ff0063",
        layers=6,
        dim=768,
        languages=("en",),
    ),
    "minilm": Offered(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        msg("Smaller and quicker, for English, and tuned to compare whole sentences."),
        90_868_376,
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        layers=6,
        dim=384,
        languages=("en",),
    ),
    "chinese": Offered(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        msg("BERT for Chinese, which it reads character by character."),
        411_553_788,
        "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
        layers=12,
        dim=768,
        languages=("zh",),
    ),
    "multilingual": Offered(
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


def offered_here() -> dict[str, Offered]:
    most = limits().encoder_bytes
    return {name: model for name, model in OFFERED.items() if most is None or model.size <= most}
