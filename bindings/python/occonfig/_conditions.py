"""The status.conditions of an object of any kind. `now` is the present by default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, overload

from ._compat import TypeAlias
from ._errors import AbsentError
from ._native import (
    Moment,
    Pointer,
    choice,
    lib,
    milliseconds,
    options,
    result,
    text_result,
    unix_time,
)
from ._objects import Object, ObjectLike, object_result
from ._reader import Reader
from ._struct import Struct, decoded

T = TypeVar("T", bound=Object)
ConditionStatus: TypeAlias = Literal["True", "False", "Unknown"]


class Condition(Struct):
    type: str
    status: str
    reason: str | None
    message: str | None
    last_transition_time: str | None


def get_condition(obj: ObjectLike, type: str) -> Condition | None:
    try:
        return decoded(Condition, lib.occonfig_condition_get, obj, type)
    except AbsentError:
        return None


def condition_is(obj: ObjectLike, type: str, status: ConditionStatus = "True") -> bool:
    """One that is absent has no status, so "is not True" and "is False" are different questions."""
    return bool(result(lib.occonfig_condition_is, obj, type, status))


@overload
def set_condition(
    obj: T,
    type: str,
    status: ConditionStatus,
    reason: str | None = None,
    message: str | None = None,
    *,
    now: Moment | None = None,
) -> T: ...
@overload
def set_condition(
    obj: Mapping[str, Any],
    type: str,
    status: ConditionStatus,
    reason: str | None = None,
    message: str | None = None,
    *,
    now: Moment | None = None,
) -> Object: ...
def set_condition(
    obj: ObjectLike,
    type: str,
    status: ConditionStatus,
    reason: str | None = None,
    message: str | None = None,
    *,
    now: Moment | None = None,
) -> Any:
    """A copy with that condition, whose time becomes `now` only if its status changes."""
    arguments = type, status, reason, message, unix_time(now)
    return object_result(lib.occonfig_condition_set, obj, *arguments)


@overload
def remove_condition(obj: T, type: str) -> T: ...
@overload
def remove_condition(obj: Mapping[str, Any], type: str) -> Object: ...
def remove_condition(obj: ObjectLike, type: str) -> Any:
    return object_result(lib.occonfig_condition_remove, obj, type)


def roll_up_conditions(
    obj: ObjectLike, type: str, *, inertia: float | None = None, now: Moment | None = None
) -> Condition:
    """One condition for all whose type ends in `type`.

    A bad status counts after `inertia` seconds: by default 120 for Degraded, and 0 for the rest.
    """
    settings = options("roll_up", inertia_ms=-1 if inertia == 0 else milliseconds(inertia))
    return decoded(Condition, lib.occonfig_condition_roll_up, obj, type, unix_time(now), settings)


def diff_conditions(before: ObjectLike | None, after: ObjectLike | None) -> str:
    """How the conditions changed, for a log: a line for each."""
    return text_result(lib.occonfig_condition_diff, before, after)


@dataclass(frozen=True)
class ReportOptions:
    """With these, even if empty, only a sync that is done makes Upgradeable True again."""

    reason: str | None = None  # for the condition that gets the message
    inertia: float = 0  # the seconds for which syncs must have failed before it is Degraded
    field_manager: str | None = None
    remove: Sequence[str] = ()  # the types of conditions that are no longer wanted


def c_report_options(given: ReportOptions) -> Pointer:
    return options(
        "report",
        reason=given.reason,
        inertia_ms=milliseconds(given.inertia or None),
        field_manager=given.field_manager,
        remove=given.remove,
    )


@overload
def report_operator(
    reader: Reader,
    wanted: T,
    sync: Literal["started", "done", "failed"],
    message: str | None = None,
    *,
    now: Moment | None = None,
    options: ReportOptions | None = None,
) -> T: ...
@overload
def report_operator(
    reader: Reader,
    wanted: Mapping[str, Any],
    sync: Literal["started", "done", "failed"],
    message: str | None = None,
    *,
    now: Moment | None = None,
    options: ReportOptions | None = None,
) -> Object: ...
def report_operator(
    reader: Reader,
    wanted: ObjectLike,
    sync: Literal["started", "done", "failed"],
    message: str | None = None,
    *,
    now: Moment | None = None,
    options: ReportOptions | None = None,
) -> Any:
    """Writes the status of a ClusterOperator, which is created if there is none.

    `wanted` is the ClusterOperator as its manifest has it: a name, and any of status.versions,
    status.relatedObjects and status.conditions.
    """
    arguments = wanted, choice(sync, ("started", "done", "failed")), message, unix_time(now)
    if options is None:
        return Reader._request(reader, lib.occonfig_operator_report, *arguments)
    function = lib.occonfig_operator_report_with
    return Reader._request(reader, function, *arguments, c_report_options(options))
