"""Starting Spark from the settings: on executors of their own, and where something is missing."""

import json
import re
import socket
import subprocess
import sys
from pathlib import Path

from helpers import build, build_error, daily_sales, query, write_project
from spark_session import FOR_LITTLE_DATA, require_java

from fashcast_db.settings import load_settings

# The first executor to be given a batch dies, with its part of the shuffle before.
KILLING = """
import os
import signal
from pathlib import Path

import psutil
import pyarrow.compute as pc


def model(ctx):
    driver, marker = os.getpid(), Path(__file__).with_name("killed.txt")

    def doubled(batch):
        if os.getpid() != driver and not marker.exists():
            executor = next(parent for parent in psutil.Process().parents() if parent.name() == "java")
            marker.write_text(" ".join(executor.cmdline()))
            executor.send_signal(signal.SIGKILL)
        return batch.append_column("doubled", pc.multiply(batch["units"], 2))

    sales = ctx.ref("sources.sales")
    return ctx.map_batches(doubled, sales.group_by("date").aggregate(units=sales.units.sum()))
"""


def test_a_build_survives_the_loss_of_an_executor(bare_project):
    require_java()
    options = FOR_LITTLE_DATA | {"spark.executor.extraJavaOptions": FOR_LITTLE_DATA["spark.driver.extraJavaOptions"]}
    settings = "engine = 'spark'\n[spark]\nmaster = 'local-cluster[2,1,1024]'\n[spark.options]\n"
    settings += "".join(f"{name} = {json.dumps(value)}\n" for name, value in options.items())
    models = {
        "data/sales.csv": daily_sales(range(100)),
        "models/mine/doubled.py": KILLING,
        "models/mine/total.sql": "select count(*), sum(doubled) from {{ ref('mine.doubled') }}",
    }
    build(write_project(bare_project, models, settings))
    assert "CoarseGrainedExecutorBackend" in (bare_project / "models/mine/killed.txt").read_text()
    assert query(bare_project, "from mine.total") == [(100, 9900)]


def test_missing_java_is_named(bare_project, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "needs Java 17 or 21" in build_error(write_project(bare_project, settings="engine = 'spark'"))


def test_missing_pyspark_is_named(bare_project, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "fashcast-db[spark]" in build_error(write_project(bare_project, settings="engine = 'spark'"))


def test_a_silent_master_is_given_up_on(bare_project):
    require_java()
    impatient = "import fashcast_db.spark.cluster as c, fashcast_db.cli as cli; c.ANSWER_SECONDS = 15; cli.main()"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        master = f"spark://127.0.0.1:{silent.getsockname()[1]}"
        write_project(bare_project, settings=f"engine = 'spark'\nspark.master = '{master}'")
        result = subprocess.run(
            [sys.executable, "-c", impatient, "build", "--project", bare_project], capture_output=True, text=True
        )
    assert result.returncode == 1
    assert f"Spark did not start with the master {master}" in result.stderr
    assert "Traceback" not in result.stderr


def test_duckdb_imports_nothing_of_spark(short_project):
    code = "import sys, fashcast_db; fashcast_db.Project(sys.argv[1]).graph(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, short_project], text=True).split()
    assert {name for name in modules if "spark" in name} == {"fashcast_db.spark", "fashcast_db.spark.settings"}


def test_the_manuals_settings_are_read(tmp_path):
    [settings] = re.findall(r"```toml\n(engine.*?)```", (Path(__file__).parents[1] / "docs/spark.md").read_text(), re.S)
    spark = load_settings(write_project(tmp_path, settings=settings)).spark
    assert spark.options == {"spark.executor.memory": "16g", "spark.executor.cores": "4"}
