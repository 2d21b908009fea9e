"""One loop for many watches, with leader election and events. Times are in seconds."""

from __future__ import annotations

import asyncio
import functools
import math
import queue
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from ._driver import Driver
from ._helpers import Features, TLSSettings
from ._native import (
    Closing,
    Pointer,
    c_text,
    call,
    ffi,
    holding,
    lib,
    milliseconds,
    options,
    own,
    plain,
    result,
    string,
)
from ._objects import Object, ObjectLike, ObjectList, c_object, object_result, share
from ._rbac import Need, c_needs
from ._reader import Reader, Target, collection, only_name
from ._struct import Struct
from ._watch import Change
from ._work import Work

T = TypeVar("T", bound=Object)
S = TypeVar("S", bound=Struct)


def limit(seconds: float | None) -> int:
    """For the options in which a negative time is none at all."""
    return -1 if seconds == math.inf else milliseconds(seconds)


def c_clock(driver: Driver, clock: Callable[[], float]) -> Pointer:
    return driver.callback("occonfig_clock_fn", lambda _: round(clock() * 1000), 0)


class Cache(Generic[T]):
    """The objects of one of a loop's watches. Any thread may read it."""

    def __init__(self, watch: Pointer, name: str | None) -> None:
        self._watch, self._name = watch, name

    def get(self, name: str | None = None, *, namespace: str | None = None) -> T:
        """One object, or NotFoundError. A watch of one name needs none."""
        return object_result(lib.occonfig_watch_get, self._watch, namespace, name or self._name)

    def list(self) -> ObjectList[T]:
        return object_result(lib.occonfig_watch_list, self._watch)


