"""Calling the C library.

Its conventions (result first, error last, a release function for each type) and cffi's knowledge
of each signature are enough to convert and check every argument, so no call has code of its own.

Whatever C allocates belongs to a cffi pointer that releases it when Python drops the pointer. A
call holds the pointers that it uses, so nothing is released under a call in another thread.
"""

from __future__ import annotations

import ctypes
import functools
import json
import math
import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Union

from ._compat import Self, TypeAlias
from ._errors import BY_CODE, ArgumentError, ClosedError, Error, UnsupportedError
from ._ffi import ffi as ffi

if TYPE_CHECKING:
    from datetime import datetime

Pointer: TypeAlias = Any
StrPath: TypeAlias = Union[str, os.PathLike[str]]
Moment: TypeAlias = Union["datetime", float]  # a number is in Unix seconds

NULL = ffi.NULL
BUNDLED = os.path.join(os.path.dirname(__file__), "_lib")
FOREVER_MS = 2**62
CORE_GROUP = "core"  # as in Go, where a Need's "" is config.openshift.io

# The libraries


@functools.cache
def library(name: str) -> Any:
    """The package's own copy if it has any libraries, and otherwise the system's."""
    file = f"lib{name}.so.1"
    path = os.path.join(BUNDLED, file) if os.path.isdir(BUNDLED) else file
    try:
        # Never unloaded: objects are still being released while the interpreter shuts down.
        return ffi.dlopen(path, os.RTLD_NOW | os.RTLD_NODELETE)
    except OSError as cause:
        raise UnsupportedError(f"{file} or a library that it needs is missing: {cause}") from None


try:
    lib = library("occonfig")
except UnsupportedError as missing:
    raise ImportError(str(missing), name="occonfig") from None


def kube_library() -> Any:
    """Loaded when first needed, as libcurl takes longer to load than all the rest."""
    return library("occonfig-kube")


def operand_library() -> Any:
    kube_library()
    return library("occonfig-operand")


# From C to Python

ERROR_SLOT = ffi.typeof("occonfig_error *[1]")
TEXT_SLOT = ffi.typeof("char *[1]")
scan_json = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


def string(pointer: Pointer) -> str | None:
    return ffi.string(pointer).decode(errors="surrogateescape") if pointer else None


def strings(array: Pointer) -> list[str]:
    return [ffi.string(array.items[i]).decode() for i in range(array.len)]


def copy_error(code: int, error: Pointer) -> Error:
    made = BY_CODE.get(code, Error)(string(lib.occonfig_error_message(error)))
    made.code = code
    made.file = string(lib.occonfig_error_file(error))
    made.field = string(lib.occonfig_error_field(error))
    made.line = lib.occonfig_error_line(error) or None
    made.column = lib.occonfig_error_column(error) or None
    made.http_status = lib.occonfig_error_http_status(error) or None
    return made


def take_error(code: int, error: Pointer) -> Error:
    """The exception for a failed call. Releases `error`."""
    try:
        return copy_error(code, error)
    finally:
        lib.occonfig_error_free(error)


def plain(value: Pointer) -> Any:
    """A whole occonfig_value as dicts, lists and scalars, in one crossing. None for NULL."""
    if not value:
        return None
    text = ffi.new(TEXT_SLOT)
    if code := lib.occonfig_value_serialize(text, NULL, value, 0, NULL):
        raise take_error(code, NULL)
    try:
        return scan_json(ffi.string(text[0]).decode(), 0)[0]
    finally:
        lib.occonfig_text_free(text[0])


# From Python to C. A converter returns a pointer that keeps alive all that it points to.


def wrong_argument(wanted: str, value: object) -> TypeError:
    return TypeError(f"expected {wanted}, not {type(value).__name__}")


def holding(pointer: Pointer, parts: object) -> Pointer:
    return ffi.gc(pointer, lambda _, parts=parts: None)


def c_bytes(data: bytes) -> Pointer:
    if b"\0" in data:
        raise ArgumentError("the text holds U+0000")
    return ffi.new("char[]", data)


def c_text(value: object) -> Pointer:
    if not isinstance(value, str):
        raise wrong_argument("str", value)
    return c_bytes(value.encode())


def c_path(path: StrPath | None) -> Pointer:
    return NULL if path is None else c_bytes(os.fsencode(path))


def c_array(name: str, item: str, values: Iterable[Any]) -> Pointer:
    """A {len, items} struct."""
    if isinstance(values, (str, bytes, dict)):
        raise wrong_argument("a list", values)
    parts = [convert(ffi.typeof(item), value) for value in values]
    if not all(parts):
        raise TypeError("a list may not hold None")
    items = ffi.new(f"{item}[]", parts)
    return holding(ffi.new(f"{name} *", [len(parts), items]), (parts, items))


c_objects = functools.partial(c_array, "occonfig_objects", "occonfig_object *")

