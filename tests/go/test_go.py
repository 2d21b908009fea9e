"""The Go binding: its own tests on each back end, and programs in modules of their own."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

import pytest
from peers import ENVIRONMENT

ROOT = Path(__file__).resolve().parents[2]
HERE = Path(__file__).parent
BINDING = ROOT / "bindings/go"
MODULE = "occonfig.example/occonfig"

# Each setting compiles the standard library and the binding anew, so there are just two. Memory is
# measured with the plain one, as the race detector has much of its own.
CHECKED = {"GOFLAGS": "-race", "GOEXPERIMENT": "cgocheck2"}
PLAIN_WITHOUT_CURL = {"GOFLAGS": "-tags=occonfig_nocurl"}

pytestmark = pytest.mark.toolchain


@pytest.fixture(scope="module")
def run(build_dir):
    """Runs go, or what it built, against the libraries in the build directory."""
    # Go's cache sees neither the C headers nor what pkg-config says, but it does see these flags.
    headers = b"".join(path.read_bytes() for path in sorted(ROOT.glob("include/occonfig/*.h")))
    stamp = hashlib.sha256(bytes(build_dir) + headers).hexdigest()
    common = {
        "CGO_CFLAGS": f"-O0 -DOCCONFIG_STAMP={stamp}",
        "GOPROXY": "off",
        "GORACE": "atexit_sleep_ms=0",
        "GOWORK": "off",
        "PKG_CONFIG_PATH": str(build_dir / "meson-uninstalled"),
        "LD_LIBRARY_PATH": ":".join(f"{build_dir}/lib/{part}" for part in ["", "kube", "operand"]),
    }

    def run(*command, cwd=ROOT, **env):
        done = subprocess.run(
            command, cwd=cwd, env={**os.environ, **common, **env}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def go_test(run, build_dir, tmp_path_factory):
    """Runs the tests that match, with the race detector and all of cgo's pointer checks."""
    binary = tmp_path_factory.mktemp("go") / "tests"
    run("go", "test", "-vet=off", "-ldflags=-s", "-c", "-o", binary, cwd=BINDING, **CHECKED)

    def go_test(pattern, **env):
        flags = ["-test.v", "-test.timeout=5m", f"-test.run={pattern}"]
        output = run(
            binary, *flags, cwd=BINDING, OCCONFIG_COMMAND=build_dir / "cli/occonfig", **env
        )
        assert "--- PASS" in output
        assert "--- SKIP" not in output
        return output

    return go_test


@pytest.fixture(scope="module")
def new_module(run, tmp_path_factory):
    """Builds a program, or a test, in an empty directory as the manual says to."""

    def build(source, settings=CHECKED):
        directory, is_test = tmp_path_factory.mktemp("module"), "\nfunc Test" in source
        (directory / ("main_test.go" if is_test else "main.go")).write_text(source)
        run("go", "mod", "init", "example.com/program", cwd=directory)
        run("go", "mod", "edit", f"-replace={MODULE}={BINDING}", cwd=directory)
        run("go", "mod", "tidy", cwd=directory)
        verb = ["test", "-vet=off", "-c"] if is_test else ["build"]
        run("go", *verb, "-ldflags=-s", "-o", "program", cwd=directory, **settings)
        return directory / "program"

    return build


@pytest.fixture(scope="module")
def churn(new_module):
    return new_module((HERE / "churn/main.go").read_text(), PLAIN_WITHOUT_CURL)


def seed(cluster, occonfig, *files):
    for document in occonfig("convert", "-o", "json", *files).json_stream():
        kind = {"apiVersion": document["apiVersion"], "kind": document["kind"].removesuffix("List")}
        for item in document.get("items", [document]):
            cluster.seed({**kind, **item})


def test_all_on_the_fake(go_test):
    passed = set(re.findall(r"--- PASS: TestContract\w+/(\w+)", go_test(".")))
    in_c = "".join(path.read_text() for path in ROOT.glob("tests/reader/contract/*.c"))
    assert passed == set(re.findall(r"^TEST(?:_EACH)?\((\w+)", in_c, re.M))


def test_decoding_into_structs(run):
    output = run("go", "test", "-vet=off", "-count=1", "./internal/structs", cwd=BINDING, **CHECKED)
    assert output.startswith("ok")


def test_contract_on_an_archive(go_test):
    go_test("ContractReads", CONTRACT_ARCHIVE="yes")


def test_contract_on_a_real_server(go_test, cluster, occonfig):
    cluster.clear()
    cluster.namespace("kube-system")
    seed(cluster, occonfig, ROOT / "tests/fixtures/reader/contract.yaml")
    try:
        go_test("Contract", CONTRACT_KUBECONFIG=cluster.kubeconfig)
    finally:
        cluster.request("DELETE", "/api/v1/namespaces/kube-system/configmaps/cluster-config-v1")


@pytest.fixture
def sample_kubeconfig(cluster, occonfig):
    cluster.clear()
    seed(cluster, occonfig, *sorted(ROOT.glob("examples/cluster/*")))
    return cluster.kubeconfig


def test_a_new_module_reads_the_vips(new_module, run, sample_kubeconfig):
    program, vips = new_module((HERE / "vips/main.go").read_text()), "[192.0.2.5 2001:db8::5]\n"
    assert run(program, "examples/cluster/infrastructure.yaml") == vips
    assert run(program, KUBECONFIG=sample_kubeconfig) == vips


def test_the_module_for_client_go(run):
    """With default flags, so that client-go is compiled once for this and for bench/peers."""
    go = ["go", "env", "GOMODCACHE", "GOPROXY", "GOSUMDB"]
    values = subprocess.check_output(go, env=ENVIRONMENT, text=True).splitlines()
    output = run(
        "go", "test", "-vet=off", "-count=1", cwd=BINDING / "clientgo", **dict(zip(go[2:], values))
    )
    assert "\nok" in output


def test_a_build_without_curl(churn, run):
    assert re.findall(r"^\s*(libocconfig\S*)", run("ldd", churn), re.M) == ["libocconfig.so.1"]


def test_memory_is_flat(churn, run):
    lines = run(churn).splitlines()
    print(*lines, sep="\n")
    assert [line.split()[0] for line in lines] == ["parse", "readers"]
    for line in lines:
        figures = [int(word) for word in line.split()[1:]]
        resident_kib, c_kib, go_kib, descriptors = (figures[i + 4] - figures[i] for i in range(4))
        assert resident_kib < 32 * 1024, line
        assert c_kib < 512, line  # each thread's cache of free blocks counts as in use
        assert go_kib < 512, line
        assert descriptors <= 0, line


EXAMPLES = [
    pytest.param(source, id=f"{page.name}-{number}")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    for number, source in enumerate(re.findall(r"^```go\n(.*?)^```", page.read_text(), re.M | re.S))
]


@pytest.mark.parametrize("source", EXAMPLES)
def test_example_in_the_manual(source, new_module, run, sample_kubeconfig):
    run(new_module(source), KUBECONFIG=sample_kubeconfig)
