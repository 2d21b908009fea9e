"""Times, durations, quantities and versions, which objects keep as text.

None raises AbsentError, so an absent field can be passed as it is.
"""

from __future__ import annotations

from datetime import datetime, timedelta, timezone

from ._native import lib, result

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def parse_time(text: str | None) -> datetime:
    """An RFC 3339 time, in UTC and to the second."""
    return EPOCH + timedelta(seconds=result(lib.occonfig_time_parse, text))


def parse_duration(text: str | None) -> timedelta:
    """A duration as Go writes it, such as "1h30m"."""
    return timedelta(microseconds=result(lib.occonfig_duration_parse, text) // 1000)


def parse_quantity(text: str | int | None, scale: int = 0) -> int:
    """A quantity such as "2Gi" in units of ten to the `scale`, rounded away from zero."""
    return int(result(lib.occonfig_quantity_parse, str(text) if type(text) is int else text, scale))


def compare_versions(a: str, b: str) -> int:
    """-1, 0 or 1 as `a` comes before, with or after `b` by Semantic Versioning."""
    return int(result(lib.occonfig_semver_compare, a, b))
