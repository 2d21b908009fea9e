"""`occonfig validate` on 2,000 manifests at full depth, beside kubeconform at its only depth."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import harness
import inputs
import yaml
from harness import Command, Row, Target, in_turns, output, process_time

SAMPLE = Path(__file__).resolve().parent.parent / "examples/cluster"
KINDS = ["apiserver", "clusterversion", "featuregate", "infrastructure", "network", "proxy"]
COUNT = 2000


def write_manifests(directory: Path, occonfig: Path) -> None:
    """The sample cluster's settings, and an operator, in turn, in the block style of `oc get`."""
    texts = [output([occonfig, "convert", "-oyaml", SAMPLE / f"{kind}.yaml"]) for kind in KINDS]
    texts.append(yaml.safe_dump(inputs.Maker().operator("dns")))
    directory.mkdir()
    for index in range(COUNT):
        (directory / f"{index}.yaml").write_text(texts[index % len(texts)])


def write_schemas(directory: Path, occonfig: Path) -> str:
    """Returns where kubeconform is to look, which keeps it from downloading any."""
    directory.mkdir()
    for crd in yaml.load_all(output([occonfig, "crds"]), yaml.CSafeLoader):
        (version,) = crd["spec"]["versions"]
        name = f"{crd['spec']['names']['singular']}_{version['name']}.json"
        (directory / name).write_text(json.dumps(with_nulls(version["schema"]["openAPIV3Schema"])))
    return f"{directory}/{{{{.ResourceKind}}}}_{{{{.ResourceAPIVersion}}}}.json"


def with_nulls(schema: object) -> object:
    """OpenAPI's `nullable` as JSON Schema has it."""
    if not isinstance(schema, dict):
        return schema
    made = {key: with_nulls(value) for key, value in schema.items()}
    return {**made, "type": [made["type"], "null"]} if made.get("nullable") is True else made


def rows(build: Path, scratch: Path, rounds: int) -> Iterator[Row]:
    occonfig, directory = build / "cli/occonfig", scratch / "manifests"
    write_manifests(directory, occonfig)
    schemas = write_schemas(scratch / "schemas", occonfig)
    ours: Command = [occonfig, "validate", "--fail-on", "operator", directory]
    peer: Command = [
        build / "bench/kubeconform",
        "-summary",
        "-schema-location",
        schemas,
        directory,
    ]
    measures = {
        "ours": process_time(ours, f"{COUNT} valid, 0 invalid", 3),
        "peer": process_time(peer, f"Valid: {COUNT}, Invalid: 0", 1),
    }
    times, theirs = in_turns(measures, rounds).values()
    work, subject = "`validate` at full depth", f"{COUNT:,} manifests"
    yield Row(work, subject, "kubeconform", times, theirs, harness.duration, Target(12))
