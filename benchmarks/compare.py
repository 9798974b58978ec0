# /// script
# requires-python = ">=3.11"
# dependencies = ["fashcast-db", "psutil", "tomli-w"]
#
# [tool.uv]
# compile-bytecode = true
#
# [tool.uv.sources]
# fashcast-db = { path = "..", editable = true }
# ///
"""Time, peak memory and error of fashcast and mlforecast, on each project's last horizon of sales."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from holdout import hold_out
from measuring import FASHCAST, measure, print_table, warm_up
from scoring import score, score_naive

from fashcast_db import Project
from fashcast_db.demo import write_demo
from fashcast_db.errors import FashcastError

PEER = Path(__file__).with_name("run_mlforecast.py")
COLUMNS = {
    "seconds": ".1f",
    "peak MB": ",.0f",
    "times faster": ".2f",
    "wape": ".4f",
    "wql": ".4f",
    "rmse": ",.3f",
    "below p10": ".1%",
    "above p90": ".1%",
}

Contestants = dict[str, list[str | Path]]
Results = dict[str, dict[str, float]]


def contestants() -> Contestants:
    """Each takes a folder. They are installed and started once here, so that neither is timed doing that."""
    uv = os.environ.get("UV", "uv")
    subprocess.run([uv, "sync", "--quiet", "--compile-bytecode", "--script", PEER], check=True)
    peer_python = subprocess.check_output([uv, "python", "find", "--script", PEER], text=True).strip()
    warm_up()
    warm_up(peer_python, "mlforecast, lightgbm")
    return {"fashcast": [FASHCAST, "build", "--project"], "mlforecast": [peer_python, PEER]}


def compare(project: Project, commands: Contestants) -> Results:
    with TemporaryDirectory() as folder:
        scratch, actuals = Path(folder), Path(folder, "actuals.parquet")
        print(f"{project.path.name}: {hold_out(project, scratch)}", file=sys.stderr)
        results = {
            name: measure(*command, scratch / name) | score(scratch / name, actuals)
            for name, command in commands.items()
        }
        results["fashcast"]["times faster"] = results["mlforecast"]["seconds"] / results["fashcast"]["seconds"]
        return results | {"naive": score_naive(actuals)}


def main(folders: list[Path]) -> None:
    commands = contestants()
    compared = [(folder.name, compare(Project(folder), commands)) for folder in map(Path.resolve, folders)]
    rows = [
        [project, name, *(format(figures[key], style) if key in figures else "" for key, style in COLUMNS.items())]
        for project, results in compared
        for name, figures in results.items()
    ]
    print_table(["project", "forecast", *COLUMNS], rows)
    speed = geometric_mean(results["fashcast"]["times faster"] for _, results in compared)
    print(f"\nTimes faster than mlforecast, as the geometric mean, on {os.cpu_count()} cores: {speed:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path, help="project folders (default: the simulated demo)")
    projects = parser.parse_args().projects
    try:
        with TemporaryDirectory() as scratch:
            if not projects:
                write_demo(demo := Path(scratch, "simulated demo"))
            main(projects or [demo])
    except FashcastError as error:
        sys.exit(str(error))
