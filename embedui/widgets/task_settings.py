"""The controls that the classifier and the bilingual model share."""

from typing import Any

from embedcore.tasks.settings import TaskSettings
from embedui.frame import url
from embedui.frame.language import tr


def training_settings(usual: TaskSettings, with_dim: bool = True) -> dict[str, Any]:
    """The app's ranges are narrower than the library's, to keep a run short."""
    specs = usual.specs()
    chosen: dict[str, Any] = (
        {"dim": url.number(specs["dim"].label, "dim", usual.dim, 2, 300)} if with_dim else {}
    )
    return chosen | {
        "epochs": url.number(tr("Epochs (0 suits them to the data)"), "epochs", 0, 0, 200) or None,
        "lr": url.number(specs["lr"].label, "lr", usual.lr, 1e-5, specs["lr"].high, step=specs["lr"].step),
        "seed": url.number(specs["seed"].label, "seed", usual.seed, 0, 2**31),
    }
