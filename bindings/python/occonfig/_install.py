"""From an install-config, or the legacy ConfigMap that holds one, to config objects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ._blocking import blocking
from ._compat import KEYWORDS_ONLY
from ._native import Pointer, lib, options
from ._objects import Object, ObjectLike, c_object
from ._reader import Reader
from ._struct import Struct, decoded, json_key


@dataclass(frozen=True, **KEYWORDS_ONLY)
class Lookups:
    """What the installer asks a cloud. It is never guessed."""

    public_zone: str | None = None
    private_zone: str | None = None
    subscription_id: str | None = None
    instance_crn: str | None = None
    vpc_region: str | None = None
    cos_region: str | None = None
    prism_element_name: str | None = None
    api_vip: str | None = None
    ingress_vip: str | None = None


def render_options(lookups: Lookups | None, **members: str | None) -> Pointer:
    return options("render", **asdict(lookups or Lookups()), **members)


class Rendering(Struct):
    infra_id: str = json_key("infraID")
    cluster_id: str = json_key("clusterID")
    objects: Sequence[Object]
    missing: Sequence[str]  # look-ups for want of which a field is left out
    notes: Sequence[str]


def render(
    install_config: ObjectLike,
    *,
    infra_id: str | None = None,
    cluster_id: str | None = None,
    channel: str | None = None,
    lookups: Lookups | None = None,
    release: str | None = None,
) -> Rendering:
    """The objects that the installer of `release`, or the newest, would write.

    The IDs are random by default.
    """
    settings = render_options(
        lookups, infra_id=infra_id, cluster_id=cluster_id, channel=channel, release=release
    )
    return decoded(Rendering, lib.occonfig_render, install_config, settings)


class Difference(Struct):
    kind: str
    name: str
    field: str  # "" if the whole object is gone
    expected: Any
    actual: Any


class Drift(Struct):
    differences: Sequence[Difference]
    notes: Sequence[str]


def drift(
    reader: Reader,
    install_config: ObjectLike | None = None,
    *,
    infra_id: str | None = None,
    cluster_id: str | None = None,
    channel: str | None = None,
    lookups: Lookups | None = None,
    release: str | None = None,
) -> Drift:
    """Where a cluster is not as an install-config says, by default the one in its ConfigMap."""
    settings = render_options(
        lookups, infra_id=infra_id, cluster_id=cluster_id, channel=channel, release=release
    )
    return blocking(
        Reader._unwrap(reader),
        lambda scope: decoded(Drift, lib.occonfig_render_diff, scope, install_config, settings),
    )


def fallback_used(infrastructure: ObjectLike) -> bool:
    """Whether a reader from Reader.with_fallback() completed the object."""
    return bool(lib.occonfig_fallback_used(c_object(infrastructure)))
