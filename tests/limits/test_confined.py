"""Everything here runs in 1 GiB of address space, on a stack of 256 KiB, and in a locale with a
decimal comma and a dotless i. The limit on CPU time is many times what linear work needs."""

import os
import resource
import select
import subprocess

import pytest
import yaml
from limits_support import IDS, compact, config, every_command

MIB = 1 << 20
MANY = 100_000


def confine():
    limits = {"AS": 1024 * MIB, "STACK": MIB // 4, "CPU": 60, "CORE": 0}
    for name, limit in limits.items():
        resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))


@pytest.fixture(scope="module")
def environment(build_dir, tmp_path_factory):
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", locales / "comma"], check=True)
    preload = build_dir / "tests/limits/libcomma-locale.so"
    return os.environ | {"LOCPATH": str(locales), "LC_ALL": "comma", "LD_PRELOAD": str(preload)}


@pytest.fixture
def path(tmp_path):
    """An input file that is alone in its directory."""
    (tmp_path / "folder").mkdir()
    yield tmp_path / "folder/input.yaml"
    (tmp_path / "folder/input.yaml").unlink(missing_ok=True)


@pytest.fixture
def confined(build_dir, environment, path):
    """Runs the command, with `text` as FILE. Returns the end of all that it printed."""

    def run(line, text=None, status=0, program="cli/occonfig"):
        if text is not None:
            path.write_text(text if isinstance(text, str) else compact(text))
        words = line.replace("FILE", str(path)).split() if isinstance(line, str) else line
        done = subprocess.run(
            [build_dir / program, *words],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            preexec_fn=confine,
            timeout=600,
        )
        printed = done.stdout[-20_000:].decode(errors="replace")
        assert done.returncode in (status if isinstance(status, tuple) else [status]), printed
        return printed

    return run


def widgets(directory, spec):
    """Writes a CRD with that schema of its spec, and returns the command that validates by it."""
    schema = {"type": "object", "properties": {"spec": "SPEC"}}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }
    text = spec if isinstance(spec, str) else compact(spec)
    (directory / "crd.json").write_text(compact(crd).replace('"SPEC"', text))
    return f"validate --crds {directory}/crd.json FILE"


def widget(spec):
    head = '{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w"},"spec":'
    return f"{head}{spec}}}"


def rule(text):
    return {"x-kubernetes-validations": [{"rule": text}]}


# The usual work


SUITES = """base value formats codec regex cel object schema validate
reader fake config lifecycle render"""


@pytest.mark.parametrize("suite", SUITES.split())
def test_the_unit_tests_pass(confined, suite):
    assert "100%" in confined("", program=f"tests/test-{suite}")


@every_command
def test_a_command_prints_the_same(occonfig, confined, command, mock, path):
    path.write_text(command.text(mock))
    usual = occonfig(*command.arguments(path, mock), status=command.status)
    printed = confined(command.arguments(path, mock), status=command.status)
    assert sorted(printed.splitlines()) == sorted((usual.stdout + usual.stderr).splitlines())


def test_fractions_keep_their_point(confined, tmp_path):
    assert confined("convert FILE -o yaml", "[1.5, 2.5e-9]") == "- 1.5\n- 2.5e-9\n"
    true = "string(self) == '2.5' && double('0.25') == 0.25 && '%.2f'.format([self]) == '2.50'"
    printed = confined(widgets(tmp_path, {"type": "number"} | rule(true)), widget(2.5))
    assert printed == "1 valid, 0 invalid, 0 skipped\n"
    line = widgets(tmp_path, {"type": "number", "maximum": 1.5})
    assert "1.5" in confined(line, widget(2.5), status=1)


# Past a limit


@every_command
def test_a_file_past_a_limit_is_refused(confined, command, mock, path):
    arguments = command.arguments(path, mock)
    aliases = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
    for limit, text in [("depth", "[" * MIB), ("depth", "- " * MIB), ("alias", aliases)]:
        assert f"{limit} limit" in confined(arguments, text, status=2)
    os.truncate(path, 2048 * MIB)
    assert "size limit" in confined(arguments, status=2)
    path.unlink()
    path.symlink_to(path)
    assert "symbolic link" in confined(arguments, status=2)


