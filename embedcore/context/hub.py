"""The settings under which the Hugging Face libraries are called. They are the process's, so are put back."""

import contextlib
import os
import threading
from collections.abc import Iterator

NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"
_lock = threading.Lock()
_restore = contextlib.ExitStack()
_users = 0  # a download and the loading of another encoder may overlap


@contextlib.contextmanager
def plain_downloads() -> Iterator[None]:
    """Files come over HTTP from HF_ENDPOINT, and no other service is called.

    A download through Xet cannot be cancelled, reports its progress twice, and bypasses a mirror. For a model
    without safetensors, transformers would ask a public service to convert it, and load the result.
    """
    global _users
    from huggingface_hub import constants

    with _lock:
        if not _users:
            _restore.callback(setattr, constants, "HF_HUB_DISABLE_XET", constants.HF_HUB_DISABLE_XET)
            if NO_CONVERSION in os.environ:
                _restore.callback(os.environ.update, {NO_CONVERSION: os.environ[NO_CONVERSION]})
            _restore.callback(os.environ.pop, NO_CONVERSION, None)
            constants.HF_HUB_DISABLE_XET, os.environ[NO_CONVERSION] = True, "1"
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _restore.close()
