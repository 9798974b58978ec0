"""The demo runs from an installed copy, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import daily_sales, write_project

ROOT = Path(__file__).parent.parent
UV = os.environ.get("UV", "uv")  # `uv run` says where it is


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    """Built from the source distribution, as a release is."""
    run(UV, "build", "--out-dir", folder / "dist", ROOT, cwd=folder)
    [built] = (folder / "dist").glob("*.whl")
    return built


def git_url(folder):
    """It installs the last commit, so a file that was never added fails here."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"


def installed(package, folder):
    run(UV, "venv", "--python", sys.executable, "environment", cwd=folder)
    run(UV, "pip", "install", "--python", "environment", package(folder), cwd=folder)
    return folder / "environment" / ("Scripts" if os.name == "nt" else "bin") / "fashcast"


def test_the_last_commit_installs_and_builds(tmp_path):
    write_project(tmp_path, {"data/sales.csv": daily_sales([9, 4, 5, 6, 5, 7, 14] * 12)})
    assert "Backtest error" in run(installed(git_url, tmp_path), "build", cwd=tmp_path)


def test_the_installed_demo_publishes_a_forecast(tmp_path):
    fashcast = installed(wheel, tmp_path)
    assert "Backtest error" in run(fashcast, "demo", "shop", cwd=tmp_path)
    days = "select count(*), min(date), sum(units) > 0 from forecast.total"
    assert run(fashcast, "query", days, "--format", "csv", cwd=tmp_path / "shop").endswith("28,2026-04-26,true\n")