@pytest.mark.parametrize("line", ["get co -f", "validate", "validate FILE --crds"])
def test_a_directory_that_holds_itself_ends(confined, tmp_path, line):
    (folder := tmp_path / "loop").mkdir()
    for name in "ab":
        (folder / name).symlink_to(folder)
    printed = confined(f"{line} {folder}", config("Proxy"), status=2)
    assert any(cause in printed for cause in ["link", "holds no .yaml"])


def test_a_costly_rule_is_stopped(confined, tmp_path):
    schema = {"type": "array", "items": {"type": "integer"}}
    line = widgets(tmp_path, schema | rule("self.all(a, self.all(b, self.all(c, a + b >= 0)))"))
    assert "cost limit" in confined(line, widget(list(range(1000))), status=1)


def endless(request):
    request.begin()
    while True:
        request.chunk(b" " * MIB)


@pytest.mark.parametrize(
    "line", ["get co --kubeconfig {path}", "updates --from 4.1.0 --graph {url}"]
)
def test_an_endless_reply_is_refused(confined, mock, line):
    mock.handler = endless
    assert "size limit" in confined(line.format_map(vars(mock)), status=2)


def test_endless_pages_are_refused(confined, mock):
    items = compact([config("Proxy", spec={"noProxy": "a" * 16 * MIB})]).encode()
    page = b'{"kind":"ProxyList","metadata":{"continue":"%d"},"items":%s}'
    mock.handler = lambda request: request.reply(200, page % (len(mock.requests), items))
    assert "size limit" in confined(f"get proxies --kubeconfig {mock.path}", status=2)


def test_an_endless_watch_line_is_reported(build_dir, environment, mock):
    empty = config("ProxyList", items=[], metadata={"resourceVersion": "1"})
    mock.handler = lambda r: endless(r) if r.verb == "watch" else r.reply(200, empty)
    line = [build_dir / "cli/occonfig", "get", "proxies", "--watch", "--kubeconfig", mock.path]
    with subprocess.Popen(line, stderr=subprocess.PIPE, env=environment, preexec_fn=confine) as run:
        try:
            assert select.select([run.stderr], [], [], 120)[0]
            assert b"size limit" in run.stderr.readline()
        finally:
            run.kill()


# Within the limits


