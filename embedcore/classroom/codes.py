"""The codes and phrases that admit people to a class, and the limit on guessing them."""

import hashlib
import math
import re
import secrets
import threading
import time
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from cachetools import LRUCache

from embedcore.errors import InputError
from embedcore.messages import msg_n

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without 0, O, 1, I and L, which look alike on a projector
CLASS_CODE_LENGTH, PERSONAL_CODE_LENGTH = 6, 8
CONSONANTS, VOWELS = "bdfghjklmnprstvz", "aiou"
PHRASE_WORDS = 6  # of 16 bits each


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_phrase() -> str:
    """Made-up words that can be read aloud, such as "lusab"."""
    pattern = (CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS)
    return " ".join("".join(map(secrets.choice, pattern)) for _ in range(PHRASE_WORDS))


def normalised(typed: str) -> str:
    """A code or phrase, whatever its case, spacing and character width."""
    return re.sub(r"[^0-9A-Z]", "", unicodedata.normalize("NFKC", typed[:200]).upper())


def digest(secret: str) -> str:
    """What the database holds in place of a browser's key or a phrase. Both are too long to search for."""
    return hashlib.sha256(f"classroom:{secret}".encode(errors="replace")).hexdigest()


class Rate(NamedTuple):
    burst: int
    seconds_each: float  # once the burst is spent


class Throttle:
    """A token bucket for each browser, each address, and the whole server."""

    def __init__(self, browser: Rate, address: Rate, server: Rate) -> None:
        self._rates = browser, address, server
        # When each bucket will be full again. The server's is used at every call, so it is never evicted.
        self._full_at: LRUCache[tuple[int, str], float] = LRUCache(20_000)
        self._lock = threading.Lock()

    def require_token(self, browser: str, address: str) -> None:
        with self._lock:
            now = time.monotonic()
            wait = max(
                self._full_at.get(bucket, now) - now - (rate.burst - 1) * rate.seconds_each
                for bucket, rate in self._buckets(browser, address).items()
            )
        if wait > 0:
            raise InputError(
                msg_n(
                    "There have been too many attempts. Try again in {count} second.",
                    "There have been too many attempts. Try again in {count} seconds.",
                    math.ceil(wait),
                )
            )

    def spend(self, browser: str, address: str) -> None:
        with self._lock:
            now = time.monotonic()
            for bucket, rate in self._buckets(browser, address).items():
                self._full_at[bucket] = max(self._full_at.get(bucket, now), now) + rate.seconds_each

    def _buckets(self, browser: str, address: str) -> Mapping[tuple[int, str], Rate]:
        return dict(zip(enumerate((browser, address, "")), self._rates, strict=True))
