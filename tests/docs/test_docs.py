"""Every example in the manual is run, and every link in it leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cluster import program

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])

README_SHELL = "".join(
    re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
)


def blocks(language):
    return [
        pytest.param(match[1], id=f"{page.name}:{text.count(chr(10), 0, match.start()) + 1}")
        for page in PAGES
        for text in [page.read_text()]
        for match in re.finditer(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    ]


@pytest.fixture
def sample_cluster(cluster, occonfig, monkeypatch):
    """Makes a server that holds the bundled sample the default cluster."""
    files = sorted((ROOT / "examples/cluster").iterdir())
    for document in occonfig("convert", "-o", "json", *files).json_stream():
        for item in document.get("items", [document]):
            cluster.seed(item)
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig))


@pytest.fixture(scope="module")
def python_path(build_dir):
    command = [sys.executable, ROOT / "bindings/python/assemble.py", build_dir]
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.toolchain
@pytest.mark.parametrize("source", blocks("c"))
def test_c_example(source, sample_cluster, build_dir, tmp_path):
    flags = subprocess.check_output(
        [
            "pkg-config",
            "--cflags",
            "--libs",
            "occonfig-operand",
            "occonfig-serve",
            "occonfig-kube",
            "json-c",
        ],
        env={"PKG_CONFIG_PATH": build_dir / "meson-uninstalled"},
        text=True,
    ).split()
    search_path = [f"-Wl,-rpath,{flag[2:]}" for flag in flags if flag.startswith("-L")]
    (tmp_path / "example.c").write_text(source)
    command = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "example.c", *flags, *search_path]
    subprocess.run(command, cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "a.out"], cwd=ROOT, check=True, timeout=60)


@pytest.mark.toolchain
@pytest.mark.parametrize("source", blocks("python"))
def test_python_example(source, sample_cluster, python_path, tmp_path):
    """A block is a program, or a module of tests."""
    (tmp_path / "example.py").write_text(source)
    runner = ["-m", "pytest", "-p", "occonfig.pytest_plugin", "-p", "no:cacheprovider"]
    command = [
        sys.executable,
        *(runner if "\ndef test_" in source else []),
        tmp_path / "example.py",
    ]
    environment = {**os.environ, "PYTHONPATH": python_path}
    subprocess.run(command, cwd=ROOT, env=environment, check=True, timeout=60)


@pytest.mark.parametrize("line", re.findall(r"^occonfig (?!.*a\.out).*", README_SHELL, re.M))
def test_a_command_of_the_readme(line, build_dir, tmp_path):
    shutil.copytree(ROOT / "examples/cluster", tmp_path / "examples/cluster")
    shutil.make_archive(tmp_path / "must-gather", "gztar", ROOT / "examples", "cluster")
    path = [build_dir / "cli", Path(program("oc")).parent, os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(map(str, path))}
    subprocess.run(line, shell=True, cwd=tmp_path, env=environment, check=True, timeout=120)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
