"""Every method. Importing one here offers it in the library, the command and the app, in this order."""

# ruff: noqa: F401, I001
from embedcore.methods.base import Method
from embedcore.training.settings import Spec

from embedcore.methods.onehot import ONEHOT
from embedcore.methods.count import COUNT
from embedcore.methods.tfidf import TFIDF
from embedcore.methods.ppmi import PPMI
from embedcore.methods.svd import SVD
from embedcore.methods.skipgram import SKIPGRAM
from embedcore.methods.cbow import CBOW
from embedcore.methods.cw import CW
from embedcore.methods.glove import GLOVE
from embedcore.methods.fasttext import FASTTEXT

METHODS: dict[str, Method] = {
    item.name: item for item in list(globals().values()) if isinstance(item, Method)
}
# One set of settings serves every method, so a name means the same in all that use it.
SPECS: dict[str, Spec] = {
    name: spec for method in METHODS.values() for name, spec in method.settings.specs().items()
}
