"""What the cluster's config refers to.

With `follow`, a read has that Work's key reconciled again when what it read changes.
"""

from __future__ import annotations

import contextlib
from typing import Any

from ._blocking import blocking
from ._native import NULL, Pointer, ffi, lib, options, owned, wrong_argument
from ._objects import ObjectLike
from ._reader import Reader
from ._work import Work


def read(function: Any, reader: Reader, follow: Work | None, *arguments: object) -> bytes:
    if not (follow is None or isinstance(follow, Work)):
        raise wrong_argument("Work", follow)

    def work(scope: Pointer) -> bytes:
        size = ffi.new("size_t *")
        with follow._lend() if follow else contextlib.nullcontext(NULL) as pointer:
            data = owned(function, size, scope, *arguments, options("reference", follow=pointer))
        return bytes(ffi.buffer(data, size[0]))

    return blocking(Reader._unwrap(reader), work)


def read_trusted_ca(
    reader: Reader, proxy: ObjectLike | None = None, *, follow: Work | None = None
) -> bytes:
    """The bundle that OpenShift makes for clients, or the one that a Proxy's spec names."""
    return read(lib.occonfig_trusted_ca_read, reader, follow, proxy)


def read_cloud_config(
    reader: Reader, infrastructure: ObjectLike | None = None, *, follow: Work | None = None
) -> bytes:
    """The config that OpenShift makes for clients, or the one that an Infrastructure names."""
    return read(lib.occonfig_cloud_config_read, reader, follow, infrastructure)


def read_secret(
    reader: Reader, name: str, key: str, *, namespace: str | None = None, follow: Work | None = None
) -> bytes:
    """One key of a Secret, decoded."""
    return read(lib.occonfig_secret_read, reader, follow, namespace, name, key)
