"""The specification of a run, and its form as an id. No other module takes such an id apart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, unquote

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.methods.registry import METHODS, SPECS, checked_setting
from embedcore.workspace.item import OWN_ID, is_private

MAX_CHAIN = 8  # of continued runs: `init` nests, and one link must not start unbounded work


@dataclass(frozen=True)
class RunSpec:
    """All that is needed to train a run. Its `str` is the run's id, in URLs and in workspaces.

    That is `corpus:method:setting=value,...`, with `tokens` and a percent-encoded `init` as settings.
    """

    corpus: str  # a catalogue name, or an id in the workspace
    method: str
    settings: dict[str, Any] = field(default_factory=dict)
    tokens: int | None = None  # train on a subset of this size
    init: str = ""  # the id of the vectors from which training continues

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([\w-]+):(\w+)(?::(.+))?", text)
        if not match or match[2] not in METHODS or not (match[1] in CATALOGUE or is_private(match[1])):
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
            raise InputError(
                "A chain of continued training may have at most {most} runs here.", most=MAX_CHAIN
            )
        if init and not OWN_ID.fullmatch(init):
            init = str(cls.parse(init))
        settings = {name: checked_setting(match[2], name, value) for name, value in values.items()}
        return cls(match[1], match[2], settings, tokens, init)

    def __str__(self) -> str:
        given = self.settings | ({"tokens": self.tokens} if self.tokens else {})
        given |= {"init": quote(self.init, safe="")} if self.init else {}
        items = ",".join(
            f"{name}={int(v) if isinstance(v, bool) else v}" for name, v in sorted(given.items())
        )
        return f"{self.corpus}:{self.method}" + (f":{items}" if items else "")

    @property
    def init_spec(self) -> Self | None:
        """The run from which this one continues. None if it starts from random or imported vectors."""
        return self.parse(self.init) if is_run_id(self.init) else None

    def common_settings(self, runs: Iterable[str]) -> set[str]:
        """The settings that have one value in all those of `runs` that have this corpus and method."""
        start = f"{self.corpus}:{self.method}:"
        given = [set(run.removeprefix(start).split(",")) for run in runs if run.startswith(start)]
        return {setting.partition("=")[0] for setting in set.intersection(*given)} if given else set()


def is_run_id(identity: str) -> bool:
    """By its form alone, so that it holds for the methods of a later release too."""
    return ":" in identity


def corpus_id_of(identity: str) -> str:
    """The corpus that a run's id names. Any other id comes back as it is."""
    return identity.partition(":")[0]


def dependencies_of(identity: str) -> list[str]:
    """The ids of all that a run is made from: its corpus, the vectors that it continues from, and theirs."""
    if not is_run_id(identity):
        return []
    try:
        init = RunSpec.parse(identity).init
    except InputError:  # a later release may know other methods
        init = ""
    return [corpus_id_of(identity), *([init, *dependencies_of(init)] if init else [])]
