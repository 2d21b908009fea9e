"""A cached copy of one object, or of all of a resource, that stays current."""

from __future__ import annotations

import math
import threading
import time
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from ._blocking import Task
from ._compat import Self
from ._errors import CanceledError, ClosedError
from ._log import raise_interrupt
from ._native import NULL, Closing, Pointer, call, ffi, lib, milliseconds, own, owned
from ._objects import OBJECT_SLOT, Object, ObjectList, object_result, wrap

T = TypeVar("T", bound=Object)

# Canceling would end a watch for good, so it waits in slices, between which Ctrl-C is seen.
SLICE_MS = 100


@dataclass(frozen=True)
class Change(Generic[T]):
    before: T | None  # None for an object that appeared
    after: T | None  # None for one that went

    @property
    def type(self) -> Literal["ADDED", "MODIFIED", "DELETED"]:
        return "ADDED" if self.before is None else "DELETED" if self.after is None else "MODIFIED"

    @property
    def object(self) -> T:
        """The object as it is now, or as it was when it went."""
        latest = self.before if self.after is None else self.after
        assert latest is not None
        return latest


class Watch(Closing, Generic[T]):
    """What Reader.watch() returns: an iterator of changes, starting with the objects found.

    It has no thread, and advances only while it is iterated or next() is called. It recovers from
    outages by itself. Closing it, from any thread, ends the iteration.
    """

    _scope: Pointer = None
    _turn: threading.Lock  # one thread at a time may advance a watch
    _current: T | None = None

    @classmethod
    def _open(cls, reader: Pointer, *arguments: object) -> Self:
        task = Task.on(reader)
        scope = task.scope
        watch = cls._wrap(task.run(lambda: owned(lib.occonfig_watch_open, scope, *arguments)))
        watch._scope, watch._turn = scope, threading.Lock()
        return watch

    def close(self) -> None:
        scope, self._scope = self._scope, None
        super().close()
        lib.occonfig_reader_cancel(scope or NULL)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Change[T]:
        try:
            change = self.next()
        except ClosedError:
            raise StopIteration from None
        assert change is not None
        return change

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Change[T]:
        from ._aio import readable  # asyncio is slow to import

        try:
            watch = self._use()  # so that its descriptor stays open
            while not (change := self.next(0)):
                await readable(lib.occonfig_watch_fd(watch))
        except ClosedError:
            raise StopAsyncIteration from None
        return change

    def next(self, timeout: float | None = None) -> Change[T] | None:
        """The next change, or None if none comes in time. With 0 it does not wait."""
        left = math.inf if timeout is None else milliseconds(timeout) if timeout else 0
        deadline = time.monotonic() * 1000 + left
        raise_interrupt()
        while not (change := self._advance(math.ceil(min(left, SLICE_MS)))):
            raise_interrupt()
            if (left := deadline - time.monotonic() * 1000) <= 0:
                break
        return change

    def _advance(self, timeout_ms: int) -> Change[T] | None:
        before, after = ffi.new(OBJECT_SLOT), ffi.new(OBJECT_SLOT)
        try:
            with self._turn:
                call(lib.occonfig_watch_next, before, after, self._use(), timeout_ms)
        except CanceledError:
            self._use()  # by close()?
            raise
        finally:
            sides = own(before[0]), own(after[0])
        return Change(*(wrap(side) if side else None for side in sides)) if any(sides) else None

    def fileno(self) -> int:
        """For an event loop: while this is readable, call next(0)."""
        return int(lib.occonfig_watch_fd(self._use()))

    def check(self) -> None:
        """Raises what the watch is retrying, unless the cache is current."""
        call(lib.occonfig_watch_check, self._use())

    @property
    def polling(self) -> bool:
        """Whether it polls, because the user may not watch or the reader cannot."""
        return bool(lib.occonfig_watch_is_polling(self._use()))

    @property
    def current(self) -> T | None:
        """For a watch by name, the cached object, or None while it does not exist."""
        watch, known = self._use(), self._current
        slot = ffi.new(OBJECT_SLOT, [lib.occonfig_object_ref(known._origin if known else NULL)])
        is_new = lib.occonfig_watch_refresh(slot, watch)
        held = own(slot[0])
        if is_new:
            known = self._current = wrap(held) if held else None
        return known

    def get(self, name: str, *, namespace: str | None = None) -> T:
        """One cached object, or NotFoundError."""
        return object_result(lib.occonfig_watch_get, self._use(), namespace, name)

    def list(self) -> ObjectList[T]:
        """All the cached objects, by namespace and name."""
        return object_result(lib.occonfig_watch_list, self._use())
