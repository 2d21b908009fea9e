"""The standard library's unpacking gives what the directory gives."""

import gzip
import os
import random
import threading

import occonfig as oc
import packing
import pytest
from occonfig import v1
from packing import FORMS, GATHERED, must_gather, pack, packed, write
from python_support import API_VIPS, SAMPLE


def contents(path):
    with oc.open_archive(path) as reader:
        kinds = [v1.Infrastructure, v1.ClusterOperator, v1.ClusterVersion, v1.Proxy]
        return reader.archive_summary, [list(reader.list(kind)) for kind in kinds]


def through_a_pipe(tmp_path, content):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content], daemon=True).start()
    return oc.open_archive(tmp_path / "pipe")


@pytest.mark.parametrize("make", [must_gather, packing.insights])
@pytest.mark.parametrize("form", FORMS)
def test_each_form(tmp_path, make, form):
    summary, objects = contents(write(tmp_path / "unpacked", make()))
    assert all(objects) and not summary.partial
    assert contents(pack(tmp_path / "download", make(), form)) == (summary, objects)


def test_the_time_of_capture(tmp_path):
    summary, _ = contents(pack(tmp_path / "a", must_gather(), "zip"))
    assert summary.captured == "2031-02-01T10:05:00Z"
    assert contents(SAMPLE)[0].captured is None


@pytest.mark.parametrize("form", ["tar", "tar.xz", None])
def test_a_pipe(tmp_path, form):
    content = packed(must_gather(), form) if form else (SAMPLE / "infrastructure.yaml").read_bytes()
    assert oc.vips(through_a_pipe(tmp_path, content).get(v1.Infrastructure)).api == API_VIPS


@pytest.mark.parametrize("form", ["tar", "tar.gz", "tar.xz"])
def test_a_cut_archive(tmp_path, form):
    files = must_gather() | {"gather/big.log": random.Random(1).randbytes(400_000).hex()}
    whole = packed(files, form)
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 3 // 4])
    reader = oc.open_archive(tmp_path / "cut")
    assert reader.archive_summary.partial
    assert oc.vips(reader.get(v1.Infrastructure)).api == API_VIPS
    with pytest.raises(oc.FileError, match="cut short"):
        reader.get(v1.Build)


def test_a_tar_file_that_ends_between_two_files(tmp_path):
    whole = packed({"a.yaml": (SAMPLE / "proxy.yaml").read_text(), "b.log": "b"}, "tar")
    (tmp_path / "cut").write_bytes(whole[:1024])
    assert "cut short" in oc.open_archive(tmp_path / "cut").archive_summary.faults[0].message


@pytest.mark.parametrize("text", [b"", b"a: 1\n", b"a: 1\n" * 1000], ids=len)
def test_compressed_text_is_no_archive(tmp_path, text):
    (tmp_path / "a.gz").write_bytes(gzip.compress(text))
    with pytest.raises(oc.UnsupportedError, match=r"\(gzip\), but no tar archive is found in it"):
        oc.open_archive(tmp_path / "a.gz")


def test_an_archive_that_is_cut_in_its_first_header(tmp_path):
    (tmp_path / "cut").write_bytes(packed(must_gather(), "tar.gz")[:60])
    with pytest.raises(oc.FileError, match="cut short"):
        oc.open_archive(tmp_path / "cut")


def test_refusals(tmp_path):
    (tmp_path / "big").write_bytes(packing.header_only(f"{GATHERED}/proxies.yaml", 2**30))
    with pytest.raises(oc.LimitError, match="proxies.yaml is longer than 64 MiB"):
        oc.open_archive(tmp_path / "big")
    (tmp_path / "cut").write_bytes(packed(must_gather(), "zip")[:-30])
    with pytest.raises(oc.FileError, match="its index cannot be read"):
        oc.open_archive(tmp_path / "cut")
    with pytest.raises(oc.UnsupportedError, match="unpack it"):
        through_a_pipe(tmp_path, packed({"a": ""}, "zip"))


def test_a_fake_loads_a_packed_archive(tmp_path):
    fake = oc.FakeCluster()
    fake.load(pack(tmp_path / "a", packing.insights(), "tar.gz"))
    assert oc.vips(fake.open().get(v1.Infrastructure)).api == API_VIPS
    with pytest.raises(oc.ParseError, match="b.yaml"):
        fake.load(pack(tmp_path / "b", must_gather(), "zip"))
