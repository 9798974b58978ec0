"""Steps fit and predict side by side on threads of their own, so the libraries beneath them keep to one each."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from threadpoolctl import ThreadpoolController


class OneThreadEach:
    """OpenMP keeps a limit for each thread, but BLAS one for the process, which the last to leave must restore."""

    def __init__(self) -> None:
        libraries = ThreadpoolController()
        self._openmp, self._blas = (libraries.select(user_api=name) for name in ("openmp", "blas"))
        self._lock, self._working, self._blas_limit = threading.Lock(), 0, ExitStack()

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """Sent to another process, it finds that one's libraries."""
        return type(self), ()

    @contextmanager
    def working(self) -> Iterator[None]:
        with self._lock:
            if not self._working:
                self._blas_limit.enter_context(self._blas.limit(limits=1))
            self._working += 1
        try:
            with self._openmp.limit(limits=1):
                yield
        finally:
            with self._lock:
                self._working -= 1
                if not self._working:
                    self._blas_limit.close()
