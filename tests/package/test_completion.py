"""What the command offers, and what real shells make of it when Tab is pressed."""

import os
import pty
import re
import select
import subprocess

import pytest


@pytest.mark.parametrize(
    "line, answer",
    [
        ("v", "words vips validate"),
        ("help co", "words convert completion"),
        ("--v", "words --version"),
        ("frobnicate ", "words"),
        ("get clustero", "words clusteroperators"),
        ("get -o json -w prox", "words proxies"),
        ("--context prod get prox", "words proxies"),
        ("get clusterversion ", "words version"),
        ("get co ", "words"),
        ("get co dns ", "words"),
        ("get proxy cluster ", "words"),
        ("get --no", "words --no-headers"),
        ("convert -o ", "words json yaml"),
        ("get --output=y", "words yaml"),
        ("get --watch=", "words true false"),
        ("get --context ", "words"),
        ("get -f ", "files"),
        ("can-i w", "words watch"),
        ("can-i get proxies ", "words cluster"),
        ("validate a b ", "files"),
        ("validate -- -", "files"),
        ("validate --crds ", "directories"),
        ("validate --release 4.1", "words 4.16 4.17 4.18 4.19"),
        ("validate --feature-set Tech", "words TechPreviewNoUpgrade"),
        ("vips ", "words"),
        ("completion ", "words bash zsh"),
        ("explain prox", "prefixes proxy"),
        ("explain proxy.spec.httpP", "prefixes proxy.spec.httpProxy"),
        ("explain co.status.conditions.r", "prefixes co.status.conditions.reason"),
        ("explain proxy.nothing.", "prefixes"),
        ("explain nothing.", "prefixes"),
        pytest.param(f"explain {'a.' * 2000}", "prefixes", id="long"),
    ],
)
def test_candidates(occonfig, line, answer):
    lines = occonfig("__complete", *line.split(" ")).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == answer.split()


def test_an_unknown_shell(occonfig):
    assert "bash|zsh" in occonfig("completion", "fish", status=2).stderr


def read_until(terminal, pattern):
    text = ""
    while not (found := re.search(pattern, text)):
        assert select.select([terminal], [], [], 60)[0], text
        text += os.read(terminal, 4096).decode()
    return found


ZSH = "bindkey -e; autoload compinit; {}compinit -uD"
SHELLS = {
    "bash": ("bash --norc", "source <(occonfig completion bash)"),
    "zsh": ("zsh -f", ZSH.format("") + "; source <(occonfig completion zsh)"),
    "zsh-fpath": ("zsh -f", ZSH.format("occonfig completion zsh >_occonfig; fpath+=$PWD; ")),
}
KEYS = {
    "ge\tprox\t\t--outp\ty\t": "get proxies cluster --output yaml",
    "crds --output=j\t--profile=H\t": "crds --output=json --profile=Hypershift",
    "rbac --need get:proxies --us\t": "rbac --need get:proxies --user",
    "explain prox\t.sp\t.no\t": "explain proxy.spec.noProxy",
    "vips --filename=prox\t": "vips --filename=proxy.yaml",
    "validate prox\t--crds=\tx": "validate proxy.yaml --crds=project/x",
}


@pytest.mark.toolchain
@pytest.mark.parametrize("shell, setup", SHELLS.values(), ids=SHELLS)
def test_tab(shell, setup, build_dir, tmp_path):
    (tmp_path / "proxy.yaml").touch()
    (tmp_path / "project").mkdir()
    terminal, device = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *shell.split()],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{build_dir}/cli:{os.environ['PATH']}", "TERM": "xterm"},
        stdin=device,
        stdout=device,
        stderr=device,
    )
    try:
        os.write(terminal, f"{setup}; PS1='ready''>'\n".encode())
        read_until(terminal, "ready>")
        for keys, line in KEYS.items():
            # Ctrl-A goes back to the start, to print the line in place of running it.
            os.write(terminal, f"occonfig {keys}\x01echo LINE$? \n".encode())
            assert read_until(terminal, r"(?s)LINE\d+ occonfig ([^\r]*)\r.*ready>")[1] == line
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(device)
