"""The options of a contrast, checked once for the library, the command and the page."""

from dataclasses import asdict, dataclass
from typing import Any

from embedcore.arguments import FLAG, STRING, WHOLE_NUMBER
from embedcore.errors import InputError
from embedcore.evaluation.units.selection import AUTO
from embedcore.semantic_change.encoded_uses import MAX_USES

MIN_COUNT = 20


def require_seed(seed: int) -> None:
    WHOLE_NUMBER.require(seed=seed)
    if not 0 <= seed < 2**32:
        raise InputError("seed must be from 0 to {most:,}, not {given}.", most=2**32 - 1, given=seed)


@dataclass(frozen=True)
class ContrastOptions:
    """As `contrast` takes them."""

    min_count: int = MIN_COUNT
    seed: int = 0
    blocks: bool = False
    unit: str = AUTO
    strata: tuple[str, ...] = ()
    words: tuple[str, ...] | None = None
    max_uses: int = MAX_USES
    join: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        WHOLE_NUMBER.require(min_count=self.min_count, max_uses=self.max_uses)
        FLAG.require(blocks=self.blocks)
        STRING.require(unit=self.unit)
        require_seed(self.seed)
        for name in ("min_count", "max_uses"):
            if (given := getattr(self, name)) < 1:
                raise InputError("{name} must be 1 or more, not {given}.", name=name, given=given)
        if self.words == ():
            raise InputError("The list of words to test is empty.")

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that a script needs to repeat it."""
        usual = asdict(ContrastOptions())
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if name in ("min_count", "seed") or value != usual[name]
        }
