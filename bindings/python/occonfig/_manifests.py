"""Finding what to validate in a repository or an archive."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ._errors import FileError
from ._native import Pointer, StrPath, c_path, lib, options, owned, string
from ._objects import DEFAULT_MAX_BYTES, Object, as_chars, share
from ._validation import Schema


@dataclass(frozen=True)
class Manifest:
    """One object, and what validate() is to be told of it."""

    object: Object
    item: str | None  # its place in its document, such as "items[2]"
    nested: bool  # its request is "nested"
    masked: bool  # it is from Insights, and needs `allow_masked`
    bears_on_others: bool  # the checks of other objects look for it in `together`


@dataclass(frozen=True)
class Manifests:
    items: Sequence[Manifest]
    skipped: int  # documents that are no objects, and files that are something else
    warnings: Sequence[str]


def texts(array: Pointer) -> list[str]:
    return [string(array.items[i]) or "" for i in range(array.len)]


def files_below(directory: StrPath, exclude: Iterable[str]) -> list[str]:
    files = owned(lib.occonfig_manifest_files_find, c_path(directory), exclude)
    for fault in texts(files.faults):
        raise FileError(fault)
    return texts(files.paths)


def read(path: StrPath) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(DEFAULT_MAX_BYTES + 1)  # so that parsing refuses a longer one
    except OSError as cause:
        raise FileError(f"{os.fspath(path)}: cannot read: {cause.strerror}") from cause


def find_manifests(
    path: StrPath,
    *,
    nested: bool = False,
    exclude: Iterable[str] = (),
    schema: Schema | None = None,
) -> Manifests:
    """The objects in a file or below a directory, of any group, as `occonfig validate` finds them.

    A file of a directory that does not parse is skipped, unless it mentions config.openshift.io or
    a group of `schema`.
    """
    is_directory = os.path.isdir(path)
    paths = files_below(path, exclude) if is_directory else [os.fspath(path)]
    items: list[Manifest] = []
    warnings: list[str] = []
    skipped = 0
    for file in paths:
        text = read(file)
        settings = options(
            "manifest", file=c_path(file), schema=schema, found=is_directory, nested=nested
        )
        found = owned(lib.occonfig_manifests_parse, as_chars(text), len(text), settings)
        items += [
            Manifest(share(m.object), string(m.item), m.nested, m.masked, m.bears_on_others)
            for m in (found.items[i] for i in range(found.len))
        ]
        skipped += found.skipped
        warnings += texts(found.warnings)
    return Manifests(items, skipped, warnings)
