"""Each way to get the libraries, used from an empty directory outside the checkout.

The library is compiled three times here, unoptimised: for the Debian packages, for the RPMs and as
a subproject. The recipes are those of docs/install.md.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.toolchain

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SAMPLE = ROOT / "examples/cluster/infrastructure.yaml"
VIPS = ["192.0.2.5", "2001:db8::5", "192.0.2.7", "2001:db8::7"]
LIVE_VIPS = ["198.51.100.5", "2001:db8::5", "198.51.100.7", "2001:db8::7"]
LIBRARIES = ["occonfig", "occonfig-kube", "occonfig-operand", "occonfig-serve"]
EVERY_LIBRARY_SAYS = ["EARGUMENT", "ECONFIG", "EARGUMENT"]


def run(*command, cwd=None, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def recipe(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)[0]


def dynamic_section(path):
    return run("readelf", "--dynamic", path)


class Installation:
    """Files that were made for / and are under `root`."""

    def __init__(self, root):
        self.root = root
        self.libdir = next(root.rglob("libocconfig.so")).parent
        self.command = next(root.rglob("bin/occonfig"))
        self.prefix = self.command.parents[1]

    def flags(self, *arguments):
        search = {"PKG_CONFIG_PATH": self.libdir / "pkgconfig", "PKG_CONFIG_SYSROOT_DIR": self.root}
        return run("pkg-config", "--cflags", "--libs", *arguments, **search).split()

    def files(self):
        """Their paths, in the words that all distributions share."""
        paths = (path for path in self.root.rglob("*") if path.is_symlink() or path.is_file())
        return {
            str(path)
            .replace(str(self.libdir), "lib")
            .removeprefix(f"{self.prefix}/")
            .removesuffix(".gz")
            .replace("vendor-completions", "site-functions")
            for path in paths
        }


@pytest.fixture(scope="module")
def kubeconfig(cluster, occonfig):
    text = SAMPLE.read_text().replace("192.0.2.", "198.51.100.")
    cluster.seed(occonfig("convert", "-o", "json", "-", stdin=text).json())
    return cluster.kubeconfig


@pytest.fixture
def reads_vips(kubeconfig):
    def check(program, **variables):
        assert run(program, SAMPLE, **variables).split() == VIPS
        assert run(program, KUBECONFIG=kubeconfig, **variables).split() == LIVE_VIPS

    return check


def command_vips(command, *source, **variables):
    answer = json.loads(run(command, "vips", "-o", "json", *source, **variables))
    return answer["api"] + answer["ingress"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working directory, with nothing but sources in it."""
    shutil.copy(ROOT / "examples/openstack-vips.c", tmp_path / "vips.c")
    for source in HERE.glob("*.c"):
        shutil.copy(source, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def installed(build_dir, tmp_path_factory):
    """The build under test, in a place that it was not configured for."""
    root = tmp_path_factory.mktemp("installed")
    run("meson", "install", "-C", build_dir, "--no-rebuild", "--strip", "--destdir", root)
    return Installation(root)


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    """`meson dist` packs a commit, so the working tree is committed to a scratch repository."""
    scratch = tmp_path_factory.mktemp("dist")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, scratch / name)
    run("git", "init", cwd=scratch)
    run("git", "add", ".", cwd=scratch)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "test", cwd=scratch)
    run("meson", "setup", "build", "-Dtests=disabled", cwd=scratch)
    run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=scratch)
    return next(scratch.glob("build/meson-dist/*.tar.gz"))


def unpack(tarball, directory):
    directory.mkdir(parents=True)
    run("tar", "-xf", tarball, "--strip-components=1", "-C", directory)
    return directory


