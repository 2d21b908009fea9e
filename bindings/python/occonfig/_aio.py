"""A reader's calls for asyncio. Each runs in a thread, and is canceled with its task."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

from ._reader import Reader

T = TypeVar("T")
if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    P = ParamSpec("P")


def awaitable(
    method: Callable[Concatenate[Reader, P], T],
) -> Callable[Concatenate[AsyncReader, P], Coroutine[Any, Any, T]]:
    async def call(self: AsyncReader, /, *args: P.args, **keywords: P.kwargs) -> T:
        return await self.call(method, *args, **keywords)

    call.__name__, call.__doc__ = method.__name__, method.__doc__
    return call


class AsyncReader:
    """What `reader.aio` is: `await reader.aio.get(v1.Proxy)`."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    async def call(
        self, function: Callable[Concatenate[Reader, P], T], /, *args: P.args, **keywords: P.kwargs
    ) -> T:
        """Awaits any function that takes a reader first, such as report_operator."""
        scope = self.reader.derive()

        def work() -> T:
            with scope:
                return function(scope, *args, **keywords)

        try:
            return await asyncio.to_thread(work)
        except asyncio.CancelledError:
            scope.cancel()
            raise

    get = awaitable(Reader.get)
    list = awaitable(Reader.list)
    watch = awaitable(Reader.watch)
    get_path = awaitable(Reader.get_path)
    resolve = awaitable(Reader.resolve)
    create = awaitable(Reader.create)
    update = awaitable(Reader.update)
    update_status = awaitable(Reader.update_status)
    apply = awaitable(Reader.apply)
    patch = awaitable(Reader.patch)
    post = awaitable(Reader.post)
    modify = awaitable(Reader.modify)
    delete = awaitable(Reader.delete)


async def readable(descriptor: int) -> None:
    events, ready = asyncio.get_running_loop(), asyncio.Event()
    events.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        with contextlib.suppress(OSError):
            events.remove_reader(descriptor)
