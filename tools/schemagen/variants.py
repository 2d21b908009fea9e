"""Where a fact holds: a set of (release, feature set, profile), and its text form.

4.19-                          4.19 and every later release
4.16-4.18/Preview 4.19-        before 4.19, only in the three preview feature sets
5.0/Default,OKD/Hypershift     one release, two feature sets, one profile
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from . import SchemaError

PREVIEW = ("TechPreviewNoUpgrade", "DevPreviewNoUpgrade", "CustomNoUpgrade")
FEATURE_SETS = ("Default", *PREVIEW, "OKD")
PROFILES = ("SelfManagedHA", "Hypershift")


class Variant(NamedTuple):
    release: str
    feature_set: str
    profile: str


Variants = frozenset[Variant]


def release_order(release: str) -> list[int]:
    return [int(part) for part in release.split(".")]


def releases_of(variants: Iterable[Variant]) -> list[str]:
    return sorted({variant.release for variant in variants}, key=release_order)


def preferred(variants: Variants) -> Variant:
    """The newest release's most ordinary variant."""
    newest = releases_of(variants)[-1]
    return min(
        (variant for variant in variants if variant.release == newest),
        key=lambda v: (FEATURE_SETS.index(v.feature_set), PROFILES.index(v.profile)),
    )


@dataclass
class Releases:
    """Every variant that there is."""

    feature_sets: dict[str, list[str]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return sorted(self.feature_sets, key=release_order)

    def variants(self, releases: Iterable[str] | None = None) -> Variants:
        return frozenset(
            Variant(release, feature_set, profile)
            for release in (self.names if releases is None else releases)
            for feature_set, profile in product(self.feature_sets[release], PROFILES)
        )

    def parse(self, text: str) -> Variants:
        return frozenset().union(*(self._parse_clause(clause) for clause in text.split()))

    def _parse_clause(self, clause: str) -> Variants:
        span, *filters = clause.split("/")
        names = self.names
        first, dash, last = span.partition("-")
        last = last or (names[-1] if dash else first)
        if first not in names or last not in names:
            raise SchemaError(f"unknown release in {clause!r}")
        found = self.variants(names[names.index(first) : names.index(last) + 1])
        for words in filters:
            allowed = set(words.split(","))
            if not allowed <= {"Preview", *FEATURE_SETS, *PROFILES}:
                raise SchemaError(f"unknown feature set or profile in {clause!r}")
            allowed |= set(PREVIEW if "Preview" in allowed else ())
            found = frozenset(v for v in found if allowed & {v.feature_set, v.profile})
        return found

    def format(self, variants: Variants) -> str:
        clauses = []
        for filters, run in groupby(self.names, lambda release: self._filters(variants, release)):
            first, *rest = run
            last = rest[-1] if rest else first
            span = f"{first}-" if last == self.names[-1] else f"{first}-{last}" if rest else first
            clauses += [span + suffix for suffix in filters]
        return " ".join(clauses)

    def _filters(self, variants: Variants, release: str) -> list[str]:
        """The suffixes that pick out `variants` in one release."""
        known = self.feature_sets[release]
        by_profile = {}
        for profile in PROFILES:
            held = [name for name in known if Variant(release, name, profile) in variants]
            words = ",".join(held).replace(",".join(PREVIEW), "Preview")
            if held:
                by_profile[profile] = "" if held == known else f"/{words}"
        if len(by_profile) == len(PROFILES) and len(set(by_profile.values())) == 1:
            return [by_profile[PROFILES[0]]]
        return [f"{suffix}/{profile}" for profile, suffix in by_profile.items()]
