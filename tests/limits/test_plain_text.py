"""Text from a file, a cluster or an argument stays text. URLs, tokens and plugins are tested with
the reader, and --out-dir's names with the renderer."""

import json
import os
import re
import resource
import subprocess

import pytest
import yaml
from limits_support import CLUSTER, IDS, ROOT, config, every_command

CODES = "\x1b]0;title\x07\x9b2J\r\x08\x7f\u202e\u2066\u2028\u061c"


def assert_harmless(run):
    """Bytes that are not UTF-8 fail to decode, or become U+FFFD."""
    text = run.stdout + run.stderr
    assert run.returncode in (0, 1, 2) and not re.search(
        "[\0-\t\v-\x1f\x7f-\x9f\u202e\u2066\u2028\u061c\ufffd]", text
    )
    return "title" in text


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def spoilt(value, target, key=None):
    """The value with the codes in each string under the target key; with none, in new keys."""
    if isinstance(value, dict):
        members = {name: spoilt(member, target, name) for name, member in value.items()}
        return members if target else members | {CODES: CODES}
    if isinstance(value, list):
        return [spoilt(item, target, key) for item in value]
    return value + CODES if isinstance(value, str) and key == target else value


@every_command
def test_no_string_of_a_file_reaches_the_terminal(occonfig, command, mock, tmp_path):
    path, shown, plain = tmp_path / "input.json", 0, list(yaml.safe_load_all(command.text(mock)))
    for target in [None, *sorted(keys_in(plain))]:
        texts = [json.dumps(one, ensure_ascii=False) for one in spoilt(plain, target)]
        if any("title" in text for text in texts):
            path.write_text("\n".join(texts))
            shown += assert_harmless(occonfig(*command.arguments(path, mock), status=None))
    assert shown or "can-i" in command.line  # which prints nothing of its files


@pytest.mark.parametrize("line", ["status", "status -o wide", "get co", "get co -o name"])
def test_a_name_or_a_reason_adds_no_line(occonfig, line):
    def lines(text):
        condition = {"type": "Degraded", "status": "True", "reason": text, "message": "m"}
        operator = config("ClusterOperator", text, status={"conditions": [condition]})
        run = occonfig(*line.split(), "-f", "-", stdin=json.dumps(operator), status=None)
        assert "title" in run.stdout
        return run.stdout.count("\n")

    assert lines("title\nHealth:     healthy\n") == lines("title")


@every_command
def test_nor_does_the_name_of_a_file(occonfig, command, mock, tmp_path):
    path = tmp_path / f"{CODES}\udc9b.yaml"
    path.write_text(command.text(mock))
    assert_harmless(occonfig(*command.arguments(path, mock), status=command.status))
    path.write_text("{")
    assert assert_harmless(occonfig(*command.arguments(path, mock), status=2))


LIVE = [
    "get co",
    "get co a -o name",
    "get co a -o yaml",
    "get co a -o json",
    "vips",
    "status",
    "upgrade --to-latest --dry-run",
    "can-i get proxies",
    "render --diff",
    f"validate --from-cluster {ROOT / CLUSTER}",
    f"operand status {ROOT}/examples/operator/shop.yaml",
]


@pytest.mark.parametrize("line", LIVE)
def test_nor_does_the_word_of_a_server(occonfig, mock, line):
    refusal = {"kind": "Status", "message": CODES, "reason": CODES, "details": {"name": CODES}}
    condition = {"type": "Available", "status": CODES, "message": CODES}
    operator = config("ClusterOperator", CODES, status={"conditions": [condition]})
    answers = [(403, refusal), (422, refusal), (500, CODES.encode() + b"\x9b"), (200, operator)]
    answers.append((200, config("ClusterOperatorList", items=[operator])))
    answers.append((201, {"status": {"allowed": False, "reason": CODES}}))
    shown = 0
    for code, body in answers:
        mock.handler = lambda request, answer=(code, body): request.reply(*answer)
        shown += assert_harmless(occonfig(*line.split(), "--kubeconfig", mock.path, status=None))
    assert shown


@pytest.mark.parametrize("flag", ["--as", "--as-group"])
def test_an_argument_cannot_add_a_header(occonfig, mock, flag):
    arguments = ["get", "proxy", "cluster", "--kubeconfig", mock.path, "--as", "ann"]
    run = occonfig(*arguments, flag, "a\r\nX-Added: 1", status=2)
    assert "line break" in run.stderr and not mock.requests


@every_command
def test_a_full_disk_is_an_error(build_dir, command, mock, tmp_path):
    (tmp_path / "input.yaml").write_text(command.text(mock))
    line = [build_dir / "cli/occonfig", *command.arguments(tmp_path / "input.yaml", mock)]
    with open("/dev/full", "w") as full:
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and b"standard output: No space left" in done.stderr


def into_closed_pipe(build_dir, *arguments):
    unread, output = os.pipe()
    os.close(unread)
    line = [build_dir / "cli/occonfig", *arguments]
    done = subprocess.run(line, stdout=output, stderr=subprocess.PIPE, timeout=60)
    os.close(output)
    return done.returncode, done.stderr.decode()


@every_command
def test_a_closed_pipe_gets_no_message(occonfig, build_dir, command, mock, tmp_path):
    (tmp_path / "input.yaml").write_text(command.text(mock))
    arguments = command.arguments(tmp_path / "input.yaml", mock)
    usual = occonfig(*arguments, status=command.status).stderr
    assert into_closed_pipe(build_dir, *arguments) == (2, usual)


def test_a_watch_ends_when_its_reader_leaves(build_dir):
    assert into_closed_pipe(build_dir, "get", "co", "--watch", "-f", ROOT / CLUSTER) == (2, "")


def test_a_closed_pipe_cuts_no_file_short(occonfig, build_dir, tmp_path):
    render = ["render", ROOT / "tests/fixtures/render/baremetal.yaml", *IDS.split(), "--out-dir"]
    occonfig(*render, tmp_path / "usual")
    assert into_closed_pipe(build_dir, *render, tmp_path / "piped")[0] == 2
    usual, piped = (
        {path.name: path.read_text() for path in (tmp_path / name).iterdir()}
        for name in ["usual", "piped"]
    )
    assert usual and piped == usual


def test_a_disk_that_fills_leaves_no_half_written_file(build_dir, tmp_path):
    (tmp_path / "infrastructure.yaml").write_text("old")
    sample = ROOT / "tests/fixtures/render/baremetal.yaml"
    done = subprocess.run(
        [build_dir / "cli/occonfig", "render", sample, *IDS.split(), "--out-dir", tmp_path],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 2 and b"cannot write" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "infrastructure.yaml": "old"
    }
