"""A cluster's health, the updates that it can take, and the APIs that its operators own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Optional, TypeVar, Union, overload

from ._blocking import Task, blocking
from ._native import Moment, Pointer, ffi, lib, options, string, unix_time
from ._objects import Object, ObjectLike, as_list, object_result
from ._reader import Reader
from ._struct import Struct, decoded

T = TypeVar("T", bound=Object)
Operators = Union[Object, Sequence[ObjectLike]]


class Problem(Struct):
    state: str  # "Failing", "UpdateRefused", "Degraded" and so on: see docs/lifecycle.md
    name: str | None  # of the operator; None for the ClusterVersion
    reason: str | None
    message: str | None
    since: str | None


class OperatorSummary(Struct):
    total: int
    unavailable: Sequence[str]
    degraded: Sequence[str]
    not_upgradeable: Sequence[str]
    progressing: Sequence[str]
    behind: Sequence[str]


class Status(Struct):
    version: str | None  # the newest that was completed
    desired: str | None
    updating: bool
    progress: str | None
    installed: str | None
    channel: str | None
    healthy: bool
    operators: OperatorSummary
    problems: Sequence[Problem]  # worst first
    missing: Sequence[str]  # "ClusterVersion" and "ClusterOperators", if not there


def status(cluster_version: ObjectLike | None, operators: Operators | None) -> Status:
    listed = None if operators is None else as_list(operators)
    return decoded(Status, lib.occonfig_status_of, cluster_version, listed)


def read_status(reader: Reader) -> Status:
    return blocking(
        Reader._unwrap(reader), lambda scope: decoded(Status, lib.occonfig_status_read, scope)
    )


@overload
def fold_status(
    cluster_version: T,
    operators: Operators,
    *,
    now: Moment | None = None,
    release: str | None = None,
    expected: Operators | None = None,
    waiting_since: Callable[[str], Moment] | None = None,
    admin_gates: Iterable[str] | None = None,
    deleting: bool = False,
) -> T: ...
@overload
def fold_status(
    cluster_version: Mapping[str, Any],
    operators: Operators,
    *,
    now: Moment | None = None,
    release: str | None = None,
    expected: Operators | None = None,
    waiting_since: Callable[[str], Moment] | None = None,
    admin_gates: Iterable[str] | None = None,
    deleting: bool = False,
) -> Object: ...
def fold_status(
    cluster_version: ObjectLike,
    operators: Operators,
    *,
    now: Moment | None = None,
    release: str | None = None,
    expected: Operators | None = None,
    waiting_since: Callable[[str], Moment] | None = None,
    admin_gates: Iterable[str] | None = None,
    deleting: bool = False,
) -> Any:
    """A copy with the Failing, Progressing and Upgradeable that the version operator would set."""

    def since(name: Pointer, _: Pointer) -> int:
        assert waiting_since is not None
        # An overflow must raise here: cffi would only print it.
        return int(ffi.new("int64_t *", unix_time(waiting_since(string(name) or "")))[0])

    task, ctype = Task(), "int64_t(char *, void *)"
    settings = options(
        "fold",
        release=release,
        expected=None if expected is None else as_list(expected),
        waiting_since=None if waiting_since is None else task.callback(ctype, since, 0),
        admin_gates=admin_gates,
        deleting=deleting,
    )
    arguments = cluster_version, as_list(operators), unix_time(now), settings
    return task.run(lambda: object_result(lib.occonfig_status_fold, *arguments))


class Risk(Struct):
    name: str | None
    message: str | None
    url: str | None
    exposure: str  # "Unknown", "Clear" or "Exposed"


class UpdateTarget(Struct):
    """A release that a cluster can update to."""

    version: str
    image: str | None
    url: str | None
    architecture: str | None
    channels: Sequence[str]
    recommended: str  # "True", "False" or "Unknown"
    reason: str | None
    risks: Sequence[Risk]
    unlisted_risks: int | None  # if any are past a size limit


class Updates(Struct):
    available: Sequence[str]  # a conditional update that is recommended is in both
    conditional: Sequence[str]
    updates: Sequence[UpdateTarget]


Evaluator = Callable[[str], Optional[bool]]


def search(
    function: Any, arguments: Iterable[Any], evaluate: Evaluator | None, **members: Any
) -> Updates:
    def exposure(promql: Pointer, _: Pointer) -> Any:
        assert evaluate is not None
        if (exposed := evaluate(string(promql) or "")) is None:
            return lib.OCCONFIG_EXPOSURE_UNKNOWN
        return lib.OCCONFIG_EXPOSURE_EXPOSED if exposed else lib.OCCONFIG_EXPOSURE_CLEAR

    task, ctype = Task(), "occonfig_exposure(char *, void *)"
    unknown = lib.OCCONFIG_EXPOSURE_UNKNOWN
    callback = None if evaluate is None else task.callback(ctype, exposure, unknown)
    settings = options("updates", evaluate=callback, **members)
    return task.run(lambda: decoded(Updates, function, *arguments, settings))


def updates(
    graph: ObjectLike,
    version: str,
    *,
    evaluate: Evaluator | None = None,
    accepted_risks: Iterable[str] | None = None,
) -> Updates:
    """The updates that are one step away in an update service's graph, newest first.

    `evaluate` is given a risk's PromQL query, and returns whether the cluster is exposed, or None
    if it cannot tell.
    """
    function = lib.occonfig_updates_from
    return search(function, (graph, version), evaluate, accepted_risks=accepted_risks)


def offered_updates(cluster_version: ObjectLike) -> Updates:
    """The updates in a ClusterVersion's status, newest first, as the cluster has judged them."""
    return decoded(Updates, lib.occonfig_updates_offered, cluster_version)


