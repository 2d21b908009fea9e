"""Calls that take a while or call back, in such a way that Ctrl-C stops them.

Python runs signal handlers in the main thread, and only between bytecodes. So the main thread
leaves the C call to a worker and waits in Python, where it also runs the call's callbacks. If a
handler or a callback raises, the call is canceled and the exception goes to the caller. Any other
thread makes the call itself.
"""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

from ._native import NULL, Pointer, ffi, lib, owned

T = TypeVar("T")


def in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def wait_until_gone(thread: threading.Thread) -> None:
    """Before Python 3.13, join() returns while C's destructors for the thread still run. OpenSSL's
    take locks, on which a child that was forked meanwhile would wait for ever."""
    if thread.is_alive():
        thread.join()
    if thread.native_id != threading.get_native_id():  # a green thread has none of its own
        while os.path.exists(f"/proc/self/task/{thread.native_id}"):
            os.sched_yield()


class Task:
    """One call. `scope` is a reader that only this call uses, to be canceled if it is to stop."""

    def __init__(self, scope: Pointer = NULL) -> None:
        self.scope = scope
        self._failures: list[BaseException] = []
        self._is_relayed = in_main_thread()
        self._jobs: SimpleQueue[Callable[[], Any] | None] = SimpleQueue()
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self._stopped = False

    @classmethod
    def on(cls, reader: Pointer) -> Task:
        return cls(owned(lib.occonfig_reader_derive, reader, 0))

    def callback(self, ctype: str, function: Callable[..., T], fallback: T) -> Pointer:
        """A C function that runs `function`, or returns `fallback` once the call is stopping."""

        def relay(*arguments: Any) -> Any:
            if self._stopped:
                return fallback
            job = functools.partial(function, *arguments)
            if self._is_relayed:
                self._jobs.put(job)
                answer = self._answers.get()
            else:
                answer = self._attempt(job)
            return fallback if self._stopped else answer

        return ffi.callback(ctype, relay)

    def run(self, work: Callable[[], T]) -> T:
        """`work` must return something that owns what the call allocated."""
        outcome: T = self._relay(work) if self._is_relayed else self._attempt(work)
        try:
            if self._failures:
                raise self._failures[0]
            return outcome
        finally:
            # A traceback that leads back here must not keep the reader open.
            self._failures.clear()
            self.scope = NULL

    def _attempt(self, work: Callable[[], Any]) -> Any:
        try:
            return work()
        except BaseException as failure:
            self._stop(failure)

    def _stop(self, failure: BaseException) -> None:
        if not self._stopped:
            self._failures.append(failure)
        self._stopped = True
        lib.occonfig_reader_cancel(self.scope)
        self._answers.put(None)

    def _relay(self, work: Callable[[], Any]) -> Any:
        outcome = []

        def serve() -> None:
            outcome.append(self._attempt(work))
            self._jobs.put(None)

        worker = threading.Thread(target=serve, name="occonfig", daemon=True)
        try:
            try:
                worker.start()
            except RuntimeError:  # out of threads, or the interpreter is exiting
                self._is_relayed = False
                serve()
            while job := self._jobs.get():
                self._answers.put(job())
        except BaseException as failure:
            self._stop(failure)
        # A call that cannot be canceled is left to finish by itself.
        if self.scope or not self._stopped:
            wait_until_gone(worker)
        return outcome.pop() if outcome else None


def blocking(reader: Pointer, work: Callable[[Pointer], T]) -> T:
    """Runs `work`, which is given the reader to use."""
    if not in_main_thread():
        return work(reader)
    task = Task.on(reader)
    return task.run(lambda: work(task.scope))
