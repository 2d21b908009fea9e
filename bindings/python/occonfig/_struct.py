"""Typed, read-only views of JSON data. A class gives its fields as annotations:

    region: str | None = None                         the key is the name in camelCase
    infra_id: str | None = json_key("infraID")
    warnings: Sequence[str]                           empty if absent, as a bool is False

An annotation is read when its field is first used, and a value is wrapped when it is read.
"""

from __future__ import annotations

import datetime
import json
import sys
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NoReturn, TypeVar

from ._compat import Self, dataclass_transform
from ._errors import FieldTypeError
from ._native import Pointer, call, ffi, lib, owned, plain, wrong_argument

S = TypeVar("S", bound="Struct")

# Where a value is, for errors: (parent's origin, key or index), and at the root the C pointer
# that the data came from, or None.
Origin = Any

allocate = object.__new__


def json_key(key: str) -> Any:
    """The default of a field whose key does not follow from its name."""
    return key


def refuse_change(self: object, *_: object, **__: object) -> NoReturn:
    raise TypeError("a field's value is read-only: copy it with list() or dict()")


class LooksPlain(type):
    """PyYAML's safe dumper finds a value's class in a dict, and knows no subclass of its own."""

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is cls.__base__

    def __hash__(cls) -> int:
        return hash(cls.__base__)


class ReadOnlyList(list[Any], metaclass=LooksPlain):  # type: ignore[misc]
    __slots__ = ()
    append = extend = insert = remove = pop = clear = sort = reverse = refuse_change
    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change

    def __reduce__(self) -> Any:
        return list, (list(self),)


class ReadOnlyDict(dict[str, Any], metaclass=LooksPlain):  # type: ignore[misc]
    __slots__ = ()
    update = setdefault = pop = popitem = clear = refuse_change
    __setitem__ = __delitem__ = __ior__ = refuse_change

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def key_of(key: Any) -> str:
    """YAML readers make numbers, booleans and dates of keys too."""
    plain_key = copy_of(key)
    return plain_key if isinstance(plain_key, str) else json.dumps(plain_key)


def copy_of(value: Any) -> Any:
    """JSON data that shares nothing with `value`, in which structs may stand for their data."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Struct):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key_of(key): copy_of(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [copy_of(item) for item in value]
    if isinstance(value, datetime.datetime):  # as YAML readers make of a time that is not quoted
        utc = value.astimezone(datetime.timezone.utc) if value.tzinfo else value
        return utc.replace(tzinfo=None).isoformat() + "Z"
    if isinstance(value, datetime.date):
        return value.isoformat()
    raise TypeError(f"JSON cannot hold a {type(value).__name__}")


def wrong_type(origin: Origin, wanted: str, value: object) -> NoReturn:
    """Raises the library's own error, with the line and column, if the data came from there."""
    path = ""
    while isinstance(origin, tuple):
        origin, step = origin
        path = (f"[{step}]" if isinstance(step, int) else f".{step}") + path
    path = path.removeprefix(".")
    is_object = origin is not None and ffi.typeof(origin) is ffi.typeof("occonfig_object *")
    if is_object and "\0" not in path:
        call(lib.occonfig_object_check_types, origin, path)
    error = FieldTypeError(f"{path}: expected {wanted}, found {type(value).__name__}")
    error.field = path
    raise error


class Shape:
    """What an annotation allows. `read` wraps JSON data, and `write` makes it of an argument."""

    def read(self, value: Any, origin: Origin) -> Any:
        return copy_of(value)

    def write(self, value: Any, origin: Origin) -> Any:
        return copy_of(value)


class ScalarShape(Shape):
    def __init__(self, *allowed: type) -> None:
        self.allowed = allowed

    def read(self, value: Any, origin: Origin) -> Any:
        if type(value) is float and value.is_integer() and abs(value) <= 2**53:
            return self.write(int(value) if int in self.allowed else value, origin)
        return self.write(value, origin)

    def write(self, value: Any, origin: Origin) -> Any:
        if not isinstance(value, self.allowed) or (type(value) is bool) != (bool in self.allowed):
            wrong_type(origin, " or ".join(type_.__name__ for type_ in self.allowed), value)
        return value


