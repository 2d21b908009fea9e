"""What is fetched, verified and refused before the first write."""

import hashlib
import json
import os
import shutil
import ssl

import pytest
from cluster import Authority, reserve_port
from operand_support import QuietHandler, config_map, names, serving

WRONG = "sha256:" + "0" * 64


def checksum(path):
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def versions(plan):
    return [step["version"] for step in plan["steps"]]


def refused(kiosk, version, fragment, status=1, **spec):
    assert fragment in kiosk.apply(version, status=status, **spec).stderr
    assert not kiosk.exists()


@pytest.fixture
def host(kiosk, cluster):
    """Serves the kiosk's directory over https, and notes the headers that it is sent."""
    authority = Authority(kiosk.directory)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*authority.issue("/CN=releases", "IP:127.0.0.1"))

    class Host(QuietHandler):
        seen = []  # noqa: RUF012
        ca = authority.certificate

        def do_GET(self):
            self.seen.append(dict(self.headers))
            file = kiosk.directory / self.path.lstrip("/")
            self.answer(*((200, file.read_bytes()) if file.is_file() else (404, b"")))

    with serving(Host, tls) as Host.address, serving(Host) as Host.plain_address:
        yield Host


def test_a_plan_orders_by_phase_and_writes_nothing(kiosk):
    plan = kiosk.plan("1.1")
    assert (plan["from"], plan["to"], versions(plan)) == (None, "1.1.0", ["1.1.0"])
    assert names(plan["steps"][0]["apply"]) == [
        "CustomResourceDefinition/shelves.operand.example.com",
        f"Namespace/{kiosk.namespace}",
        "Deployment/web",
        "Shelf/front",
    ]
    assert names(kiosk.plan("")["steps"][0]["apply"])[:2] == ["Role/web", "RoleBinding/web"]
    assert f"  apply    Shelf {kiosk.namespace}/front\n" in kiosk.run("plan", "1.1.0").stdout
    assert not kiosk.exists()
    assert "is not installed" in kiosk.run("status", "", status=1).stderr


def test_a_missing_step_is_named(kiosk):
    kiosk.apply("1.0.0")
    before = kiosk.objects()
    shutil.rmtree(kiosk.catalog / "1.2.0")
    assert "missing the step 1.2:" in kiosk.apply("1.3.0", status=1).stderr
    assert kiosk.objects() == before


def test_a_fault_in_the_last_step_stops_the_first(kiosk):
    kiosk.apply("1.0.0")
    before = kiosk.objects()
    kiosk.write("catalog/1.3.0/stray.yaml", config_map("stray", "1.2.9"))
    assert "stray.yaml:1: ConfigMap stray has the label" in kiosk.apply("1.3", status=1).stderr
    assert kiosk.objects() == before


def test_manifests_come_from_paths_urls_and_directories(kiosk, host):
    one, two, three = (kiosk.write(f"2.0.1/{n} é.yaml", config_map(n, "v2.0.7")) for n in "abc")
    remote = kiosk.write("2.0.1/d-2.0.1.yaml", {"kind": "List", "items": [config_map("d")]})
    inner = kiosk.write("more/e.yml", config_map("e"))
    manifests = [
        {"url": "${VERSION}/a é.yaml", "checksum": "sha256:" + checksum(one)[7:].upper()},
        {"URL": str(two)},
        {"url": three.as_uri()},
        {"url": f"https://me:hunter2@{host.address}/${{VERSION}}/d-${{VERSION}}.yaml"},
        {"url": f"http://{host.plain_address}/2.0.1/d-2.0.1.yaml", "checksum": checksum(remote)},
        {"url": "more"},
    ]
    step = kiosk.plan("2.0.1", manifests=manifests, env={"SSL_CERT_FILE": host.ca})["steps"][0]
    assert names(step["apply"]) == [f"ConfigMap/{name}" for name in "abcde"]
    files = [one, two, three, remote, remote, inner]
    assert [m["checksum"] for m in step["manifests"]] == [checksum(file) for file in files]
    assert step["manifests"][3]["url"] == f"https://{host.address}/2.0.1/d-2.0.1.yaml"


def test_cluster_credentials_stay_with_the_cluster(kiosk, host):
    url = f"https://{host.address}/catalog/1.0.0/all.yaml"
    kiosk.apply("1.0.0", "--ca-file", host.ca, "--as", "admin", "--as-group", "system:masters",
                manifests=[{"url": url}])  # fmt: skip
    assert len(host.seen) == 1
    assert set(host.seen[0]) <= {"Host", "User-Agent", "Accept", "Accept-Encoding"}
    assert kiosk.cluster.token not in json.dumps(host.seen)
    source = kiosk.catalog / "1.0.0/all.yaml"
    assert kiosk.status()["manifests"] == [{"url": url, "checksum": checksum(source)}]


