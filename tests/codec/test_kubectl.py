"""kubectl is the judge of what YAML means, both what we read and what we write."""

import json
import random
import subprocess

import pytest
from cluster import program

HEAD = "apiVersion: example.com/v1\nkind: Probe\nmetadata: {name: probe}\n"
NUMERIC = [*"0179", *"0179", *"+-._:eE", "0x", "0b", "0o", "0X", "f", "00", "inf", "9" * 18]
TEXTUAL = [
    *" \n\t\r\"'\\:#-?*&!|>%@`{}[],=~\0\x1b\x7f\x85\xa0\u2028\ufeffé😀",
    *["a", "yes", "N", "null", "---", "...", "<<", ": ", " #", "\n\n", "2024-01-02"],
]


def run_kubectl(text):
    command = [program("kubectl"), "label", "--local", "-f", "-", "-o", "json", "a=b"]
    command.append("--server=https://127.0.0.1:1")  # --local never dials it
    return subprocess.run(command, input=text.encode(), capture_output=True)


def kubectl_reads(text):
    done = run_kubectl(text)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["spec"]


def words(pieces, count):
    rng = random.Random(1)
    return sorted({"".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(count)})


def test_scalars_and_keys_are_read_as_kubectl_reads_them(occonfig):
    scalars = [
        word
        for word in words(NUMERIC, 6000)
        if not word.endswith(":") and word != "-" and word.lstrip("+-") != ".inf"
    ]
    keys = [word for word in scalars if len(word) < 18]
    text = HEAD + "spec:\n"
    text += "".join(f"- {word}\n" for word in scalars) + "".join(f"- {key}: 1\n" for key in keys)

    ours = occonfig("convert", "-o", "json", "-", stdin=text).json()["spec"]
    compared = zip(scalars + keys, ours, kubectl_reads(text), strict=True)
    assert [case for case in compared if case[1] != case[2]] == []


def test_merge_keys_are_read_as_kubectl_reads_them(occonfig):
    text = HEAD + (
        "spec:\n- &a {p: 1, q: 1}\n- &b {q: 2, r: 2, <<: {s: 4}}\n"
        "- {p: 0, <<: *a, q: 3}\n- {<<: [*a, *b]}\n- {<<: *a, <<: *b}\n- {'<<': *a}\n"
    )
    assert occonfig("convert", "-o", "json", "-", stdin=text).json()["spec"] == kubectl_reads(text)


@pytest.mark.parametrize("output", ["json", "yaml"])
def test_kubectl_reads_back_what_we_write(occonfig, output):
    texts = words(NUMERIC, 1500) + words(TEXTUAL, 4000)
    spec = [texts, {text: text for text in texts}, [0, 2**63 - 1, 0.1, 1e30, 1e-9, None, {}, []]]
    document = {"apiVersion": "v1", "kind": "Probe", "metadata": {"name": "p"}, "spec": spec}

    written = occonfig("convert", "-o", output, "-", stdin=json.dumps(document)).stdout
    assert kubectl_reads(written) == spec


@pytest.mark.parametrize(
    "spec",
    [
        "|\n  no final line break",
        ">\n  nor\n  here",
        "|+\n  kept\n\n  ",
        "{noProxy:, a: b}",
        '[a:, "b:,", {"c":, d: e:}, é:]',
        "\n  block: a:, b:]\n  text: |\n    c:}\n",
    ],
)
def test_the_corners_of_the_syntax_are_read_as_kubectl_reads_them(occonfig, spec):
    text = f"{HEAD}spec: {spec}"
    assert occonfig("convert", "-o", "json", "-", stdin=text).json()["spec"] == kubectl_reads(text)


PROXY = "apiVersion: config.openshift.io/v1\nkind: Proxy\nmetadata: {name: cluster}\n"


@pytest.mark.parametrize(
    "text, line",
    [
        (PROXY + '# é\nspec: {noProxy: "a\\/b"}\n', 5),
        (PROXY + "spec: {httpProxy: http://h/?a}\n", 4),
        ("%YAML 1.1\n---\n" + PROXY + "spec: {}\n", 1),
        ("---\n--- !!map\n" + PROXY + "spec: {}\n", 2),
        ("--- # fine\n" + PROXY + 'spec:\n  noProxy: "a\\\\/b"\n  httpProxy: http://h/?a\n', None),
        (PROXY + "spec: {noProxy: 'a\\/b', httpProxy: 'http://h/?a'}\n", None),
    ],
)
def test_validate_warns_of_just_what_kubectl_cannot_read(occonfig, text, line):
    warnings = occonfig("validate", "-ojson", "-", stdin=text).json()["warnings"]
    lines = [warning["line"] for warning in warnings if warning["reason"] == "Unportable"]
    assert lines == ([line] if line else [])
    assert (run_kubectl(text).returncode != 0) == bool(line)
