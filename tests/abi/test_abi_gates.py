"""The gates pass what is compatible and stop what is not."""

import contextlib
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import exports
import pytest
from schema_tree import ROOT, Tree, crd

import abi

HERE = Path(__file__).resolve().parent

pytestmark = pytest.mark.toolchain

NO_PROXY = "    const char *no_proxy; /* noProxy */\n"
HTTPS_PROXY = "    const char *https_proxy; /* httpsProxy */\n"
SPEC_END = "} occonfig_v1_proxy_spec;"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def cc(*arguments, cwd=None):
    done = run("cc", "-O0", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """A copy of the project, with all that it has today frozen."""
    tree = Tree(tmp_path_factory.mktemp("frozen"))
    abi.freeze_headers(tree.root)
    return tree


@pytest.fixture
def change(frozen):
    """Replaces text in one of the copy's headers until the test ends."""
    originals = {}

    def replace(header, old, new):
        path = frozen.root / "include/occonfig" / header
        assert old in originals.setdefault(path, path.read_text())
        path.write_text(path.read_text().replace(old, new, 1))

    yield replace
    for path, text in originals.items():
        path.write_text(text)


def test_todays_headers_keep_every_frozen_level():
    abi.check_headers(ROOT)


def test_the_libraries_export_what_the_headers_declare(build_dir):
    declared = {
        Path(script).stem: {
            f"{n}@@OCCONFIG_{level}" for level, names in levels.items() for n in names
        }
        for script, levels in exports.exported(ROOT).items()
    }
    libraries = list(build_dir.glob("lib/**/libocconfig*.so"))
    assert libraries
    for library in libraries:
        symbols = run("nm", "-D", "--defined-only", library).stdout
        names = set(re.findall(r"^\w+ [^A] (?!occ_\w+@@OCCONFIG_PRIVATE_)(\S+)", symbols, re.M))
        assert names == declared[library.stem.removeprefix("lib")]
        assert f"[{library.name}.1]" in run("readelf", "-d", library).stdout


def test_appending_passes(frozen, change):
    change("v1/common.h", SPEC_END, f"    occonfig_int later;\n{SPEC_END}")
    change("parse.h", "} occonfig_parse_options;", "size_t later;\n} occonfig_parse_options;")
    change("error.h", "} occonfig_code;", "OCCONFIG_ELATER = 999,\n} occonfig_code;")
    abi.check_headers(frozen.root)


@pytest.mark.parametrize("member, fits", [("size_t later;", True), ("bool later;", False)])
def test_an_option_cannot_be_added_in_padding(frozen, change, monkeypatch, member, fits):
    change("parse.h", "} occonfig_parse_options;", member + "\n} occonfig_parse_options;")
    level = abi.newest_level(frozen.root) + 1
    monkeypatch.setattr(abi, "newest_level", lambda root: level)
    refused = pytest.raises(abi.AbiError, match="later lies in the padding")
    with contextlib.nullcontext() if fits else refused:
        abi.freeze_headers(frozen.root)
    frozen_file = abi.level_file(frozen.root, level)
    assert "PAST_PADDING(occonfig_parse_options, later)" in frozen_file.read_text()
    frozen_file.unlink()


BREAKS = {
    "insert": ("v1/common.h", NO_PROXY, f"    const char *a;\n{NO_PROXY}", "no_proxy has moved"),
    "reorder": ("v1/common.h", HTTPS_PROXY + NO_PROXY, NO_PROXY + HTTPS_PROXY, "has moved"),
    "retype": ("v1/common.h", "char *no_proxy", "occonfig_strings *no_proxy", "is retyped"),
    "rename": ("v1/common.h", "*no_proxy", "*bypass", "no_proxy"),
    "remove": ("v1/common.h", NO_PROXY, "", "no_proxy"),
    "grow a scalar": ("base.h", "} occonfig_int;", "int more;\n} occonfig_int;", "another size"),
    "renumber": ("error.h", "OCCONFIG_EIO = 5", "OCCONFIG_EIO = 7", "EIO has another value"),
    "reword": ("v1/scheduler.h", '"NoScoring"', '"None"', "NO_SCORING has another value"),
    "change a call": ("kind.h", "kind_at(size_t", "kind_at(int", "another signature"),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_fails(frozen, change, name):
    header, old, new, message = BREAKS[name]
    change(header, old, new)
    with pytest.raises(abi.AbiError, match=f"error.*{message}"):
        abi.check_headers(frozen.root)


LIBRARY = """
struct occonfig_object { int inner; };
struct occonfig_column { const char *name; int type; };
int occonfig_a(struct occonfig_object *a, struct occonfig_column *b, int c) { return a && b && c; }
void occ_private(void) {}
"""


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("void occ_private", "void occonfig_b(void) {} void occ_private", True),
        ("occ_private(void)", "occ_private(int x)", True),
        ("int inner;", "long inner, more;", True),
        ("int type;", "long type;", False),
        ("int c", "long c", False),
        ("occonfig_a", "occonfig_renamed", False),
    ],
)
def test_abidiff_gates_the_functions(tmp_path, old, new, passes):
    def build(name, text):
        (tmp_path / "library.c").write_text(text)
        cc("-g", "-shared", "-fPIC", "library.c", "-o", name, cwd=tmp_path)
        return tmp_path / name

    baseline = tmp_path / "old.abi"
    baseline.write_text(abi.describe_library(ROOT, build("old.so", LIBRARY)))
    assert str(tmp_path) not in baseline.read_text()
    changed = build("new.so", LIBRARY.replace(old, new))
    if passes:
        abi.check_library(ROOT, changed, baseline)
    else:
        with pytest.raises(abi.AbiError, match="occonfig_a"):
            abi.check_library(ROOT, changed, baseline)


