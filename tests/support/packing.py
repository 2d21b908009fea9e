"""Archives of the project's own making, unpacked and packed."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

import yaml

SAMPLE = Path(__file__).resolve().parents[2] / "examples/cluster"
GATHERED = "gather/image/cluster-scoped-resources/config.openshift.io"
FORMS = ["tar", "tar.gz", "tar.xz", "tar.bz2", "zip"]
START = "2031-02-01 11:00:00.123456789 +0100 CET m=+0.3\n"
END = "2031-02-01 10:05:00.123456789 +0000 UTC m=+300.3\n"


def must_gather():
    """Files by path. What must not be read comes first, before it is known for a must-gather."""
    files = {
        "gather/image/namespaces/a/pods/b/b.yaml": "{ never read",
        "gather/image/namespaces/a/pods/b/c/logs/current.log": "a line\n" * 5000,
        "gather/image/monitoring/rules.json": "{ not ours",
        "gather/timestamp": START + END,
        "__MACOSX/gather/._infrastructures.yaml": "\0\5",
    }
    return files | {f"{GATHERED}/{p.name}": p.read_text() for p in sorted(SAMPLE.iterdir())}


def insights():
    files = {}
    for path in sorted(SAMPLE.iterdir()):
        for document in yaml.safe_load_all(path.read_text()):
            for item in document.get("items", [document]):
                kind, name = item.pop("kind").lower(), item["metadata"]["name"]
                places = {"clusteroperator": f"{kind}/{name}", "clusterversion": "version"}
                item.pop("apiVersion")
                files[f"config/{places.get(kind, kind)}.json"] = json.dumps(item)
    return files


def write(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return directory


def packed(files, form):
    """The bytes of an archive that has the files in the given order."""
    out = io.BytesIO()
    if form == "zip":
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return out.getvalue()
    with tarfile.open(fileobj=out, mode=f"w:{form[4:]}") as archive:
        for name, text in files.items():
            header = tarfile.TarInfo(f"./{name}")
            header.size = len(text.encode())
            archive.addfile(header, io.BytesIO(text.encode()))
    return out.getvalue()


def pack(path, files, form):
    path.write_bytes(packed(files, form))
    return path


def header_only(name, size):
    """The start of a tar file that promises more than it has."""
    header = tarfile.TarInfo(name)
    header.size = size
    return header.tobuf(tarfile.GNU_FORMAT)
