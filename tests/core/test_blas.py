import numpy as np  # noqa: F401  (it loads a BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from embedcore.blas import on_one_blas_thread


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_the_limit_lasts_until_the_outermost_leaves():
    with threadpool_limits(2, "blas"):
        before = threads()
        with on_one_blas_thread():
            with on_one_blas_thread():
                assert threads() == {1}
            assert threads() == {1}
        assert threads() == before