def filled(head, item, tail, size=64 * MIB):
    return head + f"{item}," * ((size - len(head + item + tail)) // len(f"{item},")) + item + tail


PROXY = compact(config("Proxy"))[:-1] + ',"spec":'
HEAVIEST = {
    "numbers": ("convert FILE -o json", "[", "0", "]"),
    "indentation": ("convert FILE -o json", "[" * 255, "0", "]" * 255, 4 * MIB),
    "objects": ("validate FILE", '{"kind":"List","items":[', "{}", "]}"),
}


@pytest.mark.parametrize("name", HEAVIEST)
def test_the_heaviest_inputs_run_out_of_memory_cleanly(confined, name):
    line, *shape = HEAVIEST[name]
    assert "out of memory" in confined(line, filled(*shape), status=2)


def test_millions_of_errors_are_counted_and_not_kept(confined):
    text = filled(PROXY + '{"readinessEndpoints":[', "0", "]}}", 24 * MIB)
    assert "more errors are not listed" in confined("validate FILE", text, status=1)


def each(make, count=MANY):
    return [make(i) for i in range(count, 0, -1)]


def keys():
    return dict(each(lambda i: (f"same-start{i:07}", "a")))


def operators():
    return {"kind": "List", "items": each(lambda i: config("ClusterOperator", f"o{i}"))}


def install_config(**members):
    head = {"apiVersion": "v1", "baseDomain": "example.com", "metadata": {"name": "a"}}
    return head | {"platform": {"none": {}}} | members


def mirrors():
    sources = each(lambda i: {"source": f"a.example/r{i}", "mirrors": ["b.example/r"]})
    return install_config(imageDigestSources=sources)


def graph():
    nodes = [{"version": f"4.1.{i}", "payload": f"p{i}"} for i in range(MANY)]
    return {"nodes": nodes, "edges": each(lambda i: [i - 1, i], MANY - 1)}


WIDEST = {
    "unknown fields": ("validate FILE", lambda: config("Proxy", spec=keys()), 1),
    "duplicate keys": ("validate FILE", lambda: filled(PROXY + "{", '"a":1', "}}", MIB // 2), 1),
    "operators": ("status -f FILE", operators, 1),
    "versions": (f"updates --graph FILE --from 4.1.0 --to 4.1.{MANY - 1}", graph, 0),
    "install-config keys": (f"render FILE {IDS}", lambda: install_config(**keys()), 0),
    "mirrors": (f"render FILE {IDS}", mirrors, 0),
}


@pytest.mark.parametrize("name", WIDEST)
def test_very_many_take_linear_time(confined, name):
    line, make, status = WIDEST[name]
    assert "out of memory" not in confined(line, make(), status=status)


@every_command
def test_the_deepest_tree_fits_the_stack(confined, command, mock, path):
    documents = [compact(one)[:-1] for one in yaml.safe_load_all(command.text(mock))]
    text = "".join(f'{one},"a":{"[" * 250}{"]" * 250}}}' for one in documents)
    assert "limit" not in confined(command.arguments(path, mock), text, status=command.status)


def test_the_deepest_lists_of_lists_fit_the_stack(confined):
    text = '{"kind":"List","items":[' * 126 + compact(config("Proxy", spec={})) + "]}" * 126
    assert "1 valid" in confined("validate FILE", text)
    assert "cluster" in confined("get proxies -f FILE", text)


PATTERN = "(" * 99 + "b" + ")+" * 99
DEEPEST_CHECKS = {
    "pattern": {"pattern": PATTERN},
    "brackets": rule("[" * 62 + "self" + "]" * 62 + ".size() == 0"),
    "operators": rule("self" + " + 'a'" * 125 + " == ''"),
    "macros": rule("[1].all(x, " * 20 + f"self.matches('{PATTERN}')" + ")" * 20),
    "made pattern": rule(f"self.find(self + '{PATTERN}')" + " + 'a'" * 120 + " == ''"),
}


@pytest.mark.parametrize("name", DEEPEST_CHECKS)
@pytest.mark.parametrize("holder", ["additionalProperties", "items"])
def test_the_deepest_check_in_the_deepest_schema_fits_the_stack(confined, tmp_path, name, holder):
    kind, start, end = ("array", "[", "]") if holder == "items" else ("object", '{"a":', "}")
    leaf = compact({"type": "string"} | DEEPEST_CHECKS[name])
    line = widgets(tmp_path, f'{{"type":"{kind}","{holder}":' * 244 + leaf + "}" * 244)
    printed = confined(f"{line} -o sarif", widget(start * 244 + '"a"' + end * 244), status=1)
    assert "FieldValueInvalid" in printed and "limit" not in printed


TYPED = '{"apiVersion":"config.openshift.io/v1","metadata":{"name":"cluster"},"kind":'


def test_8_mib_of_wrong_types_are_counted(confined):
    text = TYPED + '"Proxy","spec":{"readinessEndpoints":[' + "1," * 4 * MIB + "1]}}"
    assert f"{4 * MIB - 999} more errors are not listed" in confined(
        "validate FILE", text, status=1
    )


def test_what_openshift_refuses_is_counted_too(confined):
    text = TYPED + '"OAuth","spec":{"identityProviders":[' + "{}," * 599 + "{}]}}"
    printed = confined("validate --fail-on admission FILE", text, status=1)
    assert "200 more errors are not listed" in printed
