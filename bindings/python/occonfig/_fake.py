"""A cluster in memory, for tests."""

from __future__ import annotations

import os
from collections.abc import Iterable

from ._blocking import Task
from ._errors import BY_CODE, Error
from ._log import logged
from ._native import (
    Closing,
    Moment,
    StrPath,
    c_path,
    call,
    copy_error,
    ffi,
    lib,
    options,
    owned,
    plain,
    unix_time,
    wrong_argument,
)
from ._objects import Object, ObjectLike, ObjectList, object_result
from ._packed import open_paths, pack_of
from ._rbac import Need, c_needs
from ._reader import Reader
from ._struct import Struct
from ._validation import Schema

FOREVER = int(ffi.cast("size_t", -1))


class Call(Struct):
    """One request that a fake received."""

    user: str | None
    verb: str
    group: str | None
    resource: str | None
    subresource: str | None
    name: str | None
    namespace: str | None
    code: str  # "OK", "EFORBIDDEN" and so on


class FakeCluster(Closing, ctype="occonfig_fake"):
    """Its readers validate, default, version, watch and authorize as a server does.

    A `user` is a name such as "system:serviceaccount:NAMESPACE:NAME", or None for the
    administrator. With `unchecked_seeds`, put() and load() store invalid objects too. `now` fixes
    the time of timestamps. With `admission`, requests also meet OpenShift's admission plugins.
    Readers keep working after the fake is closed.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        *,
        unchecked_seeds: bool = False,
        now: Moment | None = None,
        admission: bool = False,
    ) -> None:
        fixed = None if now is None else unix_time(now)
        settings = options(
            "fake", schema=schema, unchecked_seeds=unchecked_seeds, now=fixed, admission=admission
        )
        self._pointer = owned(lib.occonfig_fake_new, settings)

    def open(
        self,
        user: str | None = None,
        *,
        groups: Iterable[str] | None = None,
        namespace: str | None = None,
    ) -> Reader:
        settings = options("fake_open", groups=groups, namespace_=namespace)
        reader = owned(lib.occonfig_fake_open, self, user, settings)
        return Reader._wrap(logged(reader, lib.OCCONFIG_LOG_WARNING))

    def put(self, *objects: ObjectLike) -> None:
        """Creates or replaces objects, status included. Watches see it, and the log does not."""
        for obj in objects:
            call(lib.occonfig_fake_put, self, obj)

    def load(self, path: StrPath) -> None:
        """Likewise for the objects in a file, below a directory or in a packed archive."""
        name = c_path(os.fspath(path))
        if not (pack := pack_of(os.fsdecode(path), ["*"])):
            return Task().run(lambda: call(lib.occonfig_fake_load, self, name))
        reader = open_paths([name], [pack], groups=["*"])
        found = lib.occonfig_archive_describe(reader)
        if found.partial:
            raise copy_error(lib.occonfig_error_code(found.faults.items[0]), found.faults.items[0])
        for index in range(found.contents.len):
            call(lib.occonfig_fake_put, self, found.contents.items[index])

    def grant(self, user: str, needs: Iterable[Need]) -> None:
        """Gives a user these rights, in place of those from an earlier call."""
        call(lib.occonfig_fake_grant, self, user, *c_needs(needs))

    def inject(
        self,
        error: type[Error],
        *,
        verb: str | None = None,
        resource: str | None = None,
        subresource: str | None = None,
        name: str | None = None,
        skip: int = 0,
        times: int | None = 1,
        message: str | None = None,
        user: str | None = None,
        user_group: str | None = None,
        group: str | None = None,
        namespace: str | None = None,
    ) -> None:
        """Makes matching requests raise `error`, after `skip` of them. `times=None` is for ever.

        `user_group` is one that the user is in. `group` is the resource's, and "" the core group.
        """
        if error not in BY_CODE.values():
            raise wrong_argument("a class such as occonfig.ServerError", error)
        settings = options(
            "inject",
            verb=verb,
            resource=resource,
            subresource=subresource,
            name=name,
            skip=skip,
            times=FOREVER if times is None else times,
            message=message,
            user=user,
            user_group=user_group,
            group=group,
            namespace_=namespace,
        )
        if times != 0:  # which the library would take for its default
            call(lib.occonfig_fake_inject, self, error.code, settings)

    def restart(self) -> None:
        """Breaks every watch's connection and forgets all history, as a server's restart does."""
        lib.occonfig_fake_restart(self._use())

    @property
    def calls(self) -> list[Call]:
        """The requests so far, oldest first."""
        log = owned(lib.occonfig_fake_calls, self)
        return [Call._view(entry, None) for entry in plain(log.raw)]

    def used_roles(
        self,
        caller: str | None,
        *,
        service_account: str | None = None,
        user: str | None = None,
        name: str | None = None,
    ) -> ObjectList[Object]:
        """roles() for the allowed requests of `caller`, which is None for the administrator."""
        settings = options("role", service_account=service_account, user=user, name=name)
        return object_result(lib.occonfig_fake_used_roles, self, caller, settings)

    def reset(self) -> None:
        """Empties the log, and drops the injected errors that are left."""
        lib.occonfig_fake_reset(self._use())
