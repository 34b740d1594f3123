"""Going through the stages of one update."""

from collections.abc import Callable, Sequence

from streamlit.delta_generator import DeltaGenerator

from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.widgets.stepper.stage import Stage, show_source, show_stage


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

    moves.button(tr("Back"), shortcut="Left", on_click=move, args=(-1,))
    moves.button(tr("Next"), shortcut="Right", on_click=move, args=(1,), type="primary")
    labels = {i + 1: f"{i + 1} {shown(name)}" for i, name in enumerate(names)}
    number = url.switch(tr("Stage"), "stage", labels, label_visibility="collapsed", width="stretch")
    banner()
    show_stage(stages[number - 1], number, on_pick=on_pick)
    show_source(stages[number - 1])
