"""The references: the man page, docs/cli.md, docs/api.md and docs/from-go.md."""

import json
import re
import subprocess
from pathlib import Path

import exports
import generate
import manual
import markdown_text
import pytest

ROOT = Path(__file__).resolve().parents[2]
CLUSTER = ROOT / "examples/cluster"
API = (ROOT / "docs/api.md").read_text()
GRAPH = {"nodes": [{"version": "4.18.1"}, {"version": "4.18.2"}], "edges": [[0, 1]]}
CSV = {
    "apiVersion": "operators.coreos.com/v1alpha1",
    "kind": "ClusterServiceVersion",
    "metadata": {"name": "shop"},
}


def test_the_manual_follows_the_tables(build_dir):
    files = manual.outputs(ROOT, build_dir / "cli/occonfig")
    assert generate.update(ROOT, files, check=True) == [], "run tools/manual.py"


def test_the_man_page_is_sound():
    command = ["mandoc", "-Tlint", "-Wwarning", ROOT / "cli/manual/occonfig.1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    "words, stdin",
    [
        (["vips", "-f", CLUSTER], None),
        (["status", "-f", CLUSTER], None),
        (["tls", "-f", CLUSTER], None),
        (["feature-gates", "-f", CLUSTER], None),
        (["proxy", "-f", CLUSTER], None),
        (["diff", CLUSTER, CLUSTER / "proxy.yaml"], None),
        (["upgrade", "--to-latest", "--dry-run", "-f", CLUSTER], None),
        (["updates", "--graph", "-", "--from", "4.18.1"], GRAPH),
        (["owned-apis", "-"], CSV),
        (["api-resources"], None),
        (["explain", "proxy.spec"], None),
        (["validate", CLUSTER / "proxy.yaml"], None),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_the_manual_has_every_key_that_is_printed(occonfig, build_dir, words, stdin):
    prose = manual.read_prose(ROOT, manual.read_commands(build_dir / "cli/occonfig"))
    printed = occonfig(*words, "-o", "json", stdin=json.dumps(stdin), status=None).json_stream()[0]
    assert printed and printed.keys() <= set(re.findall(r'"(\w+)"', prose.json[words[0]]))


def test_the_api_reference_has_every_function():
    libraries = exports.exported(ROOT).values()
    names = {name for levels in libraries for names in levels.values() for name in names}
    headings = set(re.findall(r"\w+", " ".join(re.findall(r"^### (.*)", API, re.M))))
    assert [name for name in names - headings if not name.startswith("occonfig_typed_")] == []


def test_links_within_the_api_reference():
    anchors = [markdown_text.anchor(heading) for heading in re.findall(r"^#+ (.*)", API, re.M)]
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\((#[^)]*)\)", API)) <= set(anchors)


def test_the_table_for_go_users_names_what_exists():
    headers = "".join(path.read_text() for path in ROOT.glob("include/**/*.h"))
    named = re.findall(r"\b(?:occonfig|OCCONFIG)_\w+", (ROOT / "docs/from-go.md").read_text())
    assert named and set(named) - set(re.findall(r"\w+", headers)) == set()
