"""Objects of any kind: parsing, serializing and editing them."""

from __future__ import annotations

import importlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Generic, Literal, TypeVar, Union, overload

from . import meta_v1
from ._blocking import Task
from ._compat import Self, TypeAlias
from ._errors import FieldTypeError, KindError
from ._native import (
    CONVERTERS,
    NULL,
    Pointer,
    StrPath,
    c_path,
    c_text,
    call,
    choice,
    ffi,
    lib,
    options,
    own,
    owned,
    plain,
    string,
    text_result,
    wrong_argument,
)
from ._struct import Field, Origin, Struct, allocate, changed, copy_of

if TYPE_CHECKING:
    from ._validation import Schema

T = TypeVar("T", bound="Object")
T_co = TypeVar("T_co", bound="Object", covariant=True)
Format: TypeAlias = Literal["json", "json-indented", "yaml"]
FORMATS = ("json", "json-indented", "yaml")
OBJECT_SLOT = ffi.typeof("occonfig_object *[1]")


class Mismatch(Struct):
    """A field whose value is not of its schema's type."""

    field: str
    message: str
    value: Any
    line: int | None = None
    column: int | None = None


class RootField(Field):
    """Brings a whole top-level member, such as `status`, over from C when it is first read."""

    __slots__ = ()

    def __get__(self, instance: Struct | None, owner: object = None) -> Any:
        if instance is not None and self.key not in instance._data:
            root = lib.occonfig_object_value(instance._origin)
            instance._data[self.key] = plain(lib.occonfig_value_get(root, self.key.encode()))
        return Field.__get__(self, instance)


