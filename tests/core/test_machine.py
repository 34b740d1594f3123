"""A container's quota, from cgroup files that these tests write."""

import os
import types
from pathlib import Path

import psutil
import pytest
import threadpoolctl
from joblib.externals.loky.backend import context

import embedcore as ec
from embedcore.resources import machine
from embedcore.resources.limits import MB

HOST = 64_000 * MB


def v2(limit, usage=700 * MB):
    stat = f"anon 1\nactive_file {50 * MB}\ninactive_file {150 * MB}\n"
    return {"memory.max": limit, "memory.current": usage, "memory.stat": stat}


def v1(limit, usage=700 * MB):
    stat = f"inactive_file 1\ntotal_active_file {50 * MB}\ntotal_inactive_file {150 * MB}\n"
    return {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": usage, "memory.stat": stat}


def write(root, folders):
    for folder, files in folders.items():
        (root / folder).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (root / folder / name).write_text(f"{content}".strip() + "\n")


@pytest.fixture
def container(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "GROUPS", tmp_path / "groups")
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: types.SimpleNamespace(available=HOST))

    def set_up(own, folders):
        if own:
            machine.OWN_GROUPS.write_text(own)
        write(machine.GROUPS, folders)

    return set_up


@pytest.mark.parametrize(
    ("own", "folders", "free"),
    [
        ("0::/", {".": v2(1000 * MB)}, 500 * MB),
        ("0::/", {".": v2("max")}, HOST),
        ("0::/pod/app", {"pod": v2(800 * MB), "pod/app": v2(1000 * MB)}, 300 * MB),
        ("0::/pod/app", {"pod": v2("max"), "pod/app": v2(1000 * MB), "other": v2(1)}, 500 * MB),
        ("0::/", {".": v2(100 * MB)}, 0),
        ("4:memory:/docker/abc\n1:cpu,cpuacct:/\n0::/", {"memory": v1(1000 * MB)}, 500 * MB),
        ("4:memory:/app", {"memory": v1(2**63 - 4096), "memory/app": v1(900 * MB)}, 400 * MB),
        ("4:memory:/", {"memory": v1(2**63 - 4096)}, HOST),
        ("", {}, HOST),
    ],
)
def test_free_memory_is_the_least_that_any_group_leaves(container, own, folders, free):
    container(own, folders)
    assert machine.free_memory() == free


def test_a_run_that_fits_the_host_but_not_the_quota_is_refused(container, glosses):
    container("0::/", {".": v2(600 * MB)})
    with pytest.raises(ec.InputError, match="free memory is 100 MB"):
        ec.train(glosses, dim=1000)


@pytest.fixture
def large_host(tmp_path, monkeypatch):
    """64 cores, whose cgroup files joblib finds under tmp_path."""

    def moved(path):
        return str(path).replace("/sys/fs/cgroup", str(tmp_path))

    exists = os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: exists(moved(path)))
    monkeypatch.setattr(context, "open", lambda path: Path(moved(path)).open(), raising=False)  # noqa: SIM115
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr(machine, "cpu_count", machine.cpu_count.__wrapped__)


@pytest.mark.parametrize(
    ("folders", "cores"),
    [
        ({".": {"cpu.max": "200000 100000"}}, 2),
        ({".": {"cpu.max": "7800 100000"}}, 1),
        ({".": {"cpu.max": "max 100000"}}, 64),
        ({"cpu": {"cpu.cfs_quota_us": 250_000, "cpu.cfs_period_us": 100_000}}, 3),
        ({"cpu": {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100_000}}, 64),
    ],
)
def test_cores_and_the_libraries_threads_follow_the_quota(large_host, tmp_path, monkeypatch, folders, cores):
    write(tmp_path, folders)
    limited = []
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(threadpoolctl, "threadpool_limits", lambda most, api: limited.append(most))
    machine.limit_threads_to_quota()
    assert machine.cpu_count() == cores
    assert [*limited, *map(int, os.environ.values())] == ([cores] * 3 if cores < 64 else [])
