import os

import pytest
from hypothesis import settings

import embedcore as ec
from tests import tiny_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
FIRST_HALF = ("pages", "tasks", "files", "sentences", "peaks", "contrast", "gpu", "notebooks")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two halves of like length. Each stays in one process, where its tests share runs and servers."""
    for item in items:
        first_half = item.path.parent.name in FIRST_HALF
        item.add_marker(pytest.mark.xdist_group("pages" if first_half else "core"))


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never read or fill the user's own cache. TEST_CACHE keeps UMAP compiled between runs."""
    with pytest.MonkeyPatch.context() as patch:
        folder = os.environ.get("TEST_CACHE") or str(tmp_path_factory.mktemp("cache"))
        patch.setenv("EMBEDCORE_CACHE", folder)
        patch.setenv("NUMBA_CACHE_DIR", f"{folder}/numba")
        patch.setenv("EMBEDCORE_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("HF_HUB_CACHE", f"{folder}/hub")
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", f"{folder}/hub")
        patch.delenv("EMBEDCORE_PROFILE", raising=False)
        yield


@pytest.fixture(scope="session")
def glosses(private_cache):
    return ec.load_corpus("glosses")


@pytest.fixture(scope="session")
def animals():
    return ec.load_corpus("animals")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny_encoder.build(tmp_path_factory.mktemp("encoder"))


def pytest_make_parametrize_id(val, argname):
    """Bytes make unreadable names, and gzip's hold the time, so two processes would disagree on them."""
    return argname if isinstance(val, bytes) else None
