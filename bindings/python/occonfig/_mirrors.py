"""From where a cluster's nodes would pull an image."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ._blocking import blocking
from ._native import lib
from ._objects import ObjectLike
from ._reader import Reader
from ._struct import Struct, decoded


class MirrorEntry(Struct):
    """An item of a list in a mirror set, an ImageContentSourcePolicy or the Image."""

    kind: str
    name: str | None
    field: str  # "spec.imageDigestMirrors[0]"
    scope: str  # the source or registry that it is about


class MirrorCandidate(Struct):
    reference: str
    given_by: MirrorEntry | None  # None for the image itself
    blocked_by: MirrorEntry | None  # None if a node would try it


class Mirrors(Struct):
    image: str  # in full
    sources: Sequence[str]  # the references that a node would try, in order
    decided_by: MirrorEntry | None  # has the closest scope
    candidates: Sequence[MirrorCandidate]  # the sources, and those that are blocked
    warnings: Sequence[str]


def mirrors(objects: Iterable[ObjectLike], image: str) -> Mirrors:
    """Raises InvalidError if the machine-config operator refuses the objects."""
    return decoded(Mirrors, lib.occonfig_mirrors_of, objects, image)


def read_mirrors(reader: Reader, image: str) -> Mirrors:
    """Likewise by what a reader holds. An archive needs the group operator.openshift.io."""
    return blocking(
        Reader._unwrap(reader),
        lambda scope: decoded(Mirrors, lib.occonfig_mirrors_read, scope, image),
    )
