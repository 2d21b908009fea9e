"""A copy of the project's schema, tools and headers for a test to change."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = ["abi", "docs", "include", "lib", "schema", "tools"]


class Tree:
    def __init__(self, root):
        self.root = root
        for part in PARTS:
            shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "meson.build", root)

    def tool(self, name, *args, status=0):
        """Runs a script of the copy's tools/, and returns what it wrote to standard error."""
        command = [sys.executable, self.root / "tools" / name, *args]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr

    def text(self, name):
        return (self.root / name).read_text()

    def import_release(self, *crds, status=0):
        """Imports the CRDs as release 99.0."""
        release = self.root / "upstream/99.0"
        shutil.rmtree(release, ignore_errors=True)
        (release / "crds").mkdir(parents=True)
        for number, document in enumerate(crds):
            (release / f"crds/{number}.yaml").write_text(json.dumps(document))
        tables = {
            "capabilitySets": {"vCurrent": ["Console"]},
            "tlsProfiles": {"Modern": {"minTLSVersion": "VersionTLS13", "ciphers": []}},
        }
        (release / "tables.json").write_text(json.dumps(tables))
        return self.tool("import_release.py", release, status=status)


def crd(kind, plural, spec, feature_set=None):
    """A CRD whose spec has those properties."""
    schema = {
        "type": "object",
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            "spec": {"type": "object", "properties": spec},
        },
    }
    annotations = {"release.openshift.io/feature-set": feature_set} if feature_set else {}
    return {
        "kind": "CustomResourceDefinition",
        "metadata": {"annotations": annotations},
        "spec": {
            "group": "config.openshift.io",
            "names": {"kind": kind, "plural": plural},
            "scope": "Cluster",
            "versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}],
        },
    }