class Loop(Closing):
    """Turns the changes of its watches into keys, and gives a Work for each, one at a time.

    Iterate it with `for` or `async for`. That ends when the loop is stopped, and raises
    ConflictError when it loses its Lease. Leaving the iteration early stops it. With no reader it
    is only good for its `needs`. A `resync` of math.inf is never, and `clock` is as time.time.
    """

    def __init__(
        self,
        reader: Reader | None,
        *,
        name: str | None = None,
        needs: Iterable[Need] = (),
        resync: float | None = None,
        first_backoff: float | None = None,
        max_backoff: float | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        driver = self._driver = Driver()
        array, count = c_needs(needs)
        settings = options(
            "loop",
            name=name,
            reconcile=driver.callback("occonfig_reconcile_fn", driver.reconcile, 0),
            needs=array,
            need_count=count,
            resync_ms=limit(resync),
            first_backoff_ms=milliseconds(first_backoff),
            max_backoff_ms=milliseconds(max_backoff),
            clock=c_clock(driver, clock) if clock else None,
        )
        loop = result(lib.occonfig_loop_new, reader, settings)

        def stop() -> None:
            driver.is_stopped = True
            lib.occonfig_loop_stop(loop)

        driver.stop = stop
        self._pointer = own(loop, lambda loop, kept=driver: lib.occonfig_loop_free(loop))

    def _set_up(self, function: Any, *arguments: object) -> None:
        with self._driver.turn:
            call(function, self._use(), *arguments)

    # Setting up. Callbacks run in the thread that dispatches, and may not add to the loop.

    def watch(
        self,
        kind: Target[T],
        name: str | None = None,
        *,
        namespace: str | None = None,
        label_selector: str | None = None,
        field_selector: str | None = None,
        key: str | Callable[[Change[T]], Iterable[str]] | None = None,
        owner_kind: str | None = None,
        poll_interval: float | None = None,
        fill_timeout: float | None = None,
        optional: bool = False,
    ) -> Cache[T]:
        """Follows one object, or all. An object's key is "NAMESPACE/NAME" or "NAME", or `key`, or
        those that `key` returns, or that of its controlling owner of `owner_kind`.

        The cache has `fill_timeout` to fill, by default two minutes. An `optional` kind counts as
        filled while it is not served.
        """

        def enqueue_keys(loop: Pointer, before: Pointer, after: Pointer, *_: Pointer) -> int:
            assert callable(key)
            keys = key(Change(*(share(side) if side else None for side in (before, after))))
            for each in [keys] if isinstance(keys, str) else keys:
                call(lib.occonfig_loop_enqueue, loop, each, 0)
            return int(lib.OCCONFIG_OK)

        mapper = callable(key) and self._driver.callback("occonfig_loop_map_fn", enqueue_keys, 0)
        settings = options(
            "loop_watch",
            namespace_=namespace,
            label_selector=label_selector,
            field_selector=field_selector,
            key=None if mapper else key,
            owner_kind=owner_kind,
            map=mapper or None,
            poll_interval_ms=milliseconds(poll_interval),
            fill_timeout_ms=limit(fill_timeout),
            optional=optional,
        )
        if name is None and not (label_selector or field_selector):
            name = only_name(kind)
        loop = self._use()
        with self._driver.turn:
            watch = result(lib.occonfig_loop_watch, loop, *collection(kind), name, settings)
        return Cache(holding(watch, loop), name)

    def _on_change(
        self, ctype: str, cls: type[S], changed: Callable[[S | None, S], object] | None
    ) -> Pointer:
        stop = self._driver.stop

        def tell(before: Pointer, after: Pointer, _: Pointer) -> bool:
            old = cls._view(plain(before.raw), None) if before else None
            new = cls._view(plain(after.raw), None)
            if not (go_on := changed(old, new) is not False if changed else old is None):
                stop()
            return go_on

        return self._driver.callback(ctype, tell, False)

    def watch_feature_gates(
        self,
        version: str | None = None,
        changed: Callable[[Features | None, Features], object] | None = None,
    ) -> None:
        """Gives `changed` the gates when they are first known, and before and after each change.

        If it returns False the loop stops, as it does on a change if there is no callback.
        """
        callback = self._on_change("occonfig_feature_gates_fn", Features, changed)
        self._set_up(lib.occonfig_loop_watch_feature_gates, version, callback)

    def watch_tls(
        self,
        changed: Callable[[TLSSettings | None, TLSSettings], object] | None = None,
        *,
        release: str | None = None,
        only_if_strict: bool = False,
    ) -> None:
        """Likewise for the TLS profile."""
        settings = options("tls", release=release, only_if_strict=only_if_strict)
        callback = self._on_change("occonfig_tls_fn", TLSSettings, changed)
        self._set_up(lib.occonfig_loop_watch_tls, settings, callback)

    def elect(
        self,
        name: str,
        *,
        namespace: str | None = None,
        identity: str | None = None,
        lease: float | None = None,
        renew: float | None = None,
        retry: float | None = None,
    ) -> None:
        """Reconciles only while it holds that Lease. The three times default to the topology's."""
        settings = options(
            "election",
            namespace_=namespace,
            identity=identity,
            lease_ms=milliseconds(lease),
            renew_ms=milliseconds(renew),
            retry_ms=milliseconds(retry),
        )
        self._set_up(lib.occonfig_loop_elect, name, settings)

    @property
    def needs(self) -> list[Need]:
        """Those that it was given, and those of its watches and its election."""
        loop, count = self._use(), ffi.new("size_t *")
        with self._driver.turn:
            array = lib.occonfig_loop_needs(count, loop)
            return [
                Need(
                    string(need.verbs) or "",
                    string(need.resource) or "",
                    string(need.name),
                    subresource=string(need.subresource),
                    group=string(need.group),
                    namespace=string(need.namespace_),
                )
                for need in (array[index] for index in range(count[0]))
            ]

    # For any thread

    def enqueue(self, key: str, delay: float = 0) -> None:
        call(lib.occonfig_loop_enqueue, self._use(), key, milliseconds(delay or None))

    def event(self, obj: ObjectLike, reason: str, message: str, *, warning: bool = False) -> None:
        """Records an event about an object. It is sent later, and a failure is only logged."""
        kind = lib.OCCONFIG_EVENT_WARNING if warning else lib.OCCONFIG_EVENT_NORMAL
        text = ffi.new("char[]", message.replace("\0", " ").encode(errors="replace"))
        lib.occonfig_loop_event(self._use(), c_object(obj), kind, c_text(reason), b"%s", text)

    @property
    def filled(self) -> bool:
        return bool(lib.occonfig_loop_is_filled(self._use()))

    @property
    def leader(self) -> bool:
        """Whether it leads at this moment."""
        return bool(lib.occonfig_loop_is_leader(self._use()))

    def check(self) -> None:
        """Raises what a watch or the election is retrying, unless the loop is healthy."""
        call(lib.occonfig_loop_check, self._use())

    def stop(self) -> None:
        """Stops it for good. A signal handler may call this."""
        loop = self._pointer  # kept from being released meanwhile
        if loop is not None:
            self._driver.stop()

    def close(self) -> None:
        """Stops it, and waits until it has given up its Lease."""
        if (loop := self._pointer) is not None:
            self._driver.stop()
            self._driver.wind_up(loop)
            super().close()

    # Advancing

    def fileno(self) -> int:
        """For an event loop of your own: while this is readable, call dispatch()."""
        return int(lib.occonfig_loop_fd(self._use()))

    def dispatch(self, reconcile: Callable[[Work], object]) -> None:
        """Does the work that is due, in this thread. An exception fails only its key."""

        def handle(work: Work) -> None:
            with work:
                reconcile(work)

        self._driver.dispatch(self._use(), handle)

    def __iter__(self) -> Iterator[Work]:
        loop, driver = self._use(), self._driver
        inbox: queue.SimpleQueue[Work | BaseException | None] = queue.SimpleQueue()
        driver.start(loop, inbox.put)
        try:
            while isinstance(item := inbox.get(), Work):
                yield item
                driver.next()
        except BaseException:
            driver.stop()
            driver.wind_up(loop)
            raise
        if item:
            raise item

    async def __aiter__(self) -> AsyncIterator[Work]:
        loop, driver = self._use(), self._driver
        inbox: asyncio.Queue[Work | BaseException | None] = asyncio.Queue()
        call_soon = asyncio.get_running_loop().call_soon_threadsafe
        driver.start(loop, functools.partial(call_soon, inbox.put_nowait))
        try:
            while isinstance(item := await inbox.get(), Work):
                yield item
                driver.next()
        except BaseException:
            driver.stop()
            await asyncio.to_thread(driver.wind_up, loop)
            raise
        if item:
            raise item
