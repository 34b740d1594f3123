"""The encoders that the app offers, each at one revision, in Hugging Face's own cache."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from embedcore.context.loading import MIRROR, require_transformers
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
                progress(min(self.n / size, 1.0))

        try:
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


OFFERED = {
    "distilbert": Offered(
        "distilbert/distilbert-base-uncased",
        "12040accade4e8a0f71eabdb258fecc2e7e948be",
        msg("A small BERT for English, trained to fill in hidden words."),
        267_954_768,
        layers=6,
        dim=768,
        languages=("en",),
    ),
    "minilm": Offered(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        msg("Smaller and quicker, for English, and tuned to compare whole sentences."),
        90_868_376,
        layers=6,
        dim=384,
        languages=("en",),
    ),
    "chinese": Offered(
        "google-bert/bert-base-chinese",
        "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        msg("BERT for Chinese, which it reads character by character."),
        411_553_788,
        layers=12,
        dim=768,
        languages=("zh",),
    ),
    "multilingual": Offered(
        "distilbert/distilbert-base-multilingual-cased",
        "45c032ab32cc946ad88a166f7cb282f58c753c2e",
        msg("A small BERT for about a hundred languages."),
        541_795_680,
        layers=6,
        dim=768,
        languages=("en", "zh"),
    ),
}


def offered_here() -> dict[str, Offered]:
    most = limits().encoder_bytes
    return {name: model for name, model in OFFERED.items() if most is None or model.size <= most}
