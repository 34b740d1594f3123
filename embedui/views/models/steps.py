"""Going through the stages of one update."""

from collections.abc import Callable, Sequence

from streamlit.delta_generator import DeltaGenerator

from embedui.frame import url
from embedui.stepper import deck
from embedui.stepper.stage import Stage


def step_through(
    moves: DeltaGenerator,
    names: Sequence[str],
    stages: Sequence[Stage],
    on_pick: Callable[[str], None],
    banner: Callable[[], None] = lambda: None,
) -> None:
    """Back and Next go in `moves`."""

    def move(by: int) -> None:
        url.put(stage=min(max(url.get_number("stage", 1, 1, len(names)) + by, 1), len(names)))

    with moves:
        deck.step_buttons(move)
    number = deck.stage_row(names)
    banner()
    slides = deck.slides_of(stages)
    deck.show(slides, number, on_pick)
    deck.show_sources(slides)
