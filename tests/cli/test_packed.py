"""A packed archive gives what the unpacked one gives, and an archive's ages are its own."""

import gzip
import os
import random
import tarfile
import threading

import packing
import pytest
from packing import END, FORMS, GATHERED, SAMPLE, START, must_gather, pack, packed, write

COMMANDS = [
    "vips -f",
    "status -o wide -f",
    "get co -f",
    "get infrastructure -o yaml -f",
    "get build cluster -f",
    "updates -f",
    "validate -o json",
    "validate --exclude namespaces --exclude monitoring",
]


def outcome(occonfig, command, path):
    run = occonfig(*command.split(), path, status=None)
    return run.returncode, *(text.replace(str(path), "PATH") for text in (run.stdout, run.stderr))


@pytest.mark.parametrize("make", [must_gather, packing.insights])
def test_each_form_gives_what_the_directory_gives(occonfig, tmp_path, make):
    directory = write(tmp_path / "unpacked", make())
    assert "192.0.2.5" in occonfig("vips", "-f", directory).stdout
    wanted = [outcome(occonfig, command, directory) for command in COMMANDS]
    for seed, form in enumerate(FORMS):
        files = list(make().items())
        if seed:
            random.Random(seed).shuffle(files)
        path = pack(tmp_path / "download", dict(files), form)
        assert [outcome(occonfig, command, path) for command in COMMANDS] == wanted


@pytest.mark.parametrize("form", FORMS)
def test_standard_input(occonfig, form):
    run = occonfig("vips", "-f", "-", stdin=packed(must_gather(), form))
    assert "192.0.2.5" in run.stdout and not run.stderr


@pytest.mark.parametrize("command", ["vips -f", "validate -o json"])
@pytest.mark.parametrize("is_packed", [True, False])
def test_a_named_pipe(occonfig, tmp_path, command, is_packed):
    text = (SAMPLE / "infrastructure.yaml").read_text()
    content = packed({"a.yaml": text}, "tar.gz") if is_packed else text.encode()
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content], daemon=True).start()
    assert "192.0.2.5" in occonfig(*command.split(), tmp_path / "pipe").stdout


def test_a_later_path_overrides_a_packed_one(occonfig, tmp_path):
    text = (SAMPLE / "infrastructure.yaml").read_text().replace("192.0.2.5", "192.0.2.99")
    archive, mine = pack(tmp_path / "a.zip", must_gather(), "zip"), tmp_path / "mine.yaml"
    mine.write_text(text)
    assert "192.0.2.99" in occonfig("vips", "-f", archive, "-f", mine).stdout
    assert "192.0.2.99" not in occonfig("vips", "-f", mine, "-f", archive).stdout


@pytest.mark.parametrize("form", ["tar", "tar.gz", "tar.xz", "zip"])
def test_a_cut_archive_gives_what_it_had(occonfig, tmp_path, form):
    files = must_gather()
    proxy = files.pop(f"{GATHERED}/proxy.yaml")
    files |= {"gather/big.log": random.Random(1).randbytes(400_000).hex()}
    whole = packed(files | {f"{GATHERED}/proxy.yaml": proxy}, form)
    (cut := tmp_path / "cut").write_bytes(whole[: len(whole) * 3 // 4])

    run = occonfig("vips", "-f", cut)
    assert "192.0.2.5" in run.stdout and "cut short" in run.stderr and "partial" in run.stderr
    assert "cut short" in occonfig("get", "proxy", "cluster", "-f", cut, status=2).stderr
    assert "cut short" in occonfig("validate", cut, status=2).stderr


def test_a_tar_file_cut_anywhere_says_so(occonfig, tmp_path):
    whole = packed({"a.yaml": (SAMPLE / "proxy.yaml").read_text(), "b.log": "b" * 1024}, "tar")
    for length in range(300, len(whole.rstrip(b"\0")) + 1, 106):
        for rounded in (length, max(512, length // 512 * 512)):
            run = occonfig("get", "proxy", "-f", "-", stdin=whole[:rounded], status=None)
            assert "cut short" in run.stderr, rounded


@pytest.mark.parametrize("command", ["vips -f", "validate"])
def test_a_file_past_the_limit_is_refused_unread(occonfig, command):
    start = packing.header_only(f"{GATHERED}/proxies.yaml", 64 * 2**20 + 1)
    assert "size limit" in occonfig(*command.split(), "-", stdin=start, status=2).stderr


def test_a_total_past_the_limit_is_refused_unread(occonfig):
    start = packing.header_only("a.log", 256 * 2**30 + 1)
    assert "256 GiB" in occonfig("vips", "-f", "-", stdin=start, status=2).stderr


def test_a_link_is_named_and_not_followed(occonfig, tmp_path):
    (write(tmp_path / "tree", must_gather()) / GATHERED / "builds.yaml").symlink_to(SAMPLE)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "tree", "tree")
    run = occonfig("get", "build", "cluster", "-f", tmp_path / "a.tar", status=2)
    assert "builds.yaml: cannot read" in run.stderr and "no links" in run.stderr


def test_compressed_text_is_no_archive(occonfig):
    text = gzip.compress((SAMPLE / "proxy.yaml").read_bytes())
    assert "unpack it" in occonfig("vips", "-f", "-", stdin=text, status=2).stderr


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "is empty; its download"),
        (b"<html>Log in</html>", "is no tar or zip archive; its download"),
        (packed({"a.tar.gz": packed(must_gather(), "tar.gz")}, "zip"), "unpack the outer one"),
    ],
    ids=["empty", "page", "twice"],
)
def test_a_download_that_is_not_what_it_should_be(occonfig, tmp_path, content, said):
    (path := tmp_path / "must-gather.tar.gz").write_bytes(content)
    assert said in occonfig("status", "-f", path, status=2).stderr