def test_what_cannot_be_fetched_changes_nothing(kiosk, host):
    def refuse(url, fragment, status, trusted=True, **entry):
        env = {"SSL_CERT_FILE": host.ca if trusted else ""}
        extra = [{"url": url, **entry}]
        refused(kiosk, "1.0.0", fragment, status, env=env, additionalManifests=extra)

    good, closed = f"https://{host.address}/catalog/1.0.0/all.yaml", reserve_port()
    os.mkfifo(kiosk.directory / "pipe")
    refuse(good, "checksum mismatch", 1, checksum=WRONG)
    refuse(good, "certificate", 2, trusted=False)
    refuse(good + ".gone", "404", 1)
    refuse(f"https://127.0.0.1:{closed}/a.yaml", f"127.0.0.1:{closed}", 2)
    refuse(f"http://{host.plain_address}/a.yaml", "http:// with a checksum", 1)
    refuse("file://a.yaml", "needs an absolute path", 1)
    refuse("absent.yaml", "No such file", 2)
    refuse("pipe", "not a regular file", 2)
    refuse("catalog/1.0.0", "a directory has no checksum", 1, checksum=WRONG)
    refuse("catalog", "has no .yaml files", 1)


@pytest.mark.parametrize(
    ("spec", "fragment", "status"),
    [
        ({"version": 1.1}, "spec.version: must be a string: put it in quotes", 2),
        ({"version": "../1.0.0"}, "is not X.Y.Z", 1),
        ({"version": "1.9"}, "has no version 1.9: its latest is 1.3.0", 1),
        ({"manifests": "a.yaml"}, "spec.manifests: must be a list", 2),
        ({"manifests": ["a.yaml"]}, "spec.manifests[0]: must be a map", 2),
        ({"manifests": [{}]}, "needs a url", 1),
        ({"manifests": [{"url": "a", "URL": "b"}]}, "url and URL differ", 1),
        ({"manifests": [{"url": "a", "sha256": "b"}]}, 'unknown field "sha256"', 1),
        ({"manifests": [{"url": "a", "checksum": "0" * 64}]}, 'must be "sha256:"', 1),
        ({"metadata": {"name": None}}, "needs a kind and a metadata.name", 1),
    ],
)
def test_a_malformed_resource_is_refused(kiosk, spec, fragment, status):
    spec = {"version": "1.0.0", **spec}
    refused(kiosk, spec.pop("version"), fragment, status, **spec)


PLAIN = "apiVersion: v1\nkind: ConfigMap\nmetadata: "


@pytest.mark.parametrize(
    ("text", "fragment", "status"),
    [
        ("a: [", "bad.yaml:", 2),
        ("# nothing\n---\n", "have no resources", 1),
        ("<html>Sign in</html>", "bad.yaml:1", None),
        ("kind: ConfigMap", "needs an apiVersion and a kind", 1),
        (PLAIN + "{}", "needs a name or a generateName", 1),
        (PLAIN + "{name: a, namespace: 7}", "namespace must be a string", 2),
        (PLAIN + "{name: a, annotations: []}", "annotations must be a map", 2),
        (PLAIN + "{name: a, labels: {app.kubernetes.io/version: 1.0}}", "put it in quotes", 2),
        (PLAIN + "{name: a, labels: {app.kubernetes.io/version: devel}}", "does not fit", 1),
        (PLAIN + "{name: a, labels: {app.kubernetes.io/version: 1.01x}}", "does not fit", 1),
        (PLAIN + "{name: operand.kiosk.main}", "is the name of the operand's record", 1),
        ("{apiVersion: no.example.com/v1, kind: Nix, metadata: {name: a}}",
         "bad.yaml:1: the kind Nix is not served", 1),
    ],
)  # fmt: skip
def test_a_malformed_manifest_is_refused(kiosk, text, fragment, status):
    kiosk.write("bad.yaml", text)
    refused(kiosk, "1.0.0", fragment, status, manifests=[{"url": "bad.yaml"}])


def test_a_version_that_the_own_crd_lacks_is_refused(kiosk):
    shelf = {"apiVersion": "operand.example.com/v2", "kind": "Shelf", "metadata": {"name": "a"}}
    kiosk.write("catalog/1.1.0/more.yaml", shelf)
    refused(kiosk, "1.1.0", "does not serve operand.example.com/v2")


def test_sha256sums_must_match_the_directory(kiosk):
    sums, digits = "catalog/1.0.0/SHA256SUMS", checksum(kiosk.catalog / "1.0.0/all.yaml")[7:]
    good, zeros = f"{digits}  all.yaml\n", "0" * 64
    for text in [good, f"\ufeff# sums\r\n\r\n{digits.upper()} *./all.yaml\r\n{zeros}  notes.txt"]:
        kiosk.write(sums, text)
        assert versions(kiosk.plan("1.0.0")) == ["1.0.0"]
    for text, fragment in [
        (f"{zeros}  all.yaml\n", "checksum mismatch"),
        ("", "has no checksum for all.yaml"),
        (f"{good}{zeros}  lost.yaml\n", "lost.yaml, which is missing"),
        (f"{good}{zeros}  all.yaml\n", "two different checksums"),
        (f"{good}{zeros}\r\n", "SHA256SUMS:2: expected"),
    ]:
        kiosk.write(sums, text)
        refused(kiosk, "1.0.0", fragment)


def test_a_record_too_large_for_a_config_map_is_refused(kiosk):
    items = [config_map(f"{number}-{'x' * 240}") for number in range(3300)]
    kiosk.write("catalog/1.0.0/many.yaml", {"kind": "List", "items": items})
    refused(kiosk, "1.0.0", "size limit of 1 MiB", 2)