class Object(Struct):
    """An object. Those of built-in kinds are of subclasses, such as v1.Infrastructure.

    It never changes: each edit returns a new object, with unknown fields kept. What an edit brings
    in is checked against the kind's schema, or `schema`; bounds and rules are for validate().
    """

    # `_origin` is the C object, and `_data` has the members that were read so far.
    _field_type = RootField
    _identity = "", ""  # the apiVersion and kind of a subclass

    api_version: str | None = None
    kind: str | None = None
    metadata: meta_v1.ObjectMeta | None = None

    def _start(self, data: dict[str, Any]) -> None:
        made = self.from_dict(data)
        Struct._start(self, {})
        object.__setattr__(self, "_origin", made._origin)

    @classmethod
    def _view(cls, data: dict[str, Any], origin: Origin) -> Self:
        return cls.from_dict(data)

    def _whole(self) -> dict[str, Any]:
        return self.to_dict()

    # Reading

    @property
    def name(self) -> str | None:
        return string(lib.occonfig_object_name(self._origin))

    @property
    def namespace(self) -> str | None:
        return string(lib.occonfig_object_namespace(self._origin))

    @property
    def file(self) -> str | None:
        """The file that the object was read from."""
        return string(lib.occonfig_object_file(self._origin))

    def find(self, pointer: str) -> Any:
        """A copy of the data at a JSON Pointer, such as "/data/config.yaml". None if absent."""
        root = lib.occonfig_object_value(self._origin)
        return plain(lib.occonfig_value_find(root, c_text(pointer)))

    def jsonpath(self, template: str) -> str:
        """What `kubectl get -o jsonpath=TEMPLATE` prints."""
        return text_result(lib.occonfig_jsonpath_format, None, self, template)

    def jsonpath_values(self, template: str) -> list[Any]:
        """A copy of each value that the template would print."""
        return object_result(lib.occonfig_jsonpath_values, self, template).find("")

    def redacted(self) -> Self:
        """A copy for a log, with the user and password of each URL replaced by stars."""
        return expect(type(self), object_result(lib.occonfig_object_redact, self))

    @property
    def mismatches(self) -> list[Mismatch]:
        """The first 1,000 fields that hold a wrong type. Reading one raises FieldTypeError."""
        count = lib.occonfig_object_mismatch_count(self._origin)
        return [
            Mismatch(
                field=string(found.field) or "",
                message=string(found.message) or "",
                value=plain(found.value),
                line=lib.occonfig_value_line(found.value) or None,
                column=lib.occonfig_value_column(found.value) or None,
            )
            for found in (lib.occonfig_object_mismatch(self._origin, i) for i in range(count))
        ]

    @property
    def unlisted_mismatches(self) -> int:
        """How many more there are."""
        return int(lib.occonfig_object_unlisted_mismatches(self._origin))

    def check_types(self, field: str | None = None) -> None:
        """Raises FieldTypeError if the object, or a field such as "spec.tls", has a mismatch."""
        call(lib.occonfig_object_check_types, self, field)

    # Dicts and text

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """As parse() does with text, with a kind's class as both `kind` and `default_kind`."""
        if not isinstance(data, Mapping):
            raise wrong_argument("a dict", data)
        api_version, kind = cls._identity
        text = encode(data)
        settings = options(
            "parse", max_bytes=len(text), api_version=api_version or None, kind=kind or None
        )
        return expect(cls, object_result(lib.occonfig_parse, as_chars(text), len(text), settings))

    def to_dict(self) -> dict[str, Any]:
        data = self.find("")
        if not isinstance(data, dict):
            raise FieldTypeError(f"the document is a {type(data).__name__}: read it with find('')")
        return data

    def to_json(self, *, indent: bool = False) -> str:
        return self._serialize("json-indented" if indent else "json")

    def to_yaml(self) -> str:
        return self._serialize("yaml")

    def _serialize(self, format: Format) -> str:
        return text_result(lib.occonfig_object_serialize, None, self, choice(format, FORMATS))

    def save(self, path: StrPath, format: Format | None = None) -> None:
        """Writes a file whole or not at all: by default as YAML, unless it is named *.json."""
        format = format or ("json-indented" if os.fsdecode(path).endswith(".json") else "yaml")
        call(lib.occonfig_object_save, self, c_path(path), choice(format, FORMATS))

    # Edits

    def evolve(self, **fields: Any) -> Self:
        return self.from_dict(changed(self.to_dict(), self._encode(fields)))

    def merge(self, **fields: Any) -> Self:
        """A copy with these fields merged in: structs and maps deeply, and lists replaced."""
        return self.patch(self._encode(fields), allow_unknown_fields=True)

    def patch(
        self,
        patch: ObjectLike,
        *,
        schema: Schema | None = None,
        allow_unknown_fields: bool = False,
    ) -> Self:
        """A copy with a merge patch (RFC 7386) applied."""
        settings = options("edit", schema=schema, allow_unknown_fields=allow_unknown_fields)
        return self._edit(lib.occonfig_object_patch_json, as_chars(encode(patch)), settings)

    def set(
        self,
        pointer: str,
        value: Any,
        *,
        schema: Schema | None = None,
        allow_unknown_fields: bool = False,
    ) -> Self:
        """A copy with a value at a JSON Pointer. A last step of "-" appends to a list."""
        settings = options("edit", schema=schema, allow_unknown_fields=allow_unknown_fields)
        return self._edit(lib.occonfig_object_set_json, pointer, as_chars(encode(value)), settings)

    def remove(self, pointer: str) -> Self:
        return self._edit(lib.occonfig_object_remove, pointer)

    def diff(self, to: ObjectLike) -> dict[str, Any]:
        """The least merge patch that turns this object into the other."""
        patch: Object = object_result(lib.occonfig_object_diff, self, to)
        return patch.to_dict()

    def _edit(self, function: Any, *arguments: Any) -> Any:
        return object_result(function, self, *arguments)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Object):
            return NotImplemented
        return bool(lib.occonfig_object_equal(self._origin, other._origin))

    def __hash__(self) -> int:
        return hash((self.namespace, self.name))

    def __reduce__(self) -> Any:
        return parse, (self.to_json(),)

    def __repr__(self) -> str:
        names = {"namespace": self.namespace, "name": self.name}
        if not self._identity[0]:
            names = {"kind": string(lib.occonfig_object_kind(self._origin)), **names}
        parts = [f"{label}={name!r}" for label, name in names.items() if name]
        if fields := {n: f for n, f in self._fields.items() if n not in Object._fields}:
            parts += self._describe(fields)
        return f"{type(self).__name__}({', '.join(parts)})"


class ObjectList(Object, Generic[T_co]):
    """A `List`, or a typed list such as ClusterOperatorList: an object, and a sequence of them."""

    metadata: meta_v1.ListMeta | None = None  # type: ignore[assignment]

    @property
    def items(self) -> list[T_co]:
        return list(self)

    def __len__(self) -> int:
        return int(lib.occonfig_object_item_count(self._origin))

    @overload
    def __getitem__(self, index: int) -> T_co: ...
    @overload
    def __getitem__(self, index: slice) -> list[T_co]: ...
    def __getitem__(self, index: int | slice) -> T_co | list[T_co]:
        position = range(len(self))[index]
        if isinstance(position, range):
            return [self[each] for each in position]
        return share(lib.occonfig_object_item(self._origin, position))

    def __iter__(self) -> Iterator[T_co]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"ObjectList({self.items!r})"


