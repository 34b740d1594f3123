"""The estimated time and peak memory of a piece of work, and whether this machine allows it."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.resources.limits import MB, limits, require_memory, require_within_cap

USE_LESS = msg("Use smaller settings or less data.")


@dataclass(frozen=True)
class Cost:
    """Work it out from the sizes of the inputs, such as `Cost(words * dim / 1e8, 12 * words * dim)`."""

    seconds: float  # on one core, with libraries loaded and kernels compiled
    peak_bytes: float  # held at once beyond the inputs, the result included; err on the high side
    work: str = msg("This computation")  # begins a refusal; visitors share that, so it never names their data
    less_time: str = USE_LESS  # the advice that ends one
    less_memory: str = USE_LESS
    own_lane: Literal["map", "encoder", "file"] | None = None  # for work that takes turns with its kind

    def then(self, *later: "Cost") -> Self:
        """The cost of this work and then the `later`, each freeing its memory."""
        parts: list[Cost] = [self, *later]
        seconds, peak = sum(part.seconds for part in parts), max(part.peak_bytes for part in parts)
        return replace(self, seconds=seconds, peak_bytes=peak)

    def times(self, count: float) -> Self:
        """The cost of `count` repetitions, each freeing its memory."""
        return replace(self, seconds=count * self.seconds)

    def plus(self, seconds: float = 0, held_bytes: float = 0) -> Self:
        return replace(self, seconds=self.seconds + seconds, peak_bytes=self.peak_bytes + held_bytes)

    def require_allowed(self) -> None:
        """Refuse what the profile never allows, whatever else is running."""
        require_within_cap(self.peak_bytes, self.work, self.less_memory)
        if (limit := limits().run_seconds) and self.seconds > limit:
            raise InputError(self.about_too_long(limit))

    def require_memory(self) -> None:
        require_memory(self.peak_bytes, self.work, self.less_memory)

    def about_too_long(self, limit: float) -> str:
        values = {"work": self.work, "time": duration(self.seconds), "limit": duration(limit)}
        if values["time"] == values["limit"]:
            cause = msg("{work} would take a little longer than the limit on this server, {limit}.", **values)
        else:
            cause = msg("{work} would take about {time}, and the limit on this server is {limit}.", **values)
        return sentences(cause, self.less_time)


NEGLIGIBLE = Cost(0.2, 10 * MB)  # of work that no input or setting can make large


def duration(seconds: float) -> str:
    if seconds < 90:
        return msg("{seconds:.0f} s", seconds=max(seconds, 1))
    if seconds < 5400:
        return msg("{minutes:.0f} min", minutes=seconds / 60)
    return msg("{hours:,.1f} hours", hours=seconds / 3600)
