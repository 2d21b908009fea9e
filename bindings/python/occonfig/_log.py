"""What a reader logs goes to the logger "occonfig"."""

from __future__ import annotations

import contextlib
import functools
import threading
from types import TracebackType

from ._native import NULL, Pointer, ffi, lib

# An exception cannot cross C, and Ctrl-C must not be lost because it came during a message.
interrupts: list[BaseException] = []
callbacks: list[Pointer] = []


def keep_interrupt(_: type, failure: BaseException, __: TracebackType | None) -> None:
    if threading.current_thread() is threading.main_thread():
        interrupts.append(failure)


def raise_interrupt() -> None:
    """For the calls that the main thread makes itself: raises what a message's logging raised."""
    if interrupts and threading.current_thread() is threading.main_thread():
        failure = interrupts[0]
        interrupts.clear()
        raise failure


@functools.cache
def callback() -> Pointer:
    import logging  # slow to load

    logger = logging.getLogger("occonfig")
    levels = {
        lib.OCCONFIG_LOG_WARNING: logging.WARNING,
        lib.OCCONFIG_LOG_INFO: logging.INFO,
        lib.OCCONFIG_LOG_DEBUG: logging.DEBUG,
    }

    def forward(level: int, message: Pointer, _: Pointer) -> None:
        if logger.isEnabledFor(levels[level]):
            logger.log(levels[level], "%s", ffi.string(message).decode())

    # Never released: two threads can get here at once, and each one's must stay.
    made = ffi.callback("occonfig_log_fn", forward, onerror=keep_interrupt)
    callbacks.append(made)
    return made


def logged(reader: Pointer, level: int) -> Pointer:
    """Has a new reader log, and returns it."""
    with contextlib.suppress(MemoryError):  # cffi's word for a system that forbids callbacks
        lib.occonfig_reader_set_log(reader, level, callback(), NULL)
    return reader
