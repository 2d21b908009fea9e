"""The rights that a program needs: checked, turned into the least role, or decided offline."""

from __future__ import annotations

import dataclasses
import functools
import sys
from collections.abc import Iterable, Sequence

from ._blocking import blocking
from ._native import (
    Handle,
    Pointer,
    call,
    ffi,
    fill,
    holding,
    lib,
    options,
    owned,
    server_group,
    wrong_argument,
)
from ._objects import Object, ObjectLike, ObjectList, object_result
from ._reader import Reader
from ._struct import Struct, decoded


@dataclasses.dataclass(frozen=True)
class Need:
    """Need("get,watch", "infrastructures", "cluster")"""

    verbs: str | Sequence[str]
    resource: str  # the plural; or a path that is no resource, such as "/metrics"
    name: str | None = None  # None for every object
    if sys.version_info >= (3, 10):
        _: dataclasses.KW_ONLY
    subresource: str | None = None
    group: str | None = None  # None for config.openshift.io, CORE_GROUP for the core group
    namespace: str | None = None  # None for the whole cluster


class Right(Struct):
    verb: str
    group: str | None
    resource: str
    subresource: str | None
    name: str | None
    namespace: str | None


class MissingRole(Struct):
    """A role that the user is bound to, and that a policy lacks."""

    kind: str | None
    name: str | None
    binding_kind: str
    binding_name: str


class Access(Struct):
    """True if every need is met."""

    allowed: bool
    missing: Sequence[Right]
    message: str | None  # each missing right, and the rules that grant them
    missing_roles: Sequence[MissingRole]

    def __bool__(self) -> bool:
        return self.allowed


def c_needs(needs: Iterable[Need]) -> tuple[Pointer, int]:
    """An array and its length."""
    listed, parts = list(needs), []
    array = ffi.new("occonfig_need[]", len(listed))
    for index, need in enumerate(listed):
        if not isinstance(need, Need):
            raise wrong_argument("a Need", need)
        members = {
            "verbs": need.verbs if isinstance(need.verbs, str) else ",".join(need.verbs),
            "resource": need.resource,
            "name": need.name,
            "subresource": need.subresource,
            "group": server_group(need.group),
            "namespace_": need.namespace,
        }
        parts += fill(array + index, members)
    return holding(array, parts), len(listed)


def review(reader: Reader, needs: Iterable[Need]) -> Access:
    """Asks the cluster about every need. A missing right raises nothing."""
    array = c_needs(needs)
    function = lib.occonfig_rbac_review
    return blocking(Reader._unwrap(reader), lambda scope: decoded(Access, function, scope, *array))


def preflight(reader: Reader, needs: Iterable[Need]) -> None:
    """Raises a ForbiddenError that lists every missing right."""
    array = c_needs(needs)
    blocking(Reader._unwrap(reader), lambda scope: call(lib.occonfig_rbac_preflight, scope, *array))


def roles(
    needs: Iterable[Need],
    *,
    service_account: str | None = None,
    user: str | None = None,
    name: str | None = None,
) -> ObjectList[Object]:
    """The least roles that grant the needs, bound to `user` or to "NAMESPACE/NAME" if given."""
    settings = options("role", service_account=service_account, user=user, name=name)
    return object_result(lib.occonfig_rbac_roles, *c_needs(needs), settings)


class Policy(Handle, ctype="occonfig_policy"):
    """The roles and bindings among some objects, which decide as a server's RBAC would."""

    def __init__(self, objects: Iterable[ObjectLike]) -> None:
        self._pointer = owned(lib.occonfig_policy_new, objects)

    @classmethod
    def from_reader(cls, reader: Reader) -> Policy:
        read = functools.partial(owned, lib.occonfig_policy_read)
        return cls._wrap(blocking(Reader._unwrap(reader), read))

    def review(
        self, user: str, needs: Iterable[Need], *, groups: Iterable[str] | None = None
    ) -> Access:
        return decoded(Access, lib.occonfig_policy_review, self, user, groups, *c_needs(needs))
