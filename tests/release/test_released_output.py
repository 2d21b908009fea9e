"""Today's command beside a release's: the same flags, exit status and JSON, but for additions."""

import json
import re
import shlex
import subprocess

import pytest

CLUSTER = "-f examples/cluster"
INPUTS = "tests/fixtures/inputs"
RENDER = "--infra-id x-12345 --cluster-id 00000000-0000-4000-8000-000000000000"
COMMANDS = [
    f"get infrastructure cluster {CLUSTER}",
    f"get co {CLUSTER}",
    f"status {CLUSTER}",
    f"vips {CLUSTER}",
    f"updates --graph {INPUTS}/graph.json --from 4.19.9 --to 4.20.3 --allow-not-recommended",
    f"updates --graph {INPUTS}/graph.json --from 4.19.9",
    f"upgrade --to-latest --dry-run {CLUSTER}",
    "convert examples/cluster/clusteroperators.yaml",
    "api-resources",
    "explain infrastructure.status.platformStatus.openstack",
    "validate examples/cluster",
    "validate tests/fixtures/go/invalid.yaml",
    "crds --release 4.18",
    f"can-i get proxies --as someone -f {INPUTS}/roles.yaml",
    "rbac --service-account ns/app --need get,watch:infrastructures/cluster",
    f"render tests/fixtures/render/openstack.yaml {RENDER}",
    f"render tests/fixtures/render/openstack.yaml --diff {CLUSTER}",
    f"owned-apis {INPUTS}/csv.yaml",
]


def json_stream(text):
    values = []
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:]
    return values


def losses(old, new, path=""):
    """The places where `new` is not `old` with more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from losses(*items, f"{path}[{index}]")
    elif type(old) is not type(new) or old != new:
        yield f"{path} was {old!r} and is {new!r}"


def answer(program, arguments, cwd):
    done = subprocess.run([program, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    assert done.stdout
    return {"status": done.returncode, "output": json_stream(done.stdout)}


@pytest.mark.parametrize("command", COMMANDS)
def test_json_output(command, release, build_dir):
    arguments = [*shlex.split(command), "-o", "json"]
    old = answer(release.command, arguments, release.source)
    new = answer(build_dir / "cli/occonfig", arguments, release.source)
    assert list(losses(old, new)) == []


def test_flags(release, occonfig):
    def flags(manual):
        return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", manual))

    _, *sections = re.split(
        r"^## (?=[a-z])", (release.source / "docs/cli.md").read_text(), flags=re.M
    )
    assert sections
    for section in sections:
        name = section.split()[0]
        released = flags(" ".join(re.findall(r"^\| `(-[^`]*)`", section, re.M)))
        assert released - flags(occonfig(name, "--help").stdout) == set(), name
