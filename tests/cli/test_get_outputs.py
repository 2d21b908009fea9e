"""`get` with several kinds, JSONPath, custom columns and sorting, beside kubectl."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

SAMPLE = Path(__file__).resolve().parents[2] / "examples/cluster"

OF_A_LIST = r"""
{.kind}
{.items[*].metadata.name}
{.items[0].metadata.name}
{.items[-1].metadata.name}
{.items[-1:].metadata.name}
{.items[0:2].metadata.name}
{.items[:-1].metadata.name}
{.items[::2].metadata.name}
{.items[1:1].metadata.name}
{.items[2,0].metadata.name}
{.items[*]['metadata.name', 'kind']}
{.items[*].metadata['name']}
{$.items[*].metadata.generation}
{.items[*].nothing.here}
{.items[*].spec}
{.items[*].status.versions}
{.items[*].status.versions[*].version}
{.items[*].status.extension.ports[*]}
{.items[?(@.metadata.name=="b")].status.conditions[0]}
{.items[?(@.metadata.name != 'b')].metadata.name}
{.items[?(@.metadata.name>"a")].metadata.name}
{.items[?(@.metadata.name<="b")].metadata.name}
{.items[?(@.status.extension.size>=10)].metadata.name}
{.items[?(@.status.extension.size < 10)].metadata.name}
{.items[?(@.status.extension.ratio>0.3)].metadata.name}
{.items[?(@.status.extension.ready==true)].metadata.name}
{.items[?(@.metadata.labels)].metadata.name}
{.items[?(@.kind==@.kind)].metadata.name}
{.items[*].status.conditions[?(@.type=="Degraded")].status}
{.items[*].status.conditions[?(@.message=="a (b) <c> & d")].type}
{.items[*].metadata.labels.example\.com/tier}
{.items[*].metadata.labels['example\.com/tier']}
{.items[*].metadata.labels.*}
{.items[*].status..version}
{..status.conditions[0].type}
{range .items[*]}{.metadata.name}{"\t"}{.status.extension.size}{"\n"}{end}
{range .items[*]}[{range .status.conditions[*]}{.type}={.status},{end}]{end}done
{range .items[?(@.metadata.name=="none")]}{.metadata.name}{end}nothing
{range .items[*]}{@.metadata.name}{'\n'}
{ range .items[*] }{ .metadata.name }{' '}{ end }
name: {.items[0].metadata.name} {"\u00e9\x41\101 \"q\""}{1}{true}
just text
"""
OF_AN_OBJECT = """
{.metadata.name}
{.status.extension}
{.status.extension.ratio} {.status.extension.ready} {.status.extension.ports}
{.status.extension.mixed[*]}
{.status.conditions[*].message}
"""
COLUMNS = """
NAME:.metadata.name
N:metadata.name,K:{.kind},S:{status.extension.size}
NAME:.metadata.name,NONE:.nothing,TIER:.metadata.labels.example\\.com/tier
NAME:.metadata.name,TYPES:.status.conditions[*].type
NAME:.metadata.name,UP:.status.conditions[?(@.type=="Available")].status
NAME:.metadata.name,VERSIONS:.status.versions,EXTENSION:.status.extension
"""
LINES = [
    *(["co", f"-ojsonpath={template}"] for template in OF_A_LIST.strip().splitlines()),
    *(["co", "a", f"-ojsonpath={template}"] for template in OF_AN_OBJECT.strip().splitlines()),
    *(["co", f"-ocustom-columns={columns}"] for columns in COLUMNS.strip().splitlines()),
    ["co", "-ocustom-columns=NAME:.metadata.name", "--no-headers"],
    ["oauths", "-ocustom-columns=NAME:.metadata.name"],
    ["co", "-oname", "--sort-by=.status.extension.size"],
    ["co", "-oname", "--sort-by={.status.extension.memory}"],
    ["co", "-ojsonpath={.items[*].metadata.name}", "--sort-by=status.extension.word"],
    ["proxies,co", "-oname"],
    ["proxies,co", "-ojsonpath={.items[*].kind}"],
    ["co/b", "proxy/cluster", "-ojsonpath={.items[*].metadata.name}"],
]


def operator(name, size, memory, word, ports, **metadata):
    since = {"lastTransitionTime": "2025-01-01T00:00:00Z"}
    conditions = [
        {"type": "Available", "status": "True", "message": "a (b) <c> & d", **since},
        {"type": "Degraded", "status": str(size > 9), **since},
    ]
    extension = {"size": size, "ratio": size / 40 + 0.01, "ready": size > 9, "ports": ports}
    extension |= {"memory": memory, "word": word, "mixed": [1, "two", {"z": 1, "a": []}]}
    versions = [{"name": "operator", "version": f"4.20.{size}"}]
    return {
        "apiVersion": "config.openshift.io/v1",
        "kind": "ClusterOperator",
        "metadata": {"name": name, **metadata},
        "spec": {},
        "status": {"conditions": conditions, "versions": versions, "extension": extension},
    }


@pytest.fixture(scope="module")
def seeded(cluster):
    cluster.seed(operator("a", 20, "1Gi", "pear", [80, 443], labels={"example.com/tier": "web"}))
    cluster.seed(operator("b", 3, "900Mi", "quince", []))
    cluster.seed(operator("c", 10, "2G", "apple", [22]))
    for kind in ["Proxy", "Scheduler"]:
        head = {"apiVersion": "config.openshift.io/v1", "kind": kind}
        cluster.seed({**head, "metadata": {"name": "cluster"}, "spec": {}})
    return cluster


def test_the_output_is_kubectls(occonfig, seeded):
    def both(line):
        ours = occonfig("get", *line, "--kubeconfig", seeded.kubeconfig).stdout
        return line, ours, seeded.kubectl("get", *line)

    assert len(LINES) >= 50
    with ThreadPoolExecutor(2) as pool:
        assert [result for result in pool.map(both, LINES) if result[1] != result[2]] == []


def test_several_kinds_have_a_table_each(occonfig, seeded):
    def without_ages(text):
        return [line.split()[:1] for line in text.splitlines()]

    ours = occonfig("get", "proxies,oauths,schedulers", "--kubeconfig", seeded.kubeconfig).stdout
    assert without_ages(ours) == without_ages(seeded.kubectl("get", "proxies,oauths,schedulers"))


def test_all_is_every_kind_that_is_served(occonfig, seeded):
    everything = occonfig("get", "all", "-ojson", "--kubeconfig", seeded.kubeconfig).json()
    kinds = [item["kind"] for item in everything["items"]]
    assert kinds == [*["ClusterOperator"] * 3, "Proxy", "Scheduler"]
    assert (
        "infrastructure.config.openshift.io/cluster" in occonfig("get", "all", "-f", SAMPLE).stdout
    )


def test_nodes_are_said_to_be_this_groups(occonfig):
    assert "nodes.config.openshift.io" in occonfig("get", "nodes", "-f", SAMPLE, status=None).stderr
    assert "warning" not in occonfig("get", "nodes.config", "-f", SAMPLE, status=None).stderr


@pytest.mark.parametrize(
    "flag, status, message",
    [
        ("-ojsonpath={.items[", 2, "character 8: the [ is not closed"),
        ("-ojsonpath={items}", 2, "a key needs a dot before it"),
        ("-ojsonpath={end}", 2, "no range to end"),
        ("-ojsonpath={.items[99]}", 1, "out of bounds"),
        ("-ojsonpath={.kind[0]}", 2, "takes a list, and found a string"),
        ("-ojsonpath={.items[?(@.kind==1)]}", 2, "cannot compare a string with an integer"),
        ("-ojsonpath=" + "{range @}" * 40, 2, "limit"),
        ("-ojsonpath=", 2, "needs more"),
        ("-ocustom-columns=A:.a,B", 2, 'NAME:PATH, not "B"'),
        ("--sort-by=.nothing", 2, "none of the objects has"),
        ("--sort-by=.metadata", 2, "a list or an object"),
    ],
)
def test_a_bad_expression_is_explained(occonfig, flag, status, message):
    said = occonfig("get", "co", "-f", SAMPLE, flag, status=status).stderr
    assert message in said and "No resources" not in said


def test_a_list_keeps_keys_that_c_strings_cannot_hold(occonfig):
    odd = operator("a", 1, "1", "w", [], labels={"a\0b": "c"})
    assert occonfig("get", "co", "-f", "-", "-ojson", stdin=json.dumps(odd)).json()["items"] == [
        odd
    ]