def update_path(
    graph: ObjectLike,
    version: str,
    to: str,
    *,
    evaluate: Evaluator | None = None,
    accepted_risks: Iterable[str] | None = None,
    allow_not_recommended: bool = False,
) -> Updates:
    """The fewest updates that lead to `to`, in order. Raises BlockedError if there are none."""
    return search(
        lib.occonfig_updates_path,
        (graph, version, to),
        evaluate,
        accepted_risks=accepted_risks,
        allow_not_recommended=allow_not_recommended,
    )


class Upgrade(Struct):
    """True if it is allowed."""

    allowed: bool
    blockers: Sequence[str]
    warnings: Sequence[str]
    needed: bool  # False if there is nowhere to go, or it is going there already
    version: str | None
    image: str | None

    def __bool__(self) -> bool:
        return self.allowed


def check_upgrade(
    cluster_version: ObjectLike,
    target: str,
    *,
    allow_not_recommended: bool = False,
    allow_explicit: bool = False,
    allow_warnings: bool = False,
    force: bool = False,
) -> Upgrade:
    """Whether the cluster may go to a version, "latest", or a release image by digest."""
    settings = options(
        "upgrade",
        allow_not_recommended=allow_not_recommended,
        allow_explicit=allow_explicit,
        allow_warnings=allow_warnings,
        force=force,
    )
    return decoded(Upgrade, lib.occonfig_upgrade_check, cluster_version, target, settings)


def request_upgrade(
    reader: Reader,
    target: str,
    *,
    allow_not_recommended: bool = False,
    allow_explicit: bool = False,
    allow_warnings: bool = False,
    force: bool = False,
) -> Upgrade:
    """Checks likewise, and if the update is allowed and needed, sets spec.desiredUpdate."""
    settings = options(
        "upgrade",
        allow_not_recommended=allow_not_recommended,
        allow_explicit=allow_explicit,
        allow_warnings=allow_warnings,
        force=force,
    )
    function = lib.occonfig_upgrade_request
    return blocking(
        Reader._unwrap(reader), lambda scope: decoded(Upgrade, function, scope, target, settings)
    )


class OwnedAPI(Struct):
    name: str
    state: str  # "Visible", "Internal" or "Forbidden"
    group: str
    resource: str
    version: str | None
    kind: str | None
    display_name: str | None
    description: str | None


class OwnedAPIs(Struct):
    name: str | None  # of the ClusterServiceVersion
    visible: Sequence[str]
    internal: Sequence[str]
    forbidden: Sequence[str]  # would be visible, but may not be created
    warnings: Sequence[str]
    apis: Sequence[OwnedAPI]


def owned_apis(
    csv: ObjectLike,
    *,
    reader: Reader | None = None,
    namespace: str | None = None,
    bundle: Iterable[ObjectLike] | None = None,
) -> OwnedAPIs:
    """Splits a ClusterServiceVersion's APIs. `reader` is asked which its user may create."""

    def split(scope: Pointer) -> OwnedAPIs:
        settings = options("owned_apis", reader=scope, namespace_=namespace, bundle=bundle)
        return decoded(OwnedAPIs, lib.occonfig_owned_apis_of, csv, settings)

    return split(None) if reader is None else blocking(Reader._unwrap(reader), split)
