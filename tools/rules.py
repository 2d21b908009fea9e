"""Reads the project's cross-field rules from schema/rules, whose format docs/rules.md describes."""

import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

TEXT_KEYS = ("rule", "message", "messageExpression")
PLACEHOLDER = re.compile(r"<([a-z][a-z-]*)>")
HASH = re.compile(r"[0-9a-f]{12}")


class RuleError(ValueError):
    """A rules file is malformed."""


@dataclass(frozen=True)
class Rule:
    """One use of a shape, standing for one upstream rule."""

    shape: str
    upstream: str
    arguments: dict[str, str]
    entry: dict[str, object]  # an item of x-kubernetes-validations


def rule_hash(text: str) -> str:
    """The name by which schemas and shapes refer to an upstream rule."""
    return hashlib.sha256(_one_line(text).encode()).hexdigest()[:12]


def expand(text: str, names: Mapping[str, str]) -> str:
    """Replaces each <name>, also within what it is replaced by."""

    def replace(match: re.Match[str]) -> str:
        if match[1] not in names:
            raise RuleError(f"{match[0]} is unknown, or is defined by itself")
        return expand(names[match[1]], {k: v for k, v in names.items() if k != match[1]})

    return PLACEHOLDER.sub(replace, text)


def read(root: Path) -> list[Rule]:
    """Every rule of the repository at `root`."""
    directory = root / "schema" / "rules"
    fragments_path = directory / "fragments.toml"
    fragments = _read_toml(fragments_path)
    rules: dict[str, Rule] = {}
    for path in sorted(set(directory.glob("*.toml")) - {fragments_path}):
        for name, shape in _read_toml(path).items():
            try:
                for rule in _uses(name, shape, fragments):
                    if (first := rules.setdefault(rule.upstream, rule)) is not rule:
                        raise RuleError(f"{first.shape} stands for {rule.upstream} already")
            except RuleError as error:
                raise RuleError(f"{path}: {name}: {error}") from None
    return list(rules.values())


def load(root: Path) -> dict[str, dict[str, object]]:
    """Each x-kubernetes-validations entry, by the hash of the upstream rule it stands for."""
    return {rule.upstream: rule.entry for rule in read(root)}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise RuleError(f"{path}: {error}") from None


def _uses(name: str, shape: dict[str, Any], fragments: dict[str, str]) -> Iterator[Rule]:
    if unknown := set(shape) - {*TEXT_KEYS, "parameters", "upstream"}:
        raise RuleError(f"unknown key {min(unknown)}")
    if missing := {"rule", "message", "upstream"} - set(shape):
        raise RuleError(f"{min(missing)} is missing")
    parameters = shape.get("parameters", [])
    uses = shape["upstream"]
    if isinstance(uses, list):
        uses = {upstream: [] for upstream in uses}
    for upstream, values in uses.items():
        if not HASH.fullmatch(upstream):
            raise RuleError(f"{upstream} is not a hash of 12 hex digits")
        if len(values) != len(parameters):
            raise RuleError(f"{upstream} needs {len(parameters)} arguments, not {len(values)}")
        arguments = dict(zip(parameters, values))
        entry: dict[str, object] = {
            key: _one_line(expand(shape[key], fragments | arguments))
            for key in TEXT_KEYS
            if key in shape
        }
        yield Rule(name, upstream, arguments, entry)
