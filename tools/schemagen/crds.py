"""Takes the facts, and none of the prose, from one release's CRDs."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import yaml
from rules import rule_hash

from . import GROUP, SchemaError
from .facts import ITEMS, SCHEMA_KEYWORDS, VALUES, KindId, Node, Schema, join_path
from .variants import FEATURE_SETS, PREVIEW, Variant, Variants

Json = dict[str, Any]

PROFILE_ANNOTATIONS = {
    "SelfManagedHA": "include.release.openshift.io/self-managed-high-availability",
    "Hypershift": "include.release.openshift.io/ibm-cloud-managed",
}
OUR_KEYWORDS = {theirs: ours for ours, theirs in SCHEMA_KEYWORDS.items()}
PROSE = {"description", "title", "example", "externalDocs"}


def rule_hashes(entries: list[Json], path: str) -> list[str]:
    # A hash covers the rule's text alone, so nothing else may change its meaning.
    for entry in entries:
        if others := set(entry) - {"rule", "message", "messageExpression"}:
            raise SchemaError(f"{path}: a rule has {min(others)}, which schema/rules cannot hold")
    return [rule_hash(entry["rule"]) for entry in entries]


def read_crds(directory: Path) -> list[Json]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    documents = [
        document
        for path in sorted(directory.rglob("*.yaml"))
        for document in yaml.load_all(path.read_text(), loader)
    ]
    crds = [d for d in documents if d and d.get("kind") == "CustomResourceDefinition"]
    return [crd for crd in crds if crd["spec"]["group"] == GROUP]


def named_feature_sets(crd: Json) -> list[str]:
    named = crd["metadata"].get("annotations", {}).get("release.openshift.io/feature-set")
    return str(named).split(",") if named else []


def variants_of(crd: Json, release: str, feature_sets: list[str]) -> Variants:
    annotations = crd["metadata"].get("annotations", {})
    profiles = [name for name, key in PROFILE_ANNOTATIONS.items() if annotations.get(key) == "true"]
    return frozenset(
        Variant(release, feature_set, profile)
        for feature_set in named_feature_sets(crd) or feature_sets
        for profile in profiles or PROFILE_ANNOTATIONS
    )


def record_schema(node: Node, schema: Json, when: Variants, path: str) -> None:
    facts: Json = {}
    children: dict[str, Json] = {}
    for keyword, value in schema.items():
        if keyword == "properties":
            children.update(value)
        elif keyword in ("items", "additionalProperties") and isinstance(value, dict):
            children[ITEMS if keyword == "items" else VALUES] = value
        elif keyword == "x-kubernetes-validations":
            facts["rules"] = rule_hashes(value, path)
        elif keyword not in OUR_KEYWORDS and keyword not in PROSE:
            raise SchemaError(f"{path}: the importer does not know the keyword {keyword}")
        elif keyword != "required" and keyword not in PROSE:
            facts[OUR_KEYWORDS[keyword]] = value
    node.record(facts, when)
    for name, child in children.items():
        record_schema(node.child(name), child, when, join_path(path, name))
    for name in schema.get("required", []):
        if name not in children:
            raise SchemaError(f"{path}: requires {name}, which is none of its fields")
        node.child(name).record({"required": True}, when)


def record_crd(schema: Schema, crd: Json, when: Variants) -> None:
    names = crd["spec"]["names"]
    for version in crd["spec"]["versions"]:
        if not version.get("served", True):
            continue
        root = schema.kinds.setdefault(KindId(version["name"], names["kind"]), Node())
        if root.when & when:
            raise SchemaError(f"two CRDs define {version['name']} {names['kind']} for one variant")
        facts = {
            "plural": names["plural"],
            "singular": names.get("singular", names["kind"].lower()),
            "shortNames": names.get("shortNames"),
            "scope": crd["spec"]["scope"],
            "subresources": version.get("subresources"),
            "columns": [
                {key: value for key, value in column.items() if key not in PROSE}
                for column in version.get("additionalPrinterColumns", [])
            ],
        }
        root.record({keyword: value for keyword, value in facts.items() if value}, when)
        record_schema(root, version["schema"]["openAPIV3Schema"], when, names["kind"])


def record_tables(schema: Schema, tables: Json, when: Variants) -> None:
    rows = {
        "tlsProfiles": tables["tlsProfiles"],
        "capabilitySets": {k: {"capabilities": v} for k, v in tables["capabilitySets"].items()},
    }
    for table, entries in rows.items():
        node = schema.tables.setdefault(table, Node())
        node.record({}, when)
        for name, facts in entries.items():
            node.child(name).record(facts, when)


def import_release(schema: Schema, release: str, directory: Path) -> None:
    """Replaces what `schema` knows of one release with what `directory` holds."""
    crds = read_crds(directory / "crds")
    if not crds:
        raise SchemaError(f"{directory / 'crds'} holds no CRD of {GROUP}")
    named = {"Default", *PREVIEW, *(name for crd in crds for name in named_feature_sets(crd))}
    if unknown := named - set(FEATURE_SETS):
        raise SchemaError(f"add {', '.join(sorted(unknown))} to FEATURE_SETS in variants.py")

    if release in schema.releases.feature_sets:
        for node in (*schema.kinds.values(), *schema.tables.values()):
            node.forget(schema.releases.variants([release]))
    feature_sets = [name for name in FEATURE_SETS if name in named]
    schema.releases.feature_sets[release] = feature_sets
    for crd in crds:
        record_crd(schema, crd, variants_of(crd, release, feature_sets))
    tables = json.loads((directory / "tables.json").read_text())
    record_tables(schema, tables, schema.releases.variants([release]))
    if lost := [kind for kind, root in schema.kinds.items() if not root.when]:
        raise SchemaError(f"no release would have {' '.join(lost[0])}, which the ABI keeps")
