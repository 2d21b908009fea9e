"""What pip installs works in a new virtualenv, away from the checkout.

The environments take cffi and hatchling from the system, so that nothing is downloaded.
"""

import os
import shutil
import subprocess
import sys
import zipfile

import occonfig as oc
import pytest
from python_support import API_VIPS, BUILD, ROOT, SAMPLE

pytestmark = pytest.mark.toolchain

OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
READ_VIPS = """
import sys
import occonfig
from occonfig import v1

with occonfig.connect(sys.argv[2]) as cluster:
    for infra in [occonfig.load(sys.argv[1]), cluster.get(v1.Infrastructure)]:
        print(*infra.status.platform_status.openstack.api_server_internal_ips)
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libocconfig" in line})
"""
TYPED = """
from __future__ import annotations
import occonfig
from occonfig import Resource, v1

def api_vips(reader: occonfig.Reader) -> list[str]:
    status = reader.get(v1.Infrastructure).status
    if not (status and status.platform_status and status.platform_status.openstack):
        return []
    return list(status.platform_status.openstack.api_server_internal_ips or [])

def follow(reader: occonfig.Reader) -> str | None:
    proxy = occonfig.load("proxy.yaml", v1.Proxy).merge(spec=v1.ProxySpec(no_proxy="a"))
    reader.modify(v1.Proxy, edit=lambda found: found.evolve(spec=proxy.spec))
    for change in reader.watch(v1.Proxy):
        return change.object.spec.no_proxy if change.object.spec else None
    return reader.list(Resource("v1", "configmaps"))[0].name

def from_dicts(reader: occonfig.Reader, proxy: v1.Proxy) -> tuple[v1.Proxy, str | None]:
    data = occonfig.Schema().prune({"kind": "Proxy"}).to_dict()
    occonfig.set_condition(data, "Ready", "True")
    return reader.update(proxy), reader.create(data).name

def save(reader: occonfig.Reader, kind: occonfig.Target[v1.Proxy], form: occonfig.Format) -> None:
    patch: occonfig.ObjectLike = {"spec": None}
    reader.get(kind).patch(patch).save("proxy", form)

with occonfig.connect() as cluster:
    managed: bool = occonfig.vips(cluster.get(v1.Infrastructure)).user_managed
"""


def run(*command, cwd, status=0, **env):
    environment = {**os.environ, "OCCONFIG_MESON_ARGS": "-Doptimization=0", **env}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the working tree, so that changes count before they are committed."""
    copy = tmp_path_factory.mktemp("checkout")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in [["init"], ["add", "."], [*author, "commit", "-m", "Test"]]:
        run("git", *arguments, cwd=copy)
    return copy


def build_wheel(source, directory, **env):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, source, cwd=directory, **env)
    (wheel,) = directory.glob("*.whl")
    return wheel


def install(requirement, directory):
    """The interpreter of a new virtualenv."""
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "v", cwd=directory)
    run(directory / "v/bin/python", "-m", "pip", "install", *OFFLINE, requirement, cwd=directory)
    return directory / "v/bin/python"


@pytest.fixture(scope="module")
def from_wheel(checkout, tmp_path_factory):
    """Installing from git is these two steps, so one compilation serves both ways."""
    directory = tmp_path_factory.mktemp("wheel")
    wheel = build_wheel(f"git+file://{checkout}", directory)
    assert wheel.name.startswith(f"occonfig-{oc.__version__}-py3-none-linux_")
    return install(wheel, directory)


@pytest.fixture
def read_vips(cluster, tmp_path):
    """Checks both reads, and returns the paths of the libraries that were loaded."""

    def read(python, **env):
        file = SAMPLE / "infrastructure.yaml"
        cluster.seed(oc.load(file).to_dict())
        output = run(python, "-c", READ_VIPS, file, cluster.kubeconfig, cwd=tmp_path, **env)
        *vips, libraries = (line.split() for line in output.splitlines())
        assert vips == [API_VIPS, API_VIPS] and len(libraries) == 2
        return libraries

    return read


def test_a_wheel_from_git(from_wheel, read_vips):
    assert all("site-packages/occonfig/_lib/" in path for path in read_vips(from_wheel))


def test_on_the_systems_libraries(checkout, read_vips, tmp_path):
    wheel = build_wheel(checkout, tmp_path, OCCONFIG_SYSTEM_LIBRARIES="1")
    assert wheel.name.endswith("-py3-none-any.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if ".so" in name]
    libraries = read_vips(install(wheel, tmp_path), LD_LIBRARY_PATH=f"{BUILD}/lib:{BUILD}/lib/kube")
    assert all(path.startswith(str(BUILD)) for path in libraries)


def test_pytest_finds_the_fixture(from_wheel, tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "def test_it(fake_cluster):\n    assert fake_cluster.open().namespace == 'default'\n"
    )
    assert "1 passed" in run(from_wheel, "-m", "pytest", cwd=tmp_path)


@pytest.mark.parametrize("version", ["3.9", "3.11"])
def test_mypy_checks_a_users_script(version, from_wheel, tmp_path):
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", from_wheel, "user.py"]
    mypy += ["--python-version", version]
    (tmp_path / "user.py").write_text(TYPED)
    run(*mypy, cwd=tmp_path)
    misspelt = TYPED.replace("internal_ips", "internal_ipz").replace("user_managed", "user_manged")
    (tmp_path / "user.py").write_text(misspelt)
    output = run(*mypy, cwd=tmp_path, status=1)
    assert 'has no attribute "api_server_internal_ipz"' in output
    assert 'has no attribute "user_manged"' in output
