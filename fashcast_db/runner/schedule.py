"""Works through a part of the graph on a few threads, each model after its inputs."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from fashcast_db.runner.graph import Graph

# DuckDB gives a small table one thread, so independent models run side by side.
MODELS_AT_ONCE = 3
OUT_OF_MEMORY = "Out of Memory Error: "  # as DuckDB says it, however the error was wrapped

Progress = Callable[[str, int, int], None]  # the model that starts, how many have started, how many will
Work = Callable[[str, DuckDBPyConnection], None]  # makes one model, on a cursor of its own


class Schedule:
    def __init__(self, graph: Graph, names: Collection[str], progress: Progress) -> None:
        self._graph, self._names, self._progress = graph, names, progress
        self._queue = TopologicalSorter(
            {name: [other for other in graph.inputs[name] if other in names] for name in sorted(names)}
        )
        self._heights = graph.heights()
        self._ready: list[str] = []
        self._running: dict[Future[None], tuple[str, DuckDBPyConnection, bool]] = {}  # with whether it runs alone
        self._at_once, self._finished = MODELS_AT_ONCE, 0

    def run(self, connection: DuckDBPyConnection, work: Work) -> None:
        self._queue.prepare()
        with self._preparing(), ThreadPoolExecutor(MODELS_AT_ONCE) as pool:
            try:
                while self._queue.is_active():
                    while name := self._next():
                        self._progress(name, self._finished + len(self._running) + 1, len(self._names))
                        cursor = connection.cursor()
                        self._running[pool.submit(work, name, cursor)] = name, cursor, self._at_once == 1
                    for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                        self._finish(future)
            finally:
                for future, (_, cursor, _) in self._running.items():
                    future.cancel()
                    cursor.interrupt()

    def _next(self) -> str | None:
        """Of the models that would start now, the one with the longest chain behind it. The rest fill its gaps."""
        self._ready += self._queue.get_ready()
        is_taken = any(self._graph[name].takes_turns for name, _, _ in self._running.values())
        startable = [name for name in self._ready if not (is_taken and self._graph[name].takes_turns)]
        if not startable or len(self._running) >= self._at_once:
            return None
        self._ready.remove(name := max(startable, key=self._heights.__getitem__))
        return name

    def _finish(self, future: Future[None]) -> None:
        name, cursor, was_alone = self._running.pop(future)
        cursor.close()
        if not was_alone and OUT_OF_MEMORY in str(future.exception()):
            # The others may have held the memory, so from here on each model has it all.
            self._at_once = 1
            self._ready.append(name)
            return
        future.result()
        self._queue.done(name)
        self._finished += 1

    @contextmanager
    def _preparing(self) -> Iterator[None]:
        background = ThreadPoolExecutor(1)
        try:
            for name in self._graph.order:
                if name in self._names and not self._graph[name].header.skip_unless:
                    background.submit(self._graph[name].prepare)
            yield
        finally:
            background.shutdown(cancel_futures=True)
