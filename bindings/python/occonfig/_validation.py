"""Schemas, and a cluster's answer to an object without a server."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from ._blocking import Task, blocking
from ._native import (
    Handle,
    Pointer,
    StrPath,
    c_objects,
    c_path,
    call,
    choice,
    lib,
    options,
    owned,
)
from ._objects import Object, ObjectLike, ObjectList, object_result
from ._reader import Reader
from ._struct import Struct, decoded

T = TypeVar("T", bound=Object)
REQUESTS = ("stored", "create", "update", "status", "apply", "delete", "nested")


def selection(release: str | None, feature_set: str | None, profile: str | None) -> Pointer:
    return options("schema", release=release, feature_set=feature_set, profile=profile)


class Schema(Handle, ctype="occonfig_schema"):
    """What one cluster accepts. By default: the newest release, Default, SelfManagedHA.

    A pickled schema that is not built in has what crds() gives.
    """

    _selection: tuple[str | None, str | None, str | None] | None = None

    def __init__(
        self,
        release: str | None = None,
        *,
        feature_set: str | None = None,
        profile: str | None = None,
    ) -> None:
        self._pointer = owned(lib.occonfig_schema_builtin, selection(release, feature_set, profile))
        self._selection = release, feature_set, profile

    def __reduce__(self) -> Any:
        if self._selection:
            release, feature_set, profile = self._selection
            return functools.partial(Schema, feature_set=feature_set, profile=profile), (release,)
        return Schema.from_crds, (list(self.crds()),)

    @classmethod
    def from_crds(
        cls,
        crds: Iterable[ObjectLike],
        *,
        feature_set: str | None = None,
        profile: str | None = None,
    ) -> Schema:
        array = c_objects(crds)
        settings = selection(None, feature_set, profile)
        return cls._wrap(owned(lib.occonfig_schema_from_crds, array, settings))

    @classmethod
    def load(
        cls, path: StrPath, *, feature_set: str | None = None, profile: str | None = None
    ) -> Schema:
        """From the CRDs in a file or below a directory."""
        arguments = c_path(path), selection(None, feature_set, profile)
        return cls._wrap(Task().run(lambda: owned(lib.occonfig_schema_load, *arguments)))

    @classmethod
    def from_openapi(cls, documents: Iterable[ObjectLike]) -> Schema:
        array = c_objects(documents)
        return cls._wrap(owned(lib.occonfig_schema_from_openapi, array))

    @classmethod
    def from_reader(cls, reader: Reader) -> Schema:
        """The schema that a cluster publishes."""
        fetch = functools.partial(owned, lib.occonfig_schema_from_reader)
        return cls._wrap(blocking(Reader._unwrap(reader), fetch))

    @classmethod
    def detect(
        cls,
        reader: Reader,
        release: str | None = None,
        *,
        feature_set: str | None = None,
        profile: str | None = None,
    ) -> Schema:
        """The built-in schema of a cluster or an archive, but for the names that are given."""
        settings = selection(release, feature_set, profile)
        fill = functools.partial(call, lib.occonfig_schema_options_detect, settings)
        blocking(Reader._unwrap(reader), fill)
        return cls._wrap(owned(lib.occonfig_schema_builtin, settings))

    def crds(self) -> ObjectList[Object]:
        """CRDs that install the schema in an API server."""
        return object_result(lib.occonfig_schema_crds, self)

    @overload
    def prune(self, obj: T) -> T: ...
    @overload
    def prune(self, obj: Mapping[str, Any]) -> Object: ...
    def prune(self, obj: ObjectLike) -> Any:
        """The object without the fields and nulls that a server drops."""
        return object_result(lib.occonfig_prune, self, obj)

    @overload
    def apply_defaults(self, obj: T) -> T: ...
    @overload
    def apply_defaults(self, obj: Mapping[str, Any]) -> Object: ...
    def apply_defaults(self, obj: ObjectLike) -> Any:
        return object_result(lib.occonfig_apply_defaults, self, obj)


class Cause(Struct):
    """One thing found. `field` and `reason` are the server's; a position of 0 is unknown."""

    field: str
    reason: str
    message: str
    hint: str | None
    line: int
    column: int
    depth: str  # of the check that found it: "schema", "admission" or "operator"
    refused: bool  # of a warning: at that depth it would be a cause


class Verdict(Struct):
    """True if the object is valid."""

    file: str
    item: str | None
    kind: str
    name: str
    valid: bool
    skipped: bool  # it is of another API group, so nothing was checked
    causes: Sequence[Cause]
    warnings: Sequence[Cause]
    not_checked: Sequence[Cause]
    object: Object | None  # what the server would store
    unlisted: Mapping[str, int] | None  # how many findings each list has past its 1,000

    def __bool__(self) -> bool:
        return self.valid


@functools.cache
def default_schema() -> Schema:
    return Schema()


def validate(
    obj: ObjectLike,
    schema: Schema | None = None,
    *,
    request: Literal[
        "stored", "create", "update", "status", "apply", "delete", "nested"
    ] = "stored",
    old: ObjectLike | None = None,
    item: str | None = None,
    part: Literal["all", "spec", "status"] = "all",
    allow_unknown_fields: bool = False,
    depth: Literal["schema", "admission", "operator"] = "schema",
    warn_deeper: bool = False,
    against: Reader | None = None,
    state: Iterable[ObjectLike] | None = None,
    together: Iterable[ObjectLike] | None = None,
    field_manager: str | None = None,
    force: bool = False,
    allow_templates: bool = False,
    allow_masked: bool = False,
) -> Verdict:
    """Judges one object. An invalid one raises nothing. An update or status request needs `old`.

    Judge a list item by item, with `item` as each one's place, such as "items[2]".

    What is refused up to `depth` is a cause, and with `warn_deeper` the rest is a warning. Those
    checks look up the cluster's `state`, and the objects that go in `together` with this one.
    `against` supplies the old object and the state; Schema.detect() gives its schema.
    """
    settings = options(
        "validate",
        old=old,
        item=item,
        request=choice(request, REQUESTS),
        part=choice(part, ("all", "spec", "status")),
        allow_unknown_fields=allow_unknown_fields,
        depth=choice(depth, ("schema", "admission", "operator")),
        warn_deeper=warn_deeper,
        state=state,
        together=together,
        field_manager=field_manager,
        force=force,
        allow_templates=allow_templates,
        allow_masked=allow_masked,
    )
    schema = default_schema() if schema is None else schema
    if against is None:
        return decoded(Verdict, lib.occonfig_validate, schema, obj, settings)
    judge = lib.occonfig_validate_against
    return blocking(
        Reader._unwrap(against),
        lambda reader: decoded(Verdict, judge, schema, obj, reader, settings),
    )
