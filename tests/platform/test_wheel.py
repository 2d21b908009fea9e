"""The manylinux wheel that `./dev floor` made, in a new environment of the oldest Python."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import _cffi_backend
import cffi
import pytest
from platform_support import SAMPLE, VIPS, run

READ_VIPS = """
import occonfig
from occonfig import v1

with occonfig.connect() as cluster:
    found = occonfig.vips(cluster.get(v1.Infrastructure))
print(*found.api, *found.ingress)
print(*{line.split()[-1] for line in open("/proc/self/maps") if ".so" in line})
"""
SERVE = """
import sys
import occonfig

fake = occonfig.FakeCluster()
fake.load(sys.argv[1])
with occonfig.Server(fake) as server:
    cluster = occonfig.connect(server.write_kubeconfig(sys.argv[2]))
    print(*occonfig.vips(cluster.get(occonfig.v1.Infrastructure)).api)
"""


@pytest.fixture(scope="module")
def wheel(build_dir):
    (path,) = build_dir.glob("dist/*.whl")
    return path


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """Runs the environment's interpreter, with nothing else on PATH."""
    home = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", home)

    def run_python(*arguments, **variables):
        environment = {"PATH": home / "bin", "HOME": home, **variables}
        return run(home / "bin/python", *arguments, env=environment, cwd=home)

    # Its one dependency is copied, so that nothing is downloaded.
    (site,) = home.glob("lib/python3.9/site-packages")
    shutil.copytree(Path(cffi.__file__).parent, site / "cffi")
    (site / Path(_cffi_backend.__file__).name).symlink_to(_cffi_backend.__file__)
    run_python("-m", "pip", "install", "--no-index", "--no-deps", wheel)
    return run_python


def test_it_reads_a_server_with_its_own_libraries(wheel, python, seeded):
    assert wheel.name.endswith("-py3-none-manylinux_2_34_x86_64.whl")
    output = python("-c", READ_VIPS, KUBECONFIG=seeded.kubeconfig)
    vips, libraries = (line.split() for line in output.splitlines())
    assert vips == VIPS
    ours = [path for path in libraries if re.search("lib(occonfig|curl|json-c|yaml|ssl-)", path)]
    assert len(ours) == 6 and all("/site-packages/occonfig" in path for path in ours)


def test_it_serves_a_fake(python, tmp_path):
    assert python("-c", SERVE, SAMPLE, tmp_path / "kubeconfig").split() == VIPS[:2]


def test_it_has_every_module_and_library(wheel):
    package = Path(__file__).resolve().parents[2] / "bindings/python/occonfig"
    wanted = {f"occonfig/{path.name}" for path in package.iterdir() if path.is_file()}
    wanted |= {
        f"occonfig/_lib/libocconfig{end}.so.1" for end in ["", "-kube", "-operand", "-serve"]
    }
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_it_carries_the_licence_of_each_library(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (listing,) = (name for name in names if name.endswith("/licenses/BUNDLED.txt"))
        packages = re.findall(r"^(\S+) \S+: ", archive.read(listing).decode(), re.M)
    assert {"gnutls", "json-c", "libcurl", "openssl", "yaml"} <= set(packages)
    for package in packages:
        assert any(f"/licenses/{package}/" in name for name in names)
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