@pytest.fixture(scope="module")
def debs(tarball, tmp_path_factory):
    """The packages by name."""
    source = unpack(tarball, tmp_path_factory.mktemp("debs") / "source")
    options = {
        "DEB_BUILD_OPTIONS": "noopt nocheck noautodbgsym",
        "DEB_CFLAGS_APPEND": "-g1",  # the least that dh_dwz and dh_strip can work on
        "DPKG_DEB_COMPRESSOR_TYPE": "none",
    }
    run("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=source, **options)
    return {path.name.split("_")[0]: path for path in source.parent.glob("*.deb")}


@pytest.fixture(scope="module")
def debian(debs, tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    for package in debs.values():
        run("dpkg-deb", "--extract", package, root)
    return Installation(root)


@pytest.fixture(scope="module")
def rpms(tmp_path_factory):
    """The packages by name."""
    directory = tmp_path_factory.mktemp("rpms")
    macros = [f"_rpmdir {directory}", "optflags -O0", "_binary_payload w.ufdio"]
    run(ROOT / "dev", "rpms", "--without=check", *(f"--define={macro}" for macro in macros))
    return {path.name.rsplit("-", 2)[0]: path for path in directory.rglob("*.rpm")}


@pytest.fixture(scope="module")
def fedora(rpms, tmp_path_factory):
    root = tmp_path_factory.mktemp("fedora")
    for package in rpms.values():
        run("sh", "-c", 'rpm2cpio "$0" | cpio --extract --make-directories', package, cwd=root)
    return Installation(root)


@pytest.fixture(scope="module")
def static_only(debian, tmp_path_factory):
    """What -Ddefault_library=static installs: a linker prefers a shared library if there is one."""
    copy = Installation(shutil.copytree(debian.root, tmp_path_factory.mktemp("static") / "root"))
    for path in copy.libdir.glob("*.so*"):
        path.unlink()
    return copy


def test_the_installed_command_finds_its_libraries(installed, kubeconfig):
    assert command_vips(installed.command, "-f", SAMPLE) == VIPS
    assert command_vips(installed.command, KUBECONFIG=kubeconfig) == LIVE_VIPS
    found = re.findall(r"libocconfig\S* => (\S+)", run("ldd", installed.command))
    assert [Path(path).resolve().parent for path in found] == [installed.libdir] * len(LIBRARIES)


def test_the_default_build_is_small(installed, build_dir):
    options = json.loads(run("meson", "introspect", "--buildoptions", build_dir))
    if next(option["value"] for option in options if option["name"] == "optimization") != "2":
        pytest.skip("this is not the default build")
    assert (installed.libdir / "libocconfig.so").stat().st_size < 1.25 * 2**20


def test_the_core_needs_only_json_c_and_libyaml(installed):
    section = dynamic_section(installed.libdir / "libocconfig.so")
    needed = re.findall(r"NEEDED.*\[lib(.*?)\.so", section)
    assert set(needed) - {"c", "m", "pthread"} == {"json-c", "yaml-0"}


@pytest.mark.parametrize("source", ["installed", "debian", "fedora"])
def test_pkg_config_shared(source, request, project, reads_vips):
    installation = request.getfixturevalue(source)
    run("cc", "vips.c", *installation.flags("occonfig-kube"))
    reads_vips(project / "a.out", LD_LIBRARY_PATH=installation.libdir)


def test_pkg_config_static(static_only, project, reads_vips):
    run("cc", "vips.c", *static_only.flags("--static", "occonfig-kube"))
    assert "occonfig" not in dynamic_section("a.out")
    reads_vips(project / "a.out")

    run("cc", "every_library.c", *static_only.flags("--static", *LIBRARIES))
    assert run("./a.out").split() == EVERY_LIBRARY_SAYS


def test_the_containerfile_links_its_program(static_only, tmp_path):
    text = (ROOT / "packaging/Containerfile").read_text()
    ((source, flags),) = re.findall(r"gcc .* (\S+\.c) \\\n +\$\(pkg-config (.*)\)", text)
    run("cc", ROOT / source, *static_only.flags(*flags.split()), cwd=tmp_path)
    needed = re.findall(r"NEEDED.*\[lib(.*?)\.so", dynamic_section(tmp_path / "a.out"))
    assert set(needed) <= {"c", "m", "pthread", "curl", "json-c", "yaml-0"}  # what its image has


def test_a_wholly_static_program(debian, project):
    run("cc", "-static", "files_only.c", *debian.flags("--static", "occonfig"))
    assert run("./a.out", SAMPLE).split() == VIPS


@pytest.mark.parametrize("library", LIBRARIES)
def test_static_libraries_keep_to_their_names(debian, library):
    table = run("nm", "--extern-only", "--defined-only", debian.libdir / f"lib{library}.a")
    names = re.findall(r"^\w+ \w (.*)", table, re.M)
    assert names and [name for name in names if not name.startswith(("occ_", "occonfig_"))] == []


@pytest.mark.parametrize("source, static", [("installed", False), ("debian", True)])
def test_cmake(source, static, request, project, reads_vips):
    (project / "CMakeLists.txt").write_text(
        recipe("cmake")
        + "find_package(occonfig REQUIRED COMPONENTS operand serve)\n"
        + "add_executable(every_library every_library.c)\n"
        + "target_link_libraries(every_library PRIVATE occonfig::operand occonfig::serve)\n"
    )
    prefix = request.getfixturevalue(source).prefix
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-Docconfig_USE_STATIC_LIBS={static}"]
    run("cmake", "-B", "build", "-G", "Ninja", *options)
    run("cmake", "--build", "build")
    assert ("libocconfig-kube.so" in dynamic_section("build/vips")) != static
    reads_vips(project / "build/vips")
    assert run("build/every_library").split() == EVERY_LIBRARY_SAYS


@pytest.mark.parametrize(
    "wanted, message",
    [
        ("99 REQUIRED", 'requested version "99"'),
        ("0...<1.0 REQUIRED", "requested version range"),
        ("REQUIRED COMPONENTS cube", "No occonfig::cube"),
    ],
)
def test_cmake_says_what_it_lacks(installed, project, wanted, message):
    text = re.sub(r"find_package\(.*", f"find_package(occonfig {wanted})", recipe("cmake"))
    (project / "CMakeLists.txt").write_text(text)
    command = ["cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={installed.prefix}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0 and message in " ".join(done.stderr.split())


def test_meson_subproject_with_and_without_libcurl(tarball, project, reads_vips):
    unpack(tarball, project / "subprojects/occonfig")
    text = recipe("meson")
    (project / "meson.build").write_text(text)
    run("meson", "setup", "build", "--buildtype=plain", "--force-fallback-for=occonfig")
    run("ninja", "-C", "build")
    reads_vips(project / "build/vips")

    # In the same directory, so that the core is not compiled again.
    text = text.replace("occonfig-kube", "occonfig").replace("vips.c", "files_only.c")
    (project / "meson.build").write_text(text)
    run("meson", "configure", "build", "-Docconfig:kube=disabled", "-Docconfig:cli=true")
    run("meson", "install", "-C", "build", "--destdir", project / "root")
    assert run("build/vips", SAMPLE).split() == VIPS

    without = Installation(project / "root")
    assert not [*without.root.rglob("*kube[.]*"), *without.root.rglob("*operand*")]
    assert "curl" not in run("ldd", without.command)
    assert command_vips(without.command, "-f", SAMPLE) == VIPS
    refusal = subprocess.run([without.command, "vips"], capture_output=True, text=True)
    assert refusal.returncode == 2 and "built without libcurl" in refusal.stderr


def test_all_that_is_installed_is_in_a_package(installed, debian, fedora):
    headers = {str(path.relative_to(ROOT)) for path in ROOT.glob("include/**/*.h")}
    for_pkg_config = {f"lib/pkgconfig/{name}.pc" for name in LIBRARIES}
    assert (headers | for_pkg_config) - installed.files() == set()
    assert installed.files() - debian.files() == set()
    assert installed.files() - fedora.files() == {f"lib/lib{name}.a" for name in LIBRARIES}

    modules = {path.name for path in ROOT.glob("bindings/python/occonfig/*") if path.is_file()}
    assert modules - {path.name for path in fedora.root.rglob("site-packages/occonfig/*")} == set()


@pytest.mark.parametrize("source", ["debian", "fedora"])
def test_the_packaged_command_unpacks_and_serves(source, request, tmp_path):
    installation = request.getfixturevalue(source)
    command, packed = installation.command, tmp_path / "cluster.tar.gz"
    run("tar", "-czf", packed, "-C", SAMPLE.parent, SAMPLE.name)
    served = ["serve", "-f", packed, "--", command, "vips", "-o", "json"]
    assert json.loads(run(command, *served, LD_LIBRARY_PATH=installation.libdir))["api"] == VIPS[:2]


def test_the_debian_command(debian, kubeconfig):
    loader = {"LD_LIBRARY_PATH": debian.libdir}
    assert command_vips(debian.command, "-f", SAMPLE, **loader) == VIPS
    assert command_vips(debian.command, KUBECONFIG=kubeconfig, **loader) == LIVE_VIPS

    share = debian.prefix / "share"
    assert (share / "man/man1/occonfig.1.gz").is_file()
    scripts = {
        "bash": "bash-completion/completions/occonfig",
        "zsh": "zsh/vendor-completions/_occonfig",
    }
    for shell, path in scripts.items():
        assert run(debian.command, "completion", shell, **loader) == (share / path).read_text()


def test_the_rpms(rpms, fedora, kubeconfig):
    libraries = [f"lib{name}" for name in LIBRARIES]
    assert rpms.keys() == {"occonfig", "libocconfig-devel", "python3-occonfig", *libraries}
    for path in [fedora.command, *fedora.libdir.glob("*.so")]:
        assert not re.search("RPATH|RUNPATH", dynamic_section(path))

    loader = {"LD_LIBRARY_PATH": fedora.libdir}
    assert command_vips(fedora.command, KUBECONFIG=kubeconfig, **loader) == LIVE_VIPS
    version = run(fedora.command, "--version", **loader).split()[1]
    requires = run("rpm", "--query", "--requires", "--package", rpms["libocconfig-kube"])
    assert re.search(rf"^libocconfig\(.*\) = {version}-", requires, re.M) and "libcurl" in requires

    script = "import occonfig as oc; print(*oc.vips(oc.connect().get(oc.v1.Infrastructure)).api)"
    python = {"PYTHONPATH": next(fedora.root.rglob("site-packages")), "KUBECONFIG": kubeconfig}
    assert run(sys.executable, "-c", script, **loader, **python).split() == LIVE_VIPS[:2]


def test_the_debian_packages(debs, debian):
    assert debs.keys() == {"occonfig", "libocconfig-dev", *(f"lib{name}1" for name in LIBRARIES)}
    for path in [debian.command, *debian.libdir.glob("*.so")]:
        assert not re.search("RPATH|RUNPATH", dynamic_section(path))

    # The optional libraries use the core's private symbols, so all must be of one release.
    version = run(debian.command, "--version", LD_LIBRARY_PATH=debian.libdir).split()[1]
    depends = {name: run("dpkg-deb", "--field", path, "Depends") for name, path in debs.items()}
    for name in LIBRARIES[1:]:
        assert f"libocconfig1 (= {version})" in depends[f"lib{name}1"]
    assert "libcurl" in depends["libocconfig-kube1"] and "libarchive" in depends["occonfig"]
