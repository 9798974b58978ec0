"""Starts Spark or joins it, and says plainly what is missing."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from fashcast_db.errors import FashcastError
from fashcast_db.settings import Settings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

ANSWER_SECONDS = 45

_ON_THIS_MACHINE = re.compile(r"local(-cluster)?(\[.*\])?|spark://(127\.0\.0\.1|localhost):\d+")
_LOG_SETTINGS = Path(__file__).with_name("log4j2.properties")
_NO_CATALOG = {"spark.sql.catalogImplementation": "in-memory", "spark.sql.defaultCatalog": "spark_catalog"}
_PREFERRED = {
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
    "spark.sql.codegen.hugeMethodLimit": "8000",  # the JVM compiles no longer method, and wide tables make them
    # Spark sends a table that seems small through the driver, and judges by its files. The panel compresses very well.
    "spark.sql.sources.fileCompressionFactor": "20",
}
# What the translation of a query counts on, whatever the session's own settings are.
_MEANING = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.variable.substitute": "false",  # or ${...} in a user's text would be replaced
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
}


class Cluster:
    def __init__(self, settings: Settings, private: Path, given: "SparkSession | None") -> None:
        self._settings, self._private = settings, private
        self._application = given
        self._is_own = False  # whether the application was started here, and so ends here

    @property
    def shared(self) -> "SparkSession":
        """The session whose catalog and temporary views users see."""
        self._application = self._application or self._joined() or self._started()
        return self._application

    @property
    def has_lasting_catalog(self) -> bool:
        return not self._is_own or any(self.shared.conf.get(name) != plain for name, plain in _NO_CATALOG.items())

    def new_session(self, options: Mapping[str, str]) -> "SparkSession":
        """For models to run in, which leaves the shared session's settings and temporary views alone."""
        session = self.shared.newSession()
        for name, value in {**_PREFERRED, **self.shared.conf.getAll, **_MEANING, **options}.items():
            if session.conf.isModifiable(name):
                session.conf.set(name, value)
        return session

    def close(self) -> None:
        if self._is_own:
            self.shared.stop()

    def _joined(self) -> "SparkSession | None":
        """A process can have only one application."""
        refuse_missing_pyspark()
        from pyspark.errors import PySparkRuntimeError
        from pyspark.sql import SparkSession

        with suppress(PySparkRuntimeError):
            return SparkSession.active()
        return None

    def _started(self) -> "SparkSession":
        """On a thread that can be left behind, since Spark tries a silent master for over a minute."""
        _refuse_missing_java()
        starting: Future[SparkSession] = Future()
        threading.Thread(target=self._start_application, args=[starting], daemon=True).start()
        try:
            application = starting.result(ANSWER_SECONDS)
        except Exception as error:  # Py4J passes on whatever the JVM raises
            cause = f"It was silent for {ANSWER_SECONDS} seconds." if not starting.done() else first_line(error)
            raise FashcastError(
                f"Spark did not start with the master {self._settings.spark.master}. Check that the master is running, "
                f"that Java is 17 or 21, and the options under [spark] in fashcast.toml. {cause}"
            ) from None
        self._is_own = True
        return application

    def _start_application(self, starting: "Future[SparkSession]") -> None:
        from pyspark.logger import PySparkLogger
        from pyspark.sql import SparkSession

        PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True  # it prints each error with its plan
        master, options = self._settings.spark.master, self._defaults() | self._settings.spark.options
        os.environ.setdefault("PYSPARK_PYTHON", options.get("spark.pyspark.python", sys.executable))
        if _ON_THIS_MACHINE.fullmatch(master):
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        try:
            starting.set_result(SparkSession.builder.master(master).config(map={**options}).getOrCreate())
        except Exception as error:
            starting.set_exception(error)

    def _defaults(self) -> dict[str, str]:
        options = {
            "spark.app.name": "fashcast",
            "spark.driver.memory": f"{self._settings.memory_limit // 2**20}m",
            "spark.driver.defaultJavaOptions": f"-Dlog4j2.configurationFile={_LOG_SETTINGS.as_uri()}",
            "spark.buffer.pageSize": "4m",  # the least that the driver keeps for each table that it has sent out
            "spark.ui.enabled": "false",  # it would show the queries to anyone who can reach the machine
            "spark.python.sql.dataFrameDebugging.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
        }
        if _ON_THIS_MACHINE.fullmatch(self._settings.spark.master):
            options |= dict.fromkeys(["spark.driver.host", "spark.driver.bindAddress"], "127.0.0.1")
            options["spark.sql.warehouse.dir"] = (self._private / "spark-warehouse").as_uri()
            options["spark.sql.shuffle.partitions"] = str(4 * (os.cpu_count() or 1))
        return options


def first_line(error: BaseException) -> str:
    """Of an error from the JVM, without its stack."""
    cause = getattr(error, "java_exception", None)
    return str(cause.getMessage() if cause else error).strip().partition("\n")[0][:600]


def refuse_missing_pyspark() -> None:
    if not find_spec("pyspark"):
        raise FashcastError("""engine = "spark" needs pyspark. Install it with: pip install 'fashcast-db[spark]'""")


def _refuse_missing_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        where = f"in JAVA_HOME, which is {home}" if home else "on the PATH"
        raise FashcastError(
            f'engine = "spark" needs Java 17 or 21, and there is no java {where}. Install one, or correct JAVA_HOME.'
        )