ObjectLike: TypeAlias = Union[Object, Mapping[str, Any]]

# Between C and Python

CLASSES: dict[tuple[bytes, bytes], type[Object]] = {}


def class_of(pointer: Pointer, api_version: Pointer, kind: Pointer) -> type[Object]:
    if known := lib.occonfig_kind_get(api_version, kind):
        try:
            module = importlib.import_module(f".{string(known.version)}", __package__)
            cls: type[Object] = getattr(module, string(kind) or "")
        except (ModuleNotFoundError, AttributeError):  # the system's library is newer
            cls = Object
        CLASSES[ffi.string(api_version), ffi.string(kind)] = cls
        return cls
    return ObjectList if lib.occonfig_object_is_list(pointer) else Object


def wrap(pointer: Pointer) -> Any:
    """The Python object for a pointer that owns a reference."""
    api_version, kind = lib.occonfig_object_api_version(pointer), lib.occonfig_object_kind(pointer)
    cls = CLASSES.get((ffi.string(api_version), ffi.string(kind))) if api_version and kind else None
    made: Struct = allocate(cls or class_of(pointer, api_version, kind))
    made._data = {}
    made._origin = pointer
    return made


def share(pointer: Pointer) -> Any:
    """The same for a borrowed pointer."""
    return wrap(own(lib.occonfig_object_ref(pointer)))


def object_result(function: Any, *arguments: Any) -> Any:
    return wrap(owned(function, *arguments))


def expect(cls: type[T], found: Object) -> T:
    if not isinstance(found, cls):
        if cls._identity[0]:  # for the library's wording
            view = ffi.new("void **")
            call(lib.occonfig_typed_as, view, found, *cls._identity, lib.occonfig_abi_level())
        raise KindError(f"expected {cls.__name__}, found {type(found).__name__}")
    return found


def encode(value: Any) -> bytes:
    try:
        text = json.dumps(value, default=encode_other, allow_nan=False, ensure_ascii=False)
    except TypeError:  # perhaps a key that json does not take
        text = json.dumps(copy_of(value), allow_nan=False, ensure_ascii=False)
    return text.encode()


def encode_other(value: Any) -> Any:
    return value._whole() if isinstance(value, Struct) else copy_of(value)


def as_chars(data: bytes) -> Pointer:
    return ffi.new("char[]", data)


def c_object(value: object) -> Pointer:
    if isinstance(value, Mapping):
        value = Object.from_dict(value)
    if not isinstance(value, Object):
        raise wrong_argument("an Object or a dict", value)
    return value._origin


CONVERTERS["occonfig_object"] = c_object


def as_list(objects: Object | Sequence[ObjectLike]) -> ObjectLike:
    """For calls that take a `List`."""
    if isinstance(objects, (Object, Mapping)):
        return objects
    return {"apiVersion": "v1", "kind": "List", "items": objects}


# Parsing

Text: TypeAlias = Union[str, bytes, bytearray, memoryview]
Stream: TypeAlias = Union[IO[str], IO[bytes]]
PATH_TYPES = (str, bytes, os.PathLike)
DEFAULT_MAX_BYTES = 64 * 2**20  # the library's
CHUNK_BYTES = 2**16


def as_bytes(text: Text) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if not isinstance(text, (bytes, bytearray, memoryview)):
        raise wrong_argument("str or bytes", text)
    return bytes(text)  # another thread could change a buffer while it is parsed


def parse_options(
    default_kind: type[Object] | None,
    file: StrPath | None,
    max_bytes: int | None,
    unwrap: bool = False,
) -> Pointer:
    api_version = kind = None
    if default_kind is not None:
        api_version, kind = object_class(default_kind)._identity
        if not kind:
            raise TypeError(f"{default_kind.__name__} is the class of no single kind")
    return options(
        "parse",
        max_bytes=max_bytes,
        file=c_path(file),
        api_version=api_version,
        kind=kind,
        unwrap_lists=unwrap,
    )


def object_class(cls: type[T]) -> type[T]:
    if not (isinstance(cls, type) and issubclass(cls, Object)):
        raise wrong_argument("a class such as v1.Infrastructure", cls)
    return cls


