"""Installing any version of an operand from its manifests."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ._blocking import Task, blocking
from ._native import Pointer, StrPath, c_path, call, milliseconds, operand_library, options, string
from ._objects import ObjectLike
from ._reader import Reader
from ._struct import Struct, decoded, original

EVENTS = dict(enumerate(["StepStarted", "StepFinished", "Applied", "Waiting", "Deleted", "Kept"]))


class OperandManifest(Struct):
    url: str
    checksum: str


class OperandResource(Struct):
    api_version: str
    kind: str
    namespace: str | None
    name: str


class OperandStep(Struct):
    version: str
    manifests: Sequence[OperandManifest]
    apply: Sequence[OperandResource]
    adopt: Sequence[OperandResource]  # those of `apply` that were there before: never deleted
    delete: Sequence[OperandResource]
    keep: Sequence[OperandResource]  # obsolete, but a CRD, a namespace, adopted or shared


class OperandPlan(Struct):
    from_: str | None  # the last version that was installed in full
    to: str  # empty for an uninstall
    steps: Sequence[OperandStep]


class OperandProgress(Struct):
    event: str  # "StepStarted", "StepFinished", "Applied", "Waiting", "Deleted" or "Kept"
    step: int  # an index into the plan's steps
    resource: OperandResource | None
    reason: str | None  # why it is waited for or kept


class OperandStatus(Struct):
    version: str | None
    manifests: Sequence[OperandManifest]
    pending: str | None  # the version of an unfinished step
    uninstalling: bool  # that step is an uninstall
    resources: Sequence[OperandResource]


def plan_operand(
    reader: Reader,
    resource: ObjectLike,
    *,
    catalog: StrPath | None = None,
    ca_file: StrPath | None = None,
    remote_only: bool = False,
) -> OperandPlan:
    """Fetches and verifies everything needed to reach `spec.version`, and writes nothing."""
    settings = options(
        "operand_plan", catalog=c_path(catalog), ca_file=c_path(ca_file), remote_only=remote_only
    )
    function = operand_library().occonfig_operand_plan_new
    return blocking(
        Reader._unwrap(reader),
        lambda scope: decoded(OperandPlan, function, scope, resource, settings),
    )


def plan_operand_uninstall(reader: Reader, resource: ObjectLike) -> OperandPlan:
    """A plan for `apply_operand` that deletes what the operand made, and then its record.

    It has no steps if nothing is installed.
    """
    function = operand_library().occonfig_operand_plan_uninstall
    return blocking(
        Reader._unwrap(reader), lambda scope: decoded(OperandPlan, function, scope, resource)
    )


def describe(progress: Pointer) -> OperandProgress:
    data = {"event": EVENTS[progress.event], "step": progress.step}
    if resource := progress.resource:
        data["resource"] = {
            "apiVersion": string(resource.api_version),
            "kind": string(resource.kind),
            "namespace": string(resource.namespace_),
            "name": string(resource.name),
        }
    return OperandProgress._view({**data, "reason": string(progress.reason)}, None)


def apply_operand(
    reader: Reader,
    plan: OperandPlan,
    *,
    timeout: float | None = None,
    no_wait: bool = False,
    progress: Callable[[OperandProgress], object] | None = None,
) -> None:
    """Carries out a plan. After any failure, a new plan resumes from what was done.

    `timeout` is that of each wait: for CRDs, Deployments, webhooks or finalizers. `no_wait` leaves
    out all but the first.
    """

    def report(event: Pointer, _: Pointer) -> None:
        if progress is not None and event.event in EVENTS:
            progress(describe(event))

    task, ctype = Task.on(Reader._unwrap(reader)), "occonfig_operand_progress_fn"
    settings = options(
        "operand_apply",
        timeout_ms=milliseconds(timeout),
        no_wait=no_wait,
        progress=None if progress is None else task.callback(ctype, report, None),
    )
    function, steps = operand_library().occonfig_operand_apply, original(plan)
    task.run(lambda: call(function, task.scope, steps, settings))


def operand_status(reader: Reader, resource: ObjectLike) -> OperandStatus:
    """The record of what is installed. Raises NotFoundError if there is none."""
    function = operand_library().occonfig_operand_status_read
    return blocking(
        Reader._unwrap(reader), lambda scope: decoded(OperandStatus, function, scope, resource)
    )
