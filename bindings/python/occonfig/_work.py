"""One key of a loop, for as long as it is being reconciled."""

from __future__ import annotations

import contextlib
import logging
import threading
from collections.abc import Iterator

from ._compat import Self
from ._errors import ClosedError, Error
from ._native import Pointer, call, lib, milliseconds, owned, string
from ._reader import Reader


class Work:
    """What iterating a Loop gives. It is done when the next one is asked for.

    As a context manager it takes an exception for a failure, and lets the iteration go on.
    """

    def __init__(self, pointer: Pointer, turn: threading.Lock) -> None:
        self.key = string(pointer.key) or ""
        self.namespace = string(pointer.namespace_)  # the key, split at its first slash
        self.name = string(pointer.name) or ""
        self.failures: int = pointer.failures  # of this key, in a row
        self.now: int = pointer.now  # the loop's clock, in Unix seconds
        # Canceled when the loop is stopped, and out of time when the leader's term is.
        self.reader = Reader._wrap(owned(lib.occonfig_reader_derive, pointer.reader, 0))
        self._pointer, self._turn = pointer, turn
        self._failure: str | None = None

    def __repr__(self) -> str:
        return f"<Work {self.key!r}>"

    def fail(self, cause: object) -> None:
        """Logs the cause, and has the key come again after a pause that doubles."""
        self._failure = str(cause)

    def requeue(self, delay: float = 0) -> None:
        """Has the key come again after so many seconds, if nothing brings it back sooner."""
        with self._lend() as work:
            call(lib.occonfig_loop_enqueue, work.loop, work.key, milliseconds(delay or None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, raised: BaseException | None, traceback: object) -> bool:
        if not isinstance(raised, Exception):
            return False
        if not isinstance(raised, Error):  # likely a bug, which needs its traceback
            logging.getLogger("occonfig").error("in %r", self, exc_info=raised)
        self.fail(f"{type(raised).__name__}: {raised}")
        return True

    @contextlib.contextmanager
    def _lend(self) -> Iterator[Pointer]:
        """The C struct, with its loop to this thread alone."""
        with self._turn:
            if self._pointer is None:
                raise ClosedError("the Work is done")
            yield self._pointer