def test_an_archive_with_no_objects_says_so(occonfig):
    run = occonfig("mirrors", "a.example/b", "-f", "-", stdin=packed({"a.log": "text"}, "tar.gz"))
    assert "found no objects in <stdin>" in run.stderr


def test_the_flag_f_forgotten_or_needless(occonfig, tmp_path):
    assert "put -f before it" in occonfig("get", "co", tmp_path, status=2).stderr
    assert "put -f" not in occonfig("get", "co", "etcd", status=2).stderr
    assert "without it" in occonfig("diff", "-f", tmp_path, status=2).stderr


def test_diff_names_a_cut_once_for_all_kinds(occonfig):
    cut = packed({"a.yaml": (SAMPLE / "proxy.yaml").read_text(), "b.log": "x" * 9000}, "tar")
    said = occonfig("diff", SAMPLE, "-", stdin=cut[:6000], status=2).stderr
    assert said.count("did not compare") == 1 and "APIServer, Authentication" in said


def test_packed_crds(occonfig, tmp_path):
    crds = pack(tmp_path / "crds.tgz", {"a/crds.yaml": occonfig("crds").stdout}, "tar.gz")
    bad = "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: a}, spec: 1}"
    occonfig("validate", "--crds", crds, SAMPLE / "proxy.yaml")
    occonfig("validate", "--crds", crds, "-", stdin=bad, status=1)


def operator(name, since):
    condition = f"{{type: Available, status: 'True', lastTransitionTime: '2031-02-01T{since}:00Z'}}"
    return (
        "{apiVersion: config.openshift.io/v1, kind: ClusterOperator,"
        f" metadata: {{name: {name}}}, status: {{conditions: [{condition}]}}}}"
    )


@pytest.mark.parametrize(
    ("where", "others", "age"),
    [
        (f"{GATHERED}/clusteroperators", {"gather/timestamp": START + END}, "10m"),
        (f"{GATHERED}/clusteroperators", {"gather/image/timestamp": START}, "5m"),
        (f"{GATHERED}/clusteroperators", {"gather/timestamp": "soon"}, "2m"),
        ("config/clusteroperator", {"config/metrics": 'up{a="b"} 1 1927707300000\n'}, "20m"),
        ("config/clusteroperator", {}, "2m"),
    ],
)
def test_ages_count_to_the_capture(occonfig, tmp_path, where, others, age):
    files = {f"{where}/dns.json": operator("dns", "09:55"), **others}
    files[f"{where}/etcd.json"] = operator("etcd", "09:57")
    for path in [write(tmp_path / "a", files), pack(tmp_path / "b", files, "tar.gz")]:
        assert occonfig("get", "co", "dns", "-f", path).stdout.split()[-1] == age


def test_a_part_of_a_must_gather_is_as_old_as_the_whole(occonfig, tmp_path):
    file = f"{GATHERED}/clusteroperators/dns.yaml"
    write(tmp_path, {file: operator("dns", "09:55"), "gather/image/timestamp": START + END})
    assert occonfig("get", "co", "-f", tmp_path / file).stdout.split()[-1] == "10m"
