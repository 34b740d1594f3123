"""A run's id, which says all that is needed to train it."""

import re
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, unquote

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.methods.plan import checked_setting
from embedcore.methods.registry import METHODS, SPECS
from embedcore.workspace.item import OWN_ID, PRIVATE

MAX_CHAIN = 8  # an id holds those before it, and a link must not ask for any number of runs


@dataclass(frozen=True)
class RunSpec:
    """Written `corpus:method:setting=value,...`, where the setting `tokens` asks for a subset.

    `init` is the id of the vectors that the run goes on from, percent-encoded.
    """

    corpus: str  # a catalogue name, or an id in the workspace
    method: str
    settings: dict[str, Any] = field(default_factory=dict)
    tokens: int | None = None
    init: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([\w-]+):(\w+)(?::(.+))?", text)
        if (
            not match
            or match[2] not in METHODS
            or not (match[1] in CATALOGUE or match[1].startswith(PRIVATE))
        ):
            raise InputError("{text!r} does not name a run.", text=text)
        try:
            given = dict(item.split("=") for item in match[3].split(",")) if match[3] else {}
            tokens = max(int(given.pop("tokens")), 2) if "tokens" in given else None
            init = unquote(given.pop("init", ""))
            kinds = {name: SPECS[name].kind for name in given}
            values = {
                name: kind(int(given[name]) if kind is bool else given[name]) for name, kind in kinds.items()
            }
        except (KeyError, ValueError) as error:
            raise InputError("{text!r} does not name a run.", text=text) from error
        if text.count("init") > MAX_CHAIN:
            raise InputError("At most {most} runs may go on from one another here.", most=MAX_CHAIN)
        if init and not OWN_ID.fullmatch(init):
            init = str(cls.parse(init))
        settings = {name: checked_setting(name, value) for name, value in values.items()}
        return cls(match[1], match[2], settings, tokens, init)

    def __str__(self) -> str:
        given = self.settings | ({"tokens": self.tokens} if self.tokens else {})
        given |= {"init": quote(self.init, safe="")} if self.init else {}
        items = ",".join(
            f"{name}={int(v) if isinstance(v, bool) else v}" for name, v in sorted(given.items())
        )
        return f"{self.corpus}:{self.method}" + (f":{items}" if items else "")


def corpus_id_of(identity: str) -> str:
    """The corpus that a run's id names. Any other id comes back as it is."""
    return identity.partition(":")[0]


def dependencies_of(identity: str) -> list[str]:
    """The ids of all that a run is made from: its corpus, the vectors that it continues from, and theirs."""
    if ":" not in identity:
        return []
    try:
        init = RunSpec.parse(identity).init
    except InputError:  # a later release may know other methods
        init = ""
    return [corpus_id_of(identity), *([init, *dependencies_of(init)] if init else [])]