class StructShape(Shape):
    def __init__(self, struct: type[Struct]) -> None:
        self.struct = struct

    def read(self, value: Any, origin: Origin) -> Any:
        if type(value) is not dict:
            wrong_type(origin, "dict", value)
        return self.struct._view(value, origin)

    def write(self, value: Any, origin: Origin) -> Any:
        if isinstance(value, self.struct):
            return value._whole()
        if not isinstance(value, Mapping):
            wrong_type(origin, self.struct.__name__, value)
        fields = {field.key: field for field in self.struct._fields.values()}
        for key in value.keys() - fields.keys():
            raise TypeError(f"{self.struct.__name__} has no key {key!r}: a dict takes JSON's keys")
        return {key: fields[key].write(item, origin) for key, item in value.items()}


class ListShape(Shape):
    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, origin: Origin) -> Any:
        return ReadOnlyList(self._each(self.item.read, value, origin))

    def write(self, value: Any, origin: Origin) -> Any:
        return self._each(self.item.write, value, origin)

    def _each(self, convert: Callable[[Any, Origin], Any], value: Any, origin: Origin) -> list[Any]:
        if not isinstance(value, (list, tuple)):
            wrong_type(origin, "list", value)
        return [convert(item, (origin, index)) for index, item in enumerate(value)]


class MapShape(Shape):
    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, origin: Origin) -> Any:
        if type(value) is not dict:
            wrong_type(origin, "dict", value)
        present = (pair for pair in value.items() if pair[1] is not None)
        return ReadOnlyDict({key: self.item.read(item, origin) for key, item in present})

    def write(self, value: Any, origin: Origin) -> Any:
        if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
            wrong_type(origin, "dict with str keys", value)
        return {key: self.item.write(item, (origin, key)) for key, item in value.items()}


def shape_of(hint: str, names: dict[str, Any]) -> Shape:
    """Takes the annotation's text apart, as Python 3.9 cannot evaluate `str | None`."""
    hint = hint.removesuffix(" | None")
    container, _, inside = hint.removesuffix("]").partition("[")
    if container == "Sequence":
        return ListShape(shape_of(inside, names))
    if container == "Mapping":
        return MapShape(shape_of(inside.removeprefix("str, "), names))
    if hint == "Any":
        return Shape()
    first, *others = (eval(name, names) for name in hint.split(" | "))
    return StructShape(first) if issubclass(first, Struct) else ScalarShape(first, *others)


class Field:
    """The descriptor of one field."""

    __slots__ = ("name", "key", "module", "hint", "shape", "absent", "scalar", "struct", "strings")

    def __init__(self, name: str, key: str | None, module: str, hint: str) -> None:
        first, *rest = name.split("_")
        self.name = name
        self.key = key or first + "".join(map(str.capitalize, rest))
        self.module = module
        self.hint = hint
        self.shape: Shape | None = None
        self.absent: Any = None

        # Short cuts for the three shapes that nearly all fields have.
        self.scalar: type | None = None
        self.struct: type[Struct] | None = None
        self.strings = False

    def resolve(self) -> Shape:
        shape = shape_of(self.hint, vars(sys.modules[self.module]))
        if not self.hint.endswith(" | None"):
            self.absent = False if self.hint == "bool" else [] if type(shape) is ListShape else None
        if isinstance(shape, ScalarShape):
            self.scalar = shape.allowed[0]
        elif isinstance(shape, StructShape) and shape.struct._field_type is Field:
            self.struct = shape.struct
        self.strings = self.hint.startswith("Sequence[str]")
        self.shape = shape
        return shape

    def __get__(self, instance: Struct | None, owner: object = None) -> Any:
        if instance is None:
            return self
        value: Any = instance._data.get(self.key)
        found = type(value)
        if found is self.scalar:
            return value
        if found is dict and self.struct:
            child = allocate(self.struct)
            child._data = value
            child._origin = (instance._origin, self.key)
            return child
        if found is list and self.strings:
            for item in value:
                if type(item) is not str:
                    break
            else:
                return ReadOnlyList(value)

        shape = self.shape or self.resolve()
        value = self.absent if value is None else value
        return None if value is None else shape.read(value, (instance._origin, self.key))

    def __set__(self, instance: Struct, value: object) -> NoReturn:
        raise AttributeError(f"{self.name} is read-only: evolve() makes a changed copy")

    def write(self, value: Any, parent: Origin) -> Any:
        shape = self.shape or self.resolve()
        return None if value is None else shape.write(value, (parent, self.key))


