"""The demo runs from an installed copy, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_demo_publishes_a_forecast(package, tmp_path):
    run(UV, "venv", "--python", sys.executable, "environment", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "environment", package(tmp_path), cwd=tmp_path)
    fashcast = tmp_path / "environment" / ("Scripts" if os.name == "nt" else "bin") / "fashcast"

    assert "Backtest error" in run(fashcast, "demo", "shop", cwd=tmp_path)
    days = "select count(*), min(date), sum(units) > 0 from forecast.total"
    assert run(fashcast, "query", days, "--format", "csv", cwd=tmp_path / "shop").endswith("28,2026-04-26,true\n")
