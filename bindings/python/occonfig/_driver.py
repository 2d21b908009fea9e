"""Who dispatches a loop, and how its C callbacks reach Python.

An iteration has a thread that waits and dispatches. For each key that thread hands a Work over, and
stays in the callback until the Work is done.
"""

from __future__ import annotations

import contextlib
import select
import threading
from collections.abc import Callable
from typing import Any

from ._blocking import wait_until_gone
from ._errors import ArgumentError, CanceledError
from ._native import Pointer, c_bytes, call, ffi, lib
from ._work import Work


def set_error(error: Pointer, message: str) -> int:
    text = c_bytes(message.replace("\0", " ").encode(errors="replace"))
    return int(lib.occonfig_error_set(error, lib.OCCONFIG_ESERVER, b"%s", text))


class Driver:
    """It holds no reference to the loop, whose pointer keeps it alive for the callbacks."""

    def __init__(self) -> None:
        self.turn = threading.Lock()  # held while C uses the loop, but not during a reconcile
        self.is_stopped = False
        self.stop: Callable[[], None] = lambda: None
        self._busy = threading.Lock()  # held for a whole dispatch or iteration
        self._handle: Callable[[Work], object] | None = None
        self._done = threading.Event()
        self._thread: threading.Thread | None = None
        self._raised: list[BaseException] = []
        self._callbacks: list[Pointer] = []

    def callback(self, ctype: str, function: Callable[..., Any], fallback: object) -> Pointer:
        """An exception in `function` stops the loop, and goes to whoever dispatches it."""

        def guarded(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except BaseException as raised:
                self._raised = self._raised or [raised]
                self.stop()
                return fallback

        self._callbacks.append(ffi.callback(ctype, guarded))
        return self._callbacks[-1]

    def reconcile(self, pointer: Pointer, _: Pointer, error: Pointer) -> int:
        assert self._handle
        work = Work(pointer, self.turn)
        self.turn.release()
        try:
            self._handle(work)
        finally:
            self.turn.acquire()
            work._pointer = None
            work.reader.close()
        return int(lib.OCCONFIG_OK) if work._failure is None else set_error(error, work._failure)

    def _claim(self, handle: Callable[[Work], object]) -> None:
        if not self._busy.acquire(blocking=False):
            raise ArgumentError("the Loop is running already")
        self._handle = handle

    def _release(self) -> None:
        self._handle = None
        self._busy.release()

    def _dispatch(self, loop: Pointer) -> None:
        try:
            with self.turn:
                call(lib.occonfig_loop_dispatch, loop)
        finally:
            if self._raised:
                raise self._raised.pop() from None

    def dispatch(self, loop: Pointer, handle: Callable[[Work], object]) -> None:
        self._claim(handle)
        try:
            self._dispatch(loop)
        finally:
            self._release()

    def start(
        self, loop: Pointer, deliver: Callable[[Work | BaseException | None], object]
    ) -> None:
        """Delivers each Work, to be answered by next(), and last what ended the run."""

        def hand_over(work: Work) -> None:
            self._done.clear()
            if not self.is_stopped:
                deliver(work)
                self._done.wait()

        def serve() -> None:
            ended: BaseException | None = None
            try:
                ready = select.poll()
                ready.register(lib.occonfig_loop_fd(loop), select.POLLIN)
                while True:
                    self._dispatch(loop)
                    ready.poll()
            except BaseException as raised:
                ended = None if self.is_stopped and isinstance(raised, CanceledError) else raised
            self._release()
            with contextlib.suppress(RuntimeError):  # an event loop that has closed
                deliver(ended)

        self._claim(hand_over)
        self._thread = threading.Thread(target=serve, name="occonfig", daemon=True)
        self._thread.start()

    def next(self) -> None:
        self._done.set()

    def wind_up(self, loop: Pointer) -> None:
        """Once the loop is stopped: waits until it has given up its Lease and sent its events."""
        self.next()
        if self._thread and self._thread.is_alive() and self._thread != threading.current_thread():
            wait_until_gone(self._thread)
        with contextlib.suppress(ArgumentError, CanceledError):
            self.dispatch(loop, lambda _: None)
