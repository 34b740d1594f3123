"""The package as pip installs it, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import embedcore as ec
from tools import driving


def call(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_app_and_train_work_when_installed(browser, tmp_path, source):
    copy, site, elsewhere = tmp_path / "source", tmp_path / "site", tmp_path / "elsewhere"
    shutil.copytree(
        driving.ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "tests")
    )
    if source == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", cwd=copy)
        (requirement,) = (copy / "dist").glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "copy"],
        ):
            call("git", *step, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    # The dependencies are those already here; test_packaging.py holds them within the package's ranges.
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
    )
    shutil.rmtree(copy)
    elsewhere.mkdir()
    command = site / "bin" / "embedcore"
    call(
        command,
        "train",
        "royalty",
        "--out",
        "run.vec",
        cwd=elsewhere,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert "queen" in ec.load_vectors(elsewhere / "run.vec")
    script = "import embedcore as ec; v = ec.load_vectors('run.vec'); ec.project(v, 'pca').save('map.svg'); "
    script += "print(ec.__file__, v.embed(['the queen']).shape)"
    printed = call(sys.executable, "-c", script, cwd=elsewhere, env=os.environ | {"PYTHONPATH": str(site)})
    assert (
        str(site) in printed and "(1, 8)" in printed and "queen" in (elsewhere / "map.svg").read_text("utf-8")
    )
    with driving.server([command, "app"], elsewhere, PYTHONPATH=str(site)) as (address, _):
        page = driving.new_page(browser)
        page.goto(f"{address}/map?vectors=animals:ppmi&method=pca&stop=1")
        expect(page.locator(".map-title")).to_contain_text("PCA", timeout=60_000)
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)  # so the packaged config was read
        page.goto(f"{address}/wordnet?lang=zh")
        expect(
            page.get_by_text("用词典来表示词义，能做到什么程度？")
        ).to_be_visible()  # so the compiled catalogue is packaged
        page.context.close()
