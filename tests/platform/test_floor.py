"""The build of `./dev floor` is made with the oldest versions that we claim, and reads a server."""

import base64
import json
import os
import re
import sys

import pytest
from platform_support import VIPS, run


def test_the_versions_are_the_floors(build_dir):
    def introspected(name):
        return json.loads((build_dir / f"meson-info/{name}.json").read_text())

    found = {entry["name"]: entry["version"] for entry in introspected("intro-dependencies")}
    assert (found["libcurl"], found["json-c"]) == ("7.76.1", "0.13.1")
    assert introspected("meson-info")["meson_version"]["full"] == "0.63.3"
    assert sys.version_info[:2] == (3, 9)

    command = build_dir / "cli/occonfig"
    assert re.search(r"GCC: .* 11\.", run("readelf", "--string-dump=.comment", command))
    loaded = re.findall(r"lib(?:curl|json-c)\S* => (\S+)", run("ldd", command))
    assert len(loaded) == 2 and all(path.startswith(sys.prefix) for path in loaded)


def credentials(server, how):
    if how == "token":
        return {"token": server.token}
    certificate, key = server.client_certificate("floor", ["system:masters"])
    files = {"client-certificate": certificate, "client-key": key}
    if how == "certificate files":
        return files
    return {f"{name}-data": base64.b64encode(files[name].read_bytes()).decode() for name in files}


@pytest.mark.parametrize("how", ["token", "certificate files", "certificate data"])
def test_vips_over_tls(how, seeded, build_dir):
    environment = {**os.environ, "KUBECONFIG": seeded.kubeconfig_for(credentials(seeded, how))}
    assert run(build_dir / "examples/openstack-vips", env=environment).split() == VIPS
