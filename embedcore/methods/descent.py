"""What a methods paragraph says of any model that is trained by gradient descent."""

from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.training.settings import WindowSettings

ADAGRAD = msg("Adagrad ({work}) with one scale for each row", work=citations.ADAGRAD)


def about_descent(settings: WindowSettings, optimiser: str) -> str:
    return msg_n(
        "Training ran for {count:,} epoch of {optimiser}, with a learning rate that fell linearly from {lr} "
        "to 0.",
        "Training ran for {count:,} epochs of {optimiser}, with a learning rate that fell linearly from {lr} "
        "to 0.",
        settings.epochs,
        optimiser=optimiser,
        lr=settings.lr,
    )


def about_seed(settings: WindowSettings, device: str, by_kernel: bool, repeatable: int) -> str:
    """Where it ran, and whether it can be repeated exactly, as it can on up to `repeatable` threads."""
    if device != "cpu":
        return msg(
            "It ran on a GPU ({device}) with seed {seed}. A GPU adds numbers in no fixed order, so a repeat "
            "gives similar vectors, not identical ones.",
            device=device,
            seed=settings.seed,
        )
    where = msg_n(
        "It ran on {count} CPU thread with seed {seed}.",
        "It ran on {count} CPU threads with seed {seed}.",
        settings.threads,
        seed=settings.seed,
    )
    if settings.threads <= repeatable:
        repeat = msg("A repeat on the same machine and software gives identical vectors.")
    elif by_kernel:
        repeat = msg(
            "So many threads update the vectors without locks, so a repeat gives similar vectors, not "
            "identical ones."
        )
    else:
        repeat = msg("Several threads may add numbers in another order, so a repeat need not be identical.")
    return sentences(where, repeat)
