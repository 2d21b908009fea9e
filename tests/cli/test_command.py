"""The frame of the command, and the commands that need only files."""

import re

import pytest


def test_every_command_has_help_that_fits_a_terminal(occonfig):
    commands = re.findall(r"^  ([a-z-]+)  ", occonfig("--help").stdout, re.M)
    assert {"convert", "explain", "get", "validate"} <= set(commands)
    for command in commands:
        text = occonfig(command, "--help").stdout
        assert f"occonfig {command} " in text and "Examples:" in text
        assert [line for line in text.splitlines() if len(line) > 100] == []
        assert occonfig("help", command).stdout == text


def test_version(occonfig):
    assert re.fullmatch(r"occonfig \d+\.\d+\.\d+\n", occonfig("--version").stdout)


@pytest.mark.parametrize(
    "words",
    [
        ["convert", "-ojson", "-"],
        ["convert", "-o=json", "-"],
        ["convert", "-", "--output", "json"],
        ["convert", "--output=yaml", "--output=json", "--", "-"],
        ["-o", "json", "convert", "-"],
    ],
)
def test_flags_are_taken_as_kubectl_takes_them(occonfig, words):
    assert occonfig(*words, stdin="a: 1").json() == {"a": 1}


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "Usage:"),
        (["frobnicate"], 'unknown command "frobnicate"'),
        (["convert"], "convert needs FILE..."),
        (["convert", "-", "--token=secret"], "unknown flag --token\n"),
        (["convert", "-", "-o"], "-o needs a value"),
        (["convert", "-", "-o", "xml"], '--output takes json|yaml, not "xml"'),
        (["explain", "a", "b"], 'unexpected argument "b"'),
        (["status", "."], 'unexpected argument "."; to read it, put -f before it'),
        (["status", "no-such-file"], 'unexpected argument "no-such-file"\n'),
        (["rbac", "--dry-run=client"], "unknown flag --dry-run\nOnly upgrade takes it"),
        (["validate", "-f", "."], "unknown flag -f; give the file without it"),
    ],
)
def test_usage_errors_exit_2(occonfig, words, message):
    result = occonfig(*words, status=2)
    assert message in result.stderr and not result.stdout


def test_convert_goes_on_past_a_bad_file(occonfig, tmp_path):
    (tmp_path / "bad.yaml").write_text("a:\n\tb: 1\n")
    (tmp_path / "good.yaml").write_text("a: 1\n---\n---\nkind: List\nitems: []\n")
    result = occonfig("convert", tmp_path / "bad.yaml", tmp_path / "good.yaml", status=2)
    assert result.stdout == "a: 1\n---\nkind: List\nitems: []\n"
    assert "bad.yaml:2:1: " in result.stderr


def test_endless_input_meets_the_size_limit(occonfig):
    assert "size limit" in occonfig("convert", "/dev/zero", status=2).stderr


def test_api_resources(occonfig):
    kinds = occonfig("api-resources", "-o", "json").json_stream()
    operators = next(kind for kind in kinds if kind["kind"] == "ClusterOperator")
    assert operators["shortNames"] == ["co"] and not operators["namespaced"]

    table = occonfig("api-resources").stdout.splitlines()
    assert len(table) == len(kinds) + 1
    assert re.search(
        r"^clusteroperators +co +config.openshift.io/v1 +false", "\n".join(table), re.M
    )
    names = occonfig("api-resources", "-o", "name").stdout.split()
    assert sorted(names) == sorted({f"{kind['name']}.config.openshift.io" for kind in kinds})


def test_explain_shows_type_bounds_and_releases(occonfig):
    path = "spec.platformSpec.openstack.ingressIPs"
    text = occonfig("explain", f"infrastructures.config.openshift.io.{path}").stdout
    assert f"{path} <[]string>" in text and "at most 2" in text and "4.16" in text
    assert re.search(
        r"^    lastTransitionTime ", occonfig("explain", "co.status", "--recursive").stdout, re.M
    )


def test_explain_picks_the_version_that_a_release_serves(occonfig):
    assert "/v1alpha1\n" in occonfig("explain", "imagepolicy", "--release", "4.16").stdout


@pytest.mark.parametrize("name", ["pods", "proxy.spec.nothing"])
def test_explain_of_what_does_not_exist_is_a_no(occonfig, name):
    assert name.split(".")[-1] in occonfig("explain", name, status=1).stderr