class StructType(type):
    """Turns annotations into fields."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> StructType:
        made: Any = super().__new__(cls, name, bases, {"__slots__": (), **body})
        own = {
            name: made._field_type(name, body.get(name), made.__module__, hint)
            for name, hint in body.get("__annotations__", {}).items()
            if not name.startswith("_") and made.__module__.startswith("occonfig.")
        }
        for field in own.values():
            setattr(made, field.name, field)
        made._fields = made._fields | own
        return made


@dataclass_transform(kw_only_default=True, frozen_default=True, eq_default=False)
class Struct(metaclass=StructType):
    """A part of an object, or a call's result. It never changes, and an absent field is None.

    Make one with keywords. Reading a field that holds a wrong type raises FieldTypeError.
    """

    __slots__ = ("_data", "_origin")
    _data: dict[str, Any]
    _origin: Origin
    _fields: ClassVar[dict[str, Field]] = {}
    _field_type: ClassVar[type[Field]] = Field

    def __init__(self, **fields: Any) -> None:
        self._start(changed({}, self._encode(fields)))

    def _start(self, data: dict[str, Any]) -> None:
        self._data, self._origin = data, None

    @classmethod
    def _view(cls, data: dict[str, Any], origin: Origin) -> Self:
        view = allocate(cls)
        view._data, view._origin = data, origin
        return view

    @classmethod
    def _encode(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Keyword arguments as JSON members."""
        for name in fields.keys() - cls._fields.keys():
            raise TypeError(f"{cls.__name__} has no field {name!r}")
        pairs = ((cls._fields[name], value) for name, value in fields.items())
        return {field.key: field.write(value, None) for field, value in pairs}

    def _whole(self) -> dict[str, Any]:
        """All the data, which the caller must not change."""
        return self._data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """From JSON's keys. As when parsing, unknown fields and wrong types are kept."""
        if not isinstance(data, Mapping):
            raise TypeError(f"expected a dict, not {type(data).__name__}")
        return cls._view(copy_of(data), None)

    def to_dict(self) -> dict[str, Any]:
        """A copy of all the data under JSON's keys, unknown fields included."""
        return {key: copy_of(value) for key, value in self._whole().items()}

    def evolve(self, **fields: Any) -> Self:
        """A copy with these fields replaced. None removes one."""
        return self._view(changed(self._whole(), self._encode(fields)), None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Struct) or type(other) is not type(self):
            return NotImplemented
        return self._data == other._data

    def __hash__(self) -> int:
        return hash(frozenset(pair for pair in self._data.items() if isinstance(pair[1], str)))

    def __reduce__(self) -> Any:
        return self.from_dict, (self._whole(),)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._describe(self._fields))})"

    def _describe(self, names: Mapping[str, Field]) -> list[str]:
        data, parts = self._whole(), []
        for name, field in names.items():
            if (value := data.get(field.key)) is not None:
                try:
                    parts.append(f"{name}={getattr(self, name)!r}")
                except FieldTypeError:
                    parts.append(f"{name}=<wrong type: {value!r}>")
        return parts


def changed(data: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    removed = {key for key, value in changes.items() if value is None}
    return {key: value for key, value in (data | changes).items() if key not in removed}


def decoded(cls: type[S], function: Any, *arguments: Any) -> S:
    """Calls a function whose result has a `raw`. The view keeps the result as its origin."""
    pointer: Pointer = owned(function, *arguments)
    return cls._view(plain(pointer.raw), pointer)


def original(result: Struct) -> Pointer:
    """The C struct behind a result, for calls that take it back."""
    if not isinstance(result, Struct):
        raise wrong_argument("a result of the library", result)
    if result._origin is None:
        raise TypeError(f"this {type(result).__name__} is a copy: use the one that was returned")
    return result._origin