# By the name of the type pointed to.
CONVERTERS: dict[str, Callable[[Any], Pointer]] = {
    "char": c_text,
    "occonfig_strings": functools.partial(c_array, "occonfig_strings", "char *"),
    "occonfig_objects": c_objects,
}


def pointee(ctype: Any) -> str:
    return ctype.item.cname.removeprefix("struct ")


def convert(ctype: Any, value: Any) -> Any:
    """What to pass for a parameter or member of that type. cffi checks numbers and pointers."""
    if isinstance(value, ffi.CData):
        return value
    if ctype.kind not in ("pointer", "function"):
        return 0 if value is None else bool(value) if ctype.cname == "_Bool" else value
    if value is None:
        return NULL
    return CONVERTERS[pointee(ctype)](value)


def fill(struct: Pointer, members: dict[str, Any]) -> list[Any]:
    """Sets a struct's members, and returns what must live as long as it does."""
    types = dict(ffi.typeof(struct).item.fields)
    parts = [convert(types[name].type, value) for name, value in members.items()]
    for name, part in zip(members, parts):
        setattr(struct, name, part)
    return parts


def options(struct_name: str, /, **members: Any) -> Pointer:
    struct = ffi.new(f"occonfig_{struct_name}_options *")
    struct.size = ffi.sizeof(struct[0])
    return holding(struct, fill(struct, members))


def server_group(group: str | None) -> str | None:
    return "" if group == CORE_GROUP else group


def milliseconds(seconds: float | None) -> int:
    """For the library, 0 is the default. So None is 0, and no time at all is 1."""
    if seconds is None:
        return 0
    if not seconds >= 0:
        raise ArgumentError(f"{seconds} is no number of seconds to wait")
    return max(1, math.ceil(min(seconds * 1000, FOREVER_MS)))


def unix_time(moment: Moment | None) -> int:
    """None is now."""
    if moment is None:
        return int(time.time())
    return math.floor(moment.timestamp() if hasattr(moment, "timestamp") else moment)


def choice(word: str, words: tuple[str, ...]) -> int:
    """The value of an enum whose constants are in that order."""
    if word not in words:
        raise ArgumentError(f"{word!r} is not one of {', '.join(words)}")
    return words.index(word)


# Calls


def call(function: Any, *arguments: Any) -> None:
    """Calls a function that returns a code, with all its arguments but the error."""
    types = ffi.typeof(function).args[:-1]
    assert len(arguments) == len(types)
    converted = [convert(ctype, value) for ctype, value in zip(types, arguments)]
    error = ffi.new(ERROR_SLOT)
    if code := function(*converted, error):
        raise take_error(code, error[0])


def result(function: Any, *arguments: Any) -> Any:
    """Likewise, without the leading result either, which is returned."""
    slot = ffi.new(ffi.typeof(function).args[0])
    call(function, slot, *arguments)
    return slot[0]


@functools.cache
def releaser(ctype: Any) -> Any:
    name = "occonfig_text" if ctype.cname == "char *" else pointee(ctype)
    home = operand_library() if name.startswith("occonfig_operand_") else lib
    names = (f"{name}_{verb}" for verb in ("free", "unref", "close"))
    return next(getattr(home, name) for name in names if hasattr(home, name))


untrack = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("PyObject_GC_UnTrack", ctypes.pythonapi))


def own(pointer: Pointer, release: Any = None) -> Pointer:
    """A pointer that releases what it points to when its last reference goes."""
    if not pointer:
        return NULL
    owner = ffi.gc(pointer, release or releaser(ffi.typeof(pointer)))
    # The cycle collector finalizes in any order, so it would release this while a __del__ or a
    # generator's `finally` in the same cycle can still use it. It refers to nothing: hide it.
    untrack(owner)
    return owner


def owned(function: Any, *arguments: Any) -> Pointer:
    """The result of a call that allocates it."""
    return own(result(function, *arguments))


def text_result(function: Any, *arguments: Any) -> str:
    return string(owned(function, *arguments)) or ""


# Handles


class Handle:
    """Holds a pointer to one of the library's opaque types."""

    _pointer: Pointer = None

    def __init_subclass__(cls, ctype: str = "") -> None:
        if ctype:
            CONVERTERS[ctype] = cls._unwrap

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is not made directly: see its documentation")

    @classmethod
    def _wrap(cls, pointer: Pointer) -> Self:
        handle = cls.__new__(cls)
        handle._pointer = pointer
        return handle

    @classmethod
    def _unwrap(cls, handle: object) -> Pointer:
        if not isinstance(handle, cls):
            raise wrong_argument(cls.__name__, handle)
        return handle._use()

    def _use(self) -> Pointer:
        pointer = self._pointer
        if pointer is None:
            raise ClosedError(f"the {type(self).__name__} is closed")
        return pointer

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Closing(Handle):
    """A handle that is a context manager."""

    @property
    def closed(self) -> bool:
        return self._pointer is None

    def close(self) -> None:
        """Releases it once the calls that other threads are making have returned."""
        self._pointer = None

    def __enter__(self) -> Self:
        self._use()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
