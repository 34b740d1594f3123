"""Figures that are drawn once for all the visitors who ask for the same content in the same language.

They are held in bounded memory only. A drawing is found by its content, so nobody gets one of a text that
they do not have themselves.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from embedui.frame import language
from embedui.jobs.job_queue import size_of

T = TypeVar("T")
MAX_BYTES, MAX_DRAWINGS = 24_000_000, 200
_drawn: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()  # with their sizes, the last used last
_lock = threading.Lock()


def drawn_once(content: Hashable, draw: Callable[[], T]) -> T:
    """`content` is all that `draw` depends on. It must not call Streamlit, nor may its result be changed."""
    key = (content, language.current())
    with _lock:
        if key in _drawn:
            _drawn.move_to_end(key)
            return _drawn[key][0]
    drawing = draw()
    with _lock:
        _drawn[key] = drawing, size_of(drawing)
        total = sum(size for _, size in _drawn.values())
        while total > MAX_BYTES or len(_drawn) > MAX_DRAWINGS:
            total -= _drawn.popitem(last=False)[1][1]
    return drawing
