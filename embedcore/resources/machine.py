"""The memory and cores that this process may use. In a container that is its quota, not the host's."""

import contextlib
import ipaddress
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")


class _Names(NamedTuple):
    limit: str
    usage: str
    file_cache: tuple[str, ...]  # in memory.stat: it counts as usage, but is given up when memory is wanted


# By the controller that /proc/self/cgroup names: none in cgroup v2, and "memory" in v1.
_NAMES = {
    "": _Names("memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": _Names(
        "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
}


def free_memory() -> int:
    import psutil  # here, so that the training loop itself runs without it

    return max(min([psutil.virtual_memory().available, *_free_in_groups()]), 0)


def _free_in_groups() -> Iterator[int]:
    """A group's limit binds all below it. A container may see its own group as the root."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []:
        _, controller, own = line.split(":", 2)
        if names := _NAMES.get(controller):
            group = PurePosixPath(own.lstrip("/"))
            for above in (group, *group.parents):
                with contextlib.suppress(OSError, ValueError):  # no such group here, or its limit is "max"
                    yield _free_in(GROUPS / controller / above, names)


def _free_in(folder: Path, names: _Names) -> int:
    if (limit := int((folder / names.limit).read_text())) > 2**60:  # which is how cgroup v1 says "max"
        return limit
    usage = int((folder / names.usage).read_text())
    stat = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
    return limit - usage + sum(int(stat.get(name, 0)) for name in names.file_cache)


@cache
def cpu_count() -> int:
    import joblib  # it knows affinity, and the quotas of cgroup v1 and v2

    return joblib.cpu_count()


def limit_threads_to_quota() -> None:
    """Fit the thread pools of BLAS, OpenMP and numba to the CPU quota. Only for our own processes."""
    if (cores := cpu_count()) < (os.cpu_count() or 1) and "OMP_NUM_THREADS" not in os.environ:
        from threadpoolctl import threadpool_limits

        threadpool_limits(cores, "blas")  # it is loaded already; the others read these when they load
        os.environ["OMP_NUM_THREADS"] = str(cores)
        os.environ.setdefault("NUMBA_NUM_THREADS", str(cores))


def is_loopback(host: str) -> bool:
    """Whether this name or IP address can only mean this machine. Nothing is looked up."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
