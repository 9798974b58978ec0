"""Spark for the tests."""

import os
import shutil
from contextlib import contextmanager

import pytest

from fashcast_db.settings import Settings
from fashcast_db.spark.cluster import Cluster

# Hundreds of tiny jobs, none of which runs long enough to repay compiling or many partitions.
FOR_LITTLE_DATA = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.broadcast.compress": "false",
}


def require_java():
    if not shutil.which("java"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Java is not installed")


@contextmanager
def running_spark(folder, master="local[2]", **options):
    require_java()
    cluster = Cluster(Settings(spark={"master": master, "options": FOR_LITTLE_DATA | options}), folder, None)
    try:
        yield cluster.shared
    finally:
        cluster.close()
