"""The versions that a result depends on."""

import hashlib
import json
import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from embedcore.methods.plan import TRAINER_VERSION
from embedcore.text.catalogue import TOKENISER_VERSION

VERSION = "0.2.0"  # as in pyproject.toml: the app also runs from a checkout that was never installed
ARITHMETIC = ("numpy", "scipy", "scikit-learn", "numba", "torch")
_version = cache(metadata.version)  # an upgrade under a running server changes nothing that it has loaded


def versions(libraries: Iterable[str]) -> dict[str, str]:
    own = f"{VERSION} (trainer {TRAINER_VERSION}, tokeniser {TOKENISER_VERSION})"  # not translated
    python = {"embedcore": own, "Python": platform.python_version()}  # not translated
    return python | {name: _version(name) for name in ("numpy", *libraries)}


def stamp() -> str:
    """In the name of a cached run, so that whoever is given it can state today's versions as its own."""
    return hashlib.sha256(json.dumps(versions(ARITHMETIC)).encode()).hexdigest()[:8]
