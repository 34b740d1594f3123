import gc
import os
import shutil

import pytest
from hypothesis import settings

import embedcore as ec
from tests import tiny_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
if not shutil.which("nvidia-smi"):  # Triton reads this as it is imported, which torch may do
    os.environ.setdefault("TRITON_INTERPRET", "1")
# What `make quick` leaves out, as folders and files.
SLOW = {
    *("browser", "gpu", "pages", "peaks", "context/test_hub", "workspace/test_expanding"),
    *("contrast/test_calibration", "contrast/test_units", "notebooks/test_examples"),
    *("notebooks/test_warm_start", "core/test_damaged_caches", "core/test_kernels", "core/test_packaging"),
    *("core/test_projection", "core/test_threads", "core/test_training"),
}
QUICK = {"pages/test_counts_page", "pages/test_declarations", "pages/test_step_through"}
WORKERS_FOR_TWO_BROWSERS = 4


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Workers take a file at a time. A folder stays together if its files share many runs, or a server."""
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    together = {"captions"} if workers >= WORKERS_FOR_TWO_BROWSERS else {"captions", "browser"}
    for item in items:
        folder = item.path.parent.name
        file = f"{folder}/{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(folder if folder in together else file.replace("/", "-")))
        if {folder, file} & SLOW and file not in QUICK:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """The libraries and the tests are millions of objects, which every full collection would walk again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """The workers share one cache, and never the user's own. TEST_CACHE keeps it between runs."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        folder = os.environ.get("TEST_CACHE") or str(shared / "cache")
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