@pytest.mark.parametrize(
    "name, members, is_open, passes",
    [
        ("occonfig_tls", "int a; long b;", True, True),
        ("occonfig_tls", "int a; long b;", False, False),
        ("occonfig_tls", "long b; int a;", True, False),
        ("occonfig_need", "int a; long b;", True, False),
    ],
)
def test_a_struct_grows_only_at_an_open_level(
    tmp_path, monkeypatch, name, members, is_open, passes
):
    def build(members):
        text = (
            f"struct {name} {{ {members} }};\nint occonfig_a(struct {name} *s) {{ return s->a; }}\n"
        )
        (tmp_path / "library.c").write_text(text)
        cc("-g", "-shared", "-fPIC", "library.c", "-o", "library.so", cwd=tmp_path)
        return tmp_path / "library.so"

    baseline = tmp_path / "old.abi"
    baseline.write_text(abi.describe_library(ROOT, build("int a;")))
    monkeypatch.setattr(abi, "level_file", lambda *_: tmp_path / "none" if is_open else baseline)
    with contextlib.nullcontext() if passes else pytest.raises(abi.AbiError):
        abi.check_library(ROOT, build(members), baseline)


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """As much as views need of this library, and of the next one after an import."""
    old, new = (Tree(tmp_path_factory.mktemp(name)) for name in ("old", "new"))
    abi.freeze_headers(new.root)
    new.import_release(crd("Proxy", "proxies", {"aKnob": {"type": "string"}}))
    new.tool("generate.py")

    flags = [
        "-fPIC",
        "-fvisibility=hidden",
        "-D_GNU_SOURCE",
        '-DOCC_VERSION=""',
        "-Iinclude",
        "-Ilib",
    ]
    folders = ["base", "value", "codec", "object"]
    sources = [path for folder in folders for path in (old.root / "lib" / folder).glob("*.c")]
    sources += [old.root / "lib/formats" / name for name in ("base64.c", "url.c", "ip.c")]
    cc(*flags, "-r", *sources, "-o", "shared.o", cwd=old.root)
    for tree in (old, new):
        inputs = [old.root / "shared.o", *tree.root.glob("lib/object/generated/*.c")]
        link = ["-shared", "-Wl,-soname,libocconfig.so.1,--version-script=lib/occonfig.map"]
        libraries = ["-lyaml", "-ljson-c", "-lm"]
        cc(*flags, *link, *inputs, *libraries, "-o", "libocconfig.so.1", cwd=tree.root)
    return SimpleNamespace(old=old.root, new=new.root, level=abi.newest_level(old.root))


def build_program(tmp_path, root, *flags):
    # The linker collects what nothing uses, and the guard has to outlast that.
    collect = ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections,-z,lazy"]
    inputs = [HERE / "program.c", root / "libocconfig.so.1"]
    cc(f"-I{root}/include", *collect, *flags, *inputs, "-o", tmp_path / "program")
    return tmp_path / "program"


def run_on(root, *command):
    return run(*command, env={"LD_LIBRARY_PATH": str(root)})


OUTPUT = 'old {"aKnob":"new","noProxy":"changed"}\n'


def test_a_new_release_keeps_the_frozen_level_and_opens_the_next(releases):
    assert abi.newest_level(releases.new) == releases.level + 1
    abi.check_headers(releases.new)
    abi.freeze_headers(releases.new)
    promised = abi.level_file(releases.new, releases.level + 1).read_text()
    assert "a_knob" in promised and "no_proxy" not in promised


def test_an_old_program_runs_on_the_newer_library(releases, tmp_path):
    program = build_program(tmp_path, releases.old)
    assert run_on(releases.old, program).stdout == OUTPUT
    assert run_on(releases.new, program).stdout == OUTPUT


def test_a_new_program_does_not_load_on_the_older_library(releases, tmp_path):
    program = build_program(tmp_path, releases.new, "-DUSE_KNOB")
    assert run_on(releases.new, program).stdout == OUTPUT + "new\n"
    refused = run_on(releases.old, program)
    assert refused.returncode != 0 and refused.stdout == ""
    assert f"OCCONFIG_{releases.level + 1}' not found" in refused.stderr


def test_new_headers_can_target_the_older_library(releases, tmp_path):
    target = f"-DOCCONFIG_ABI_LEVEL={releases.level}"
    assert run_on(releases.old, build_program(tmp_path, releases.new, target)).stdout == OUTPUT
    with pytest.raises(AssertionError, match="a_knob"):
        build_program(tmp_path, releases.new, target, "-DUSE_KNOB")


def test_dlopen_reports_an_older_library(releases, tmp_path):
    opener = tmp_path / "opener"
    cc(f"-I{releases.new}/include", HERE / "opener.c", "-ldl", "-o", opener)
    assert run(opener, releases.new / "libocconfig.so.1").stdout == "OK\n"
    assert run(opener, releases.old / "libocconfig.so.1").stdout == "EABI\n"

    plugin = build_program(tmp_path, releases.new, "-shared", "-fPIC")
    assert (
        f"OCCONFIG_{releases.level + 1}' not found" in run_on(releases.old, opener, plugin).stderr
    )
