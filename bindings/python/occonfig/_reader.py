"""Reading and writing a cluster's objects: a live one, an archive, or a fake."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, Union, overload

from ._blocking import Task, blocking
from ._compat import TypeAlias
from ._errors import ArgumentError
from ._kinds import c_kind
from ._log import logged
from ._native import (
    NULL,
    Closing,
    Pointer,
    StrPath,
    c_path,
    call,
    choice,
    ffi,
    kube_library,
    lib,
    milliseconds,
    options,
    owned,
    plain,
    server_group,
    string,
)
from ._objects import Object, ObjectLike, ObjectList, c_object, encode, object_result, parse, share
from ._packed import open_paths, pack_of
from ._struct import Struct
from ._watch import Watch

if TYPE_CHECKING:
    from ._aio import AsyncReader

T = TypeVar("T", bound=Object)


@dataclass(frozen=True)
class Resource(Generic[T]):
    """A resource that has no class, as in a URL: Resource("v1", "configmaps")."""

    api_version: str
    resource: str
    namespaced: bool | None = None  # known if Reader.resolve() made it

    if TYPE_CHECKING:

        def __init__(
            self: Resource[Object], api_version: str, resource: str, namespaced: bool | None = None
        ) -> None: ...


Target: TypeAlias = Union[type[T], Resource[T]]


def collection(target: Target[Any]) -> tuple[str | None, str | None]:
    """The apiVersion and the resource."""
    if isinstance(target, Resource):
        return target.api_version, target.resource
    kind = c_kind(target)
    return string(kind.api_version), string(kind.plural)


def only_name(target: Target[Any]) -> str | None:
    return None if isinstance(target, Resource) else string(c_kind(target).singleton)


def address(target: Target[Any], name: str | None) -> tuple[str | None, str | None, str]:
    api_version, resource = collection(target)
    if name is None and (name := only_name(target)) is None:
        raise ArgumentError(f"there may be many {resource}: give a name")
    return api_version, resource, name


def write_options(
    namespace: str | None, field_manager: str | None, dry_run: bool, **others: Any
) -> Pointer:
    return options(
        "request", namespace_=namespace, field_manager=field_manager, dry_run=dry_run, **others
    )


class Fault(Struct):
    file: str | None
    message: str


class ArchiveSummary(Struct):
    objects: int
    skipped: int  # documents of other groups
    partial: bool  # there are faults, so objects may be missing
    faults: Sequence[Fault]
    warnings: Sequence[str]
    captured: str | None  # when a must-gather or an Insights archive was made, for parse_time()


class Reader(Closing, ctype="occonfig_reader"):
    """What connect(), open_archive() and FakeCluster.open() return. Threads may share one.

    `kind` is a class such as v1.Infrastructure, or a Resource. A kind with only one object needs
    no `name`. Writes return the object as the cluster now has it. Watches and derived readers
    keep working after the reader is closed.

    The server's warnings go to the logger "occonfig", as do a live reader's retries (INFO) and
    requests (DEBUG). With `strict`, an unknown field in a write raises InvalidError instead.
    """

    def _request(self, function: Any, *arguments: Any) -> Any:
        return blocking(self._use(), lambda reader: object_result(function, reader, *arguments))

    # Lifetime and cancellation

    @property
    def namespace(self) -> str:
        """That of the kubeconfig's context or of the pod, or else "default"."""
        reader = self._use()
        return string(lib.occonfig_reader_namespace(reader)) or ""

    @property
    def server(self) -> str | None:
        """The URL of the API server, if this reads a live cluster."""
        reader = self._use()
        return string(lib.occonfig_reader_server(reader))

    @property
    def aio(self) -> AsyncReader:
        """The same calls, to await."""
        from ._aio import AsyncReader  # asyncio is slow to import

        return AsyncReader(self)

    def derive(self, timeout: float | None = None) -> Reader:
        """A reader on the same connections that can be canceled on its own.

        All that uses it raises TimedOutError once `timeout` seconds have passed.
        """
        return Reader._wrap(owned(lib.occonfig_reader_derive, self, milliseconds(timeout)))

    def with_fallback(self) -> Reader:
        """A reader that completes an old cluster's Infrastructure from its install-config."""
        return Reader._wrap(owned(lib.occonfig_fallback_open, self))

    def cancel(self) -> None:
        """Makes present and future calls, and those of watches, raise CanceledError."""
        lib.occonfig_reader_cancel(self._pointer or NULL)

    def sleep(self, seconds: float) -> None:
        """Waits, unless the reader is canceled or its time runs out first."""
        duration = milliseconds(seconds) if seconds else 0
        blocking(self._use(), lambda reader: call(lib.occonfig_reader_sleep, reader, duration))

    @property
    def archive_summary(self) -> ArchiveSummary | None:
        """What was found, if this reads an archive."""
        reader = self._use()
        summary = lib.occonfig_archive_describe(reader)
        return ArchiveSummary._view(plain(summary.raw), None) if summary else None

    def check_archive(self, api_version: str, resource: str) -> None:
        """Raises the fault of a file that could not be read and may hold such objects."""
        call(lib.occonfig_archive_check, self, api_version, resource)

    # Reads

    def get(
        self,
        kind: Target[T],
        name: str | None = None,
        *,
        namespace: str | None = None,
        subresource: str | None = None,
    ) -> T:
        settings = options("request", namespace_=namespace, subresource=subresource)
        return self._request(lib.occonfig_reader_get, *address(kind, name), settings)

    def list(
        self,
        kind: Target[T],
        *,
        namespace: str | None = None,
        label_selector: str | None = None,
        field_selector: str | None = None,
        page_size: int | None = None,
    ) -> ObjectList[T]:
        settings = options(
            "request",
            namespace_=namespace,
            label_selector=label_selector,
            field_selector=field_selector,
            page_size=page_size,
        )
        return self._request(lib.occonfig_reader_list, *collection(kind), settings)

    def watch(
        self,
        kind: Target[T],
        name: str | None = None,
        *,
        namespace: str | None = None,
        label_selector: str | None = None,
        field_selector: str | None = None,
        poll_interval: float | None = None,
        silence: float | None = None,
        fill_timeout: float | None = None,
    ) -> Watch[T]:
        """Follows one object, which need not exist yet, or with no name all that there may be."""
        settings = options(
            "watch",
            namespace_=namespace,
            label_selector=label_selector,
            field_selector=field_selector,
            poll_interval_ms=milliseconds(poll_interval),
            silence_ms=milliseconds(silence),
            fill_timeout_ms=milliseconds(fill_timeout),
        )
        if name is None and not (label_selector or field_selector):
            name = only_name(kind)
        return Watch._open(self._use(), *collection(kind), name, settings)

    def get_path(self, path: str) -> Any:
        """The JSON at a path that is no resource, such as "/version". It is sent as it is."""
        return self._request(lib.occonfig_reader_get_path, path).find("")

    def resolve(self, api_version: str, kind: str) -> Resource[Object]:
        """Where the cluster keeps the objects of a kind."""
        function = lib.occonfig_reader_resolve
        found = blocking(self._use(), lambda reader: owned(function, reader, api_version, kind))
        return Resource(api_version, string(found.resource) or "", found.namespaced)

    # Writes

    @overload
    def create(
        self,
        obj: T,
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T: ...
    @overload
    def create(
        self,
        obj: Mapping[str, Any],
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Object: ...
    def create(
        self,
        obj: ObjectLike,
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Any:
        settings = write_options(namespace, field_manager, dry_run, strict=strict)
        return self._request(lib.occonfig_reader_create, obj, settings)

    @overload
    def update(
        self,
        obj: T,
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T: ...
    @overload
    def update(
        self,
        obj: Mapping[str, Any],
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Object: ...
    def update(
        self,
        obj: ObjectLike,
        *,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Any:
        """Raises ConflictError if the object's resourceVersion is stale."""
        settings = write_options(
            namespace, field_manager, dry_run, strict=strict, subresource=subresource
        )
        return self._request(lib.occonfig_reader_update, obj, settings)

    @overload
    def update_status(
        self,
        obj: T,
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T: ...
    @overload
    def update_status(
        self,
        obj: Mapping[str, Any],
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Object: ...
    def update_status(
        self,
        obj: ObjectLike,
        *,
        namespace: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Any:
        settings = write_options(namespace, field_manager, dry_run, strict=strict)
        return self._request(lib.occonfig_reader_update_status, obj, settings)

    @overload
    def apply(
        self,
        obj: T,
        *,
        force: bool = False,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T: ...
    @overload
    def apply(
        self,
        obj: Mapping[str, Any],
        *,
        force: bool = False,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Object: ...
    def apply(
        self,
        obj: ObjectLike,
        *,
        force: bool = False,
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Any:
        """Server-side apply. `force` takes over the fields that other managers own."""
        settings = write_options(
            namespace, field_manager, dry_run, strict=strict, subresource=subresource, force=force
        )
        return self._request(lib.occonfig_reader_apply, obj, settings)

    def patch(
        self,
        kind: Target[T],
        name: str | None = None,
        *,
        patch: ObjectLike | Sequence[Mapping[str, Any]],
        patch_type: Literal["merge", "json", "strategic"] = "merge",
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T:
        """Applies a merge patch (RFC 7386), or with "json" a list of operations (RFC 6902)."""
        settings = write_options(
            namespace,
            field_manager,
            dry_run,
            strict=strict,
            subresource=subresource,
            patch_type=choice(patch_type, ("merge", "json", "strategic")),
        )
        if patch_type == "json" and isinstance(patch, (list, tuple)):
            patch = parse(encode(patch))
        return self._request(lib.occonfig_reader_patch, *address(kind, name), patch, settings)

    def post(
        self,
        kind: Target[Any],
        name: str | None = None,
        *,
        subresource: str,
        body: ObjectLike,
        namespace: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> Object:
        """Sends an Eviction or a TokenRequest to a subresource, and returns the answer.

        Raises BlockedError if a disruption budget forbids an eviction for now.
        """
        settings = write_options(namespace, None, dry_run, strict=strict)
        where = address(kind, name)
        return self._request(lib.occonfig_reader_post, *where, subresource, body, settings)

    def modify(
        self,
        kind: Target[T],
        name: str | None = None,
        *,
        edit: Callable[[T], T | None],
        namespace: str | None = None,
        subresource: str | None = None,
        field_manager: str | None = None,
        dry_run: bool = False,
        strict: bool = False,
    ) -> T:
        """Reads an object and writes what `edit` returns for it, unless that is None or the same.

        If someone else wrote in between, it starts over, so `edit` may run many times.
        """

        def modify(changed: Pointer, current: Pointer, *_: Pointer) -> int:
            if (edited := edit(share(current))) is not None:
                changed[0] = lib.occonfig_object_ref(c_object(edited))
            return int(lib.OCCONFIG_OK)

        where = address(kind, name)
        settings = write_options(
            namespace, field_manager, dry_run, strict=strict, subresource=subresource
        )
        task = Task.on(self._use())
        callback = task.callback("occonfig_modify_fn", modify, lib.OCCONFIG_ECANCELED)
        return task.run(
            lambda: object_result(
                lib.occonfig_reader_modify, task.scope, *where, callback, None, settings
            )
        )

    def delete(
        self,
        kind: Target[Any],
        name: str | None = None,
        *,
        namespace: str | None = None,
        dry_run: bool = False,
        if_uid: str | None = None,
        if_resource_version: str | None = None,
        propagation: Literal["background", "foreground", "orphan"] = "background",
    ) -> None:
        """Raises ConflictError if the object has another uid or resourceVersion than is given."""
        settings = write_options(
            namespace,
            None,
            dry_run,
            if_uid=if_uid,
            if_resource_version=if_resource_version,
            propagation=choice(propagation, ("background", "foreground", "orphan")),
        )
        arguments = *address(kind, name), settings
        blocking(self._use(), lambda reader: call(lib.occonfig_reader_delete, reader, *arguments))


def connect(
    kubeconfig: StrPath | None = None,
    *,
    context: str | None = None,
    service_account_dir: StrPath | None = None,
    as_user: str | None = None,
    as_groups: Iterable[str] | None = None,
    user_agent: str | None = None,
    timeout: float | None = None,
    max_bytes: int | None = None,
    interactive: bool = False,
    kubeconfig_text: str | None = None,
    server: str | None = None,
    tls_server_name: str | None = None,
    token: str | None = None,
    token_file: StrPath | None = None,
    ca: str | None = None,
    ca_file: StrPath | None = None,
) -> Reader:
    """A live cluster: the first of `kubeconfig`, $KUBECONFIG, the pod's own, and ~/.kube/config.

    Nothing is sent yet. `timeout` is that of each request, 30 seconds by default. `server` and
    those after it replace what was found; with a server and a token, nothing is looked for.
    """
    settings = options(
        "kube",
        kubeconfig=c_path(kubeconfig),
        context=context,
        service_account_dir=c_path(service_account_dir),
        as_user=as_user,
        as_groups=as_groups,
        user_agent=user_agent,
        timeout_ms=milliseconds(timeout),
        max_bytes=max_bytes,
        interactive=interactive,
        kubeconfig_text=kubeconfig_text,
        server=server,
        tls_server_name=tls_server_name,
        token=token,
        token_file=c_path(token_file),
        ca=ca,
        ca_file=c_path(ca_file),
    )
    function = kube_library().occonfig_kube_open
    reader = Task().run(lambda: owned(function, settings))
    return Reader._wrap(logged(reader, lib.OCCONFIG_LOG_DEBUG))


def open_archive(
    *paths: StrPath,
    objects: Iterable[ObjectLike] | None = None,
    groups: Iterable[str] | None = None,
) -> Reader:
    """A read-only reader of manifests, a must-gather or an Insights archive, packed or not.

    Of two copies of an object, that from the later path counts, and `objects` come last. `groups`
    are those to serve besides config.openshift.io: CORE_GROUP is one, and "*" every group.
    """
    names = [c_path(os.fspath(path)) for path in paths]
    if groups is not None and not isinstance(groups, (str, bytes, dict)):
        groups = [server_group(group) or "" for group in groups]
    packs = [pack for path in paths if (pack := pack_of(os.fsdecode(path), groups))]
    return Reader._wrap(open_paths(names, packs, objects=objects, groups=groups))


def fetch(
    url: str,
    *,
    accept: str | None = None,
    ca_file: StrPath | None = None,
    timeout: float | None = None,
    max_bytes: int | None = None,
    scope: Reader | None = None,
) -> bytes:
    """Downloads a URL with no cluster's credentials. `scope` lends only its cancellation."""

    def download(reader: Pointer) -> bytes:
        settings = options(
            "fetch",
            accept=accept,
            ca_file=c_path(ca_file),
            timeout_ms=milliseconds(timeout),
            max_bytes=max_bytes,
            scope=reader,
        )
        size = ffi.new("size_t *")
        text = owned(kube_library().occonfig_fetch, size, url, settings)
        return bytes(ffi.buffer(text, size[0]))

    return blocking(Reader._unwrap(open_archive(objects=[]) if scope is None else scope), download)