@overload
def parse(
    text: Text,
    *,
    default_kind: type[Object] | None = ...,
    file: StrPath | None = ...,
    max_bytes: int | None = ...,
) -> Object: ...
@overload
def parse(
    text: Text,
    kind: type[T],
    *,
    default_kind: type[Object] | None = ...,
    file: StrPath | None = ...,
    max_bytes: int | None = ...,
) -> T: ...
def parse(
    text: Text,
    kind: type[Object] | None = None,
    *,
    default_kind: type[Object] | None = None,
    file: StrPath | None = None,
    max_bytes: int | None = None,
) -> Object:
    """The object in JSON or YAML text that holds exactly one document, as its kind's class.

    With `kind`, a document of another kind, or of none, is a KindError. `default_kind` fills in a
    missing apiVersion and kind first. `file` names the text in errors.
    """
    data = text if type(text) is bytes else as_bytes(text)
    has_options = default_kind or file or max_bytes
    settings = parse_options(default_kind, file, max_bytes) if has_options else NULL
    slot = ffi.new(OBJECT_SLOT)
    # call() would take longer than the parse, so it is kept for finding out what went wrong.
    if lib.occonfig_parse(slot, data, len(data), settings, NULL):
        call(lib.occonfig_parse, slot, ffi.from_buffer(data), len(data), settings)
    found = wrap(own(slot[0], lib.occonfig_object_unref))
    return expect(object_class(kind), found) if kind else found


def read_path(function: Any, path: StrPath, settings: Pointer) -> Pointer:
    if os.path.isfile(os.fspath(path)):
        return owned(function, c_path(path), settings)
    return Task().run(lambda: owned(function, c_path(path), settings))  # a pipe can block for ever


def read_stream(stream: Stream, max_bytes: int | None) -> bytes:
    """Stops once past the limit, which parsing then reports: a stream may have no end."""
    if not hasattr(stream, "read"):
        raise wrong_argument("a path or an open file", stream)
    chunks, left = [], (max_bytes or DEFAULT_MAX_BYTES) + 1
    while left > 0 and (chunk := as_bytes(stream.read(min(left, CHUNK_BYTES)))):
        chunks.append(chunk)
        left -= len(chunk)
    return b"".join(chunks)


def stream_name(stream: Stream) -> StrPath | None:
    name = getattr(stream, "name", None)  # a number if it was opened by descriptor
    return os.fsdecode(name) if isinstance(name, PATH_TYPES) else None


@overload
def load(
    source: StrPath | Stream,
    *,
    default_kind: type[Object] | None = ...,
    max_bytes: int | None = ...,
) -> Object: ...
@overload
def load(
    source: StrPath | Stream,
    kind: type[T],
    *,
    default_kind: type[Object] | None = ...,
    max_bytes: int | None = ...,
) -> T: ...
def load(
    source: StrPath | Stream,
    kind: type[Object] | None = None,
    *,
    default_kind: type[Object] | None = None,
    max_bytes: int | None = None,
) -> Object:
    """As parse(), from a path or from the rest of an open file, which is left open."""
    wanted = object_class(kind or Object)
    if isinstance(source, PATH_TYPES):
        settings = parse_options(default_kind, None, max_bytes)
        return expect(wanted, wrap(read_path(lib.occonfig_load, source, settings)))
    text, file = read_stream(source, max_bytes), stream_name(source)
    return parse(text, wanted, default_kind=default_kind, file=file, max_bytes=max_bytes)


def share_all(objects: Pointer) -> list[Object]:
    return [share(objects.items[index]) for index in range(objects.len)]


def parse_all(
    text: Text,
    *,
    unwrap_lists: bool = False,
    default_kind: type[Object] | None = None,
    file: StrPath | None = None,
    max_bytes: int | None = None,
) -> list[Object]:
    """Every document that is not empty; with `unwrap_lists`, a list's items in its place."""
    data, settings = as_bytes(text), parse_options(default_kind, file, max_bytes, unwrap_lists)
    return share_all(owned(lib.occonfig_parse_all, ffi.from_buffer(data), len(data), settings))


def load_all(
    source: StrPath | Stream,
    *,
    unwrap_lists: bool = False,
    default_kind: type[Object] | None = None,
    max_bytes: int | None = None,
) -> list[Object]:
    """As parse_all(), from a path or an open file."""
    if isinstance(source, PATH_TYPES):
        settings = parse_options(default_kind, None, max_bytes, unwrap_lists)
        return share_all(read_path(lib.occonfig_load_all, source, settings))
    return parse_all(
        read_stream(source, max_bytes),
        unwrap_lists=unwrap_lists,
        default_kind=default_kind,
        file=stream_name(source),
        max_bytes=max_bytes,
    )
