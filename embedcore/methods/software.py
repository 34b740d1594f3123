"""The versions of the software that made a result."""

import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from embedcore.datasets.catalogue import TOKENISER_VERSION
from embedcore.messages import msg, sentences
from embedcore.methods.base import TRAINER_VERSION

VERSION = "0.2.0"  # as in pyproject.toml: the app also runs from a checkout that was never installed
_version = cache(metadata.version)  # an upgrade under a running server changes nothing that it has loaded


def versions(libraries: Iterable[str]) -> dict[str, str]:
    own = f"{VERSION} (trainer {TRAINER_VERSION}, tokeniser {TOKENISER_VERSION})"  # not translated
    python = {"embedcore": own, "Python": platform.python_version()}  # not translated
    return python | {name: _version(name) for name in ("numpy", *libraries)}


def about_seed_and_software(seed: int, libraries: Iterable[str]) -> str:
    """The end of a methods paragraph."""
    listed = [f"{name} {version}" for name, version in versions(libraries).items()]
    return sentences(
        msg("The seed was {seed}.", seed=seed), msg("The software was {versions}.", versions=listed)
    )
