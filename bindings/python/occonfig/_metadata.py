"""Finalizers, owner references and evictions. An edit returns a copy, to store with update()."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, overload

from ._blocking import blocking
from ._native import c_text, call, lib
from ._objects import Object, ObjectLike, c_object, object_result
from ._reader import Reader

T = TypeVar("T", bound=Object)


def is_deleting(obj: ObjectLike) -> bool:
    """Whether it has been deleted, and stays only until its finalizers are removed."""
    return bool(lib.occonfig_object_is_deleting(c_object(obj)))


def has_finalizer(obj: ObjectLike, finalizer: str) -> bool:
    return bool(lib.occonfig_object_has_finalizer(c_object(obj), c_text(finalizer)))


@overload
def add_finalizer(obj: T, finalizer: str) -> T: ...
@overload
def add_finalizer(obj: Mapping[str, Any], finalizer: str) -> Object: ...
def add_finalizer(obj: ObjectLike, finalizer: str) -> Any:
    return object_result(lib.occonfig_object_add_finalizer, obj, finalizer)


@overload
def remove_finalizer(obj: T, finalizer: str) -> T: ...
@overload
def remove_finalizer(obj: Mapping[str, Any], finalizer: str) -> Object: ...
def remove_finalizer(obj: ObjectLike, finalizer: str) -> Any:
    return object_result(lib.occonfig_object_remove_finalizer, obj, finalizer)


def has_owner(obj: ObjectLike, owner: ObjectLike) -> bool:
    return bool(lib.occonfig_object_has_owner(c_object(obj), c_object(owner)))


@overload
def add_owner(obj: T, owner: ObjectLike, *, controller: bool = False) -> T: ...
@overload
def add_owner(obj: Mapping[str, Any], owner: ObjectLike, *, controller: bool = False) -> Object: ...
def add_owner(obj: ObjectLike, owner: ObjectLike, *, controller: bool = False) -> Any:
    """With `controller`, raises ConflictError if another owner controls the object."""
    return object_result(lib.occonfig_object_add_owner, obj, owner, controller)


@overload
def remove_owner(obj: T, owner: ObjectLike) -> T: ...
@overload
def remove_owner(obj: Mapping[str, Any], owner: ObjectLike) -> Object: ...
def remove_owner(obj: ObjectLike, owner: ObjectLike) -> Any:
    return object_result(lib.occonfig_object_remove_owner, obj, owner)


def belongs_to_node(pod: ObjectLike) -> bool:
    """Whether a drain leaves the pod: a static pod's mirror, or a DaemonSet's that still runs."""
    return bool(lib.occonfig_pod_belongs_to_node(c_object(pod)))


def evict(reader: Reader, pod: ObjectLike) -> None:
    """Raises BlockedError if a disruption budget forbids it for now."""
    blocking(Reader._unwrap(reader), lambda scope: call(lib.occonfig_pod_evict, scope, pod))
