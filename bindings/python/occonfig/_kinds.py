"""The kinds that are built in, and what their schemas say of each field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._errors import NotServedError
from ._native import (
    NULL,
    Moment,
    Pointer,
    c_text,
    lib,
    options,
    owned,
    plain,
    string,
    strings,
    unix_time,
    wrong_argument,
)
from ._objects import Object, ObjectLike
from ._struct import Struct, decoded


class Column(Struct):
    """A column that the server adds to a kind's table."""

    name: str
    type: str
    json_path: str


class Kind(Struct):
    """One version of one kind, as the newest release that serves it has it."""

    api_version: str
    kind: str
    plural: str
    singular: str
    singleton: str | None  # the name of the only object
    namespaced: bool
    status_subresource: bool
    short_names: Sequence[str]
    columns: Sequence[Column]
    releases: Sequence[str]


class FieldInfo(Struct):
    """What the schema says of a field."""

    api_version: str | None  # these two only for the field that was asked for
    kind: str | None
    name: str
    path: str
    type: str
    required: bool
    nullable: bool
    format: str | None
    pattern: str | None
    values: Any  # the list that an enum allows
    default: Any
    minimum: int | None
    maximum: int | None
    min_size: int | None
    max_size: int | None
    rules: Sequence[str]
    releases: Sequence[str]
    availability: str | None
    item: FieldInfo | None
    fields: Sequence[FieldInfo]


def c_kind(kind: type[Object] | str) -> Pointer:
    if isinstance(kind, str):
        found = lib.occonfig_kind_find(c_text(kind))
    elif isinstance(kind, type) and issubclass(kind, Object):
        found = lib.occonfig_kind_get(*map(c_text, kind._identity))
    else:
        raise wrong_argument("a kind's class or name", kind)
    if found == NULL:
        raise NotServedError(f"{getattr(kind, '__name__', kind)!r} is no built-in kind")
    return found


def describe(kind: Pointer) -> Kind:
    columns = (kind.columns.items[index] for index in range(kind.columns.len))
    data = {
        "apiVersion": string(kind.api_version),
        "kind": string(kind.kind),
        "plural": string(kind.plural),
        "singular": string(kind.singular),
        "singleton": string(kind.singleton),
        "namespaced": kind.namespaced,
        "statusSubresource": kind.status_subresource,
        "shortNames": strings(kind.short_names),
        "columns": [
            {"name": string(c.name), "type": string(c.type), "jsonPath": string(c.json_path)}
            for c in columns
        ],
        "releases": strings(kind.releases),
    }
    return Kind._view(data, None)


def all_kinds() -> list[Kind]:
    """In order of name, and each kind's versions from the most stable."""
    return [describe(lib.occonfig_kind_at(index)) for index in range(lib.occonfig_kind_count())]


def find_kind(kind: type[Object] | str) -> Kind:
    """By its class, or by any name that kubectl would take, such as "co"."""
    return describe(c_kind(kind))


def releases() -> list[str]:
    """The releases whose schemas are built in, oldest first."""
    return strings(lib.occonfig_releases())


def feature_sets() -> list[str]:
    return strings(lib.occonfig_feature_sets())


def profiles() -> list[str]:
    return strings(lib.occonfig_profiles())


def explain(
    kind: type[Object] | str,
    path: str = "",
    *,
    release: str | None = None,
    feature_set: str | None = None,
    profile: str | None = None,
    recursive: bool = False,
) -> FieldInfo:
    """Describes the field at a path such as "status.history.state"."""
    settings = options(
        "explain", release=release, feature_set=feature_set, profile=profile, recursive=recursive
    )
    return decoded(FieldInfo, lib.occonfig_explain, c_kind(kind), path, settings)


def table(obj: ObjectLike, *, now: Moment | None = None) -> dict[str, Any]:
    """The meta.k8s.io Table that `oc get` prints for an object, or for a list of one kind."""
    made = owned(lib.occonfig_table_of, obj, options("table", now=unix_time(now)))
    found: dict[str, Any] = plain(lib.occonfig_object_value(made))
    return found
