"""Keeping the library usable in a forked child, as in a multiprocessing pool."""

import os
import sys

OMP_PAUSE_SOFT = 1


def _release_openmp_threads() -> None:
    """A child inherits GNU OpenMP's pool but not its threads, and would wait for them for ever.

    Each process starts a new pool when it next needs one.
    """
    if {"torch", "sklearn"}.isdisjoint(sys.modules):
        return
    from threadpoolctl import ThreadpoolController

    for library in ThreadpoolController().select(prefix="libgomp").lib_controllers:
        if pause := getattr(library.dynlib, "omp_pause_resource_all", None):  # from GCC 9 on
            pause(OMP_PAUSE_SOFT)


def prepare_for_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_release_openmp_threads)
