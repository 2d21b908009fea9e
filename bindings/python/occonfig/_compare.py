"""What differs between the config objects of two clusters, archives or folders."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._blocking import blocking
from ._native import lib, options
from ._reader import Reader
from ._struct import Struct, decoded
from ._validation import Schema


class ComparisonDifference(Struct):
    """URLs have lost their credentials, so the two values are equal if only those differ."""

    kind: str
    name: str
    namespace: str | None
    field: str  # "" if only one side has the object
    from_: Any
    to: Any


class Comparison(Struct):
    differences: Sequence[ComparisonDifference]
    not_compared: Sequence[str]  # each kind that a side may hide, and why


def compare(
    from_: Reader, to: Reader, *, status: bool = False, schema: Schema | None = None
) -> Comparison:
    """Matches objects by kind and name. Defaults and a server's own metadata do not count."""
    settings = options("compare", status=status, schema=schema)
    return blocking(
        Reader._unwrap(to),
        lambda scope: decoded(Comparison, lib.occonfig_compare, from_, scope, settings),
    )
