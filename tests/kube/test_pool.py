"""Connections: across fork and exec, and shared by the watches of a group."""

import os
from pathlib import Path

import pytest
from cluster import ApiServer, wait_for
from reader_support import Relay, listing, replies, streams, thing

PROXY = {"resource": "proxies", "name": "cluster"}
MAPS = {"version": "v1", "resource": "configmaps"}


def descriptors(driver):
    """The flags of each, but for the standard three."""
    infos = Path(f"/proc/{driver.process.pid}/fdinfo").iterdir()
    return [int(info.read_text().split()[3], 8) for info in infos if int(info.name) > 2]


def until_current(driver, count, changes, seconds=180):
    def caught_up():
        state = driver.dispatch_group(timeout_ms=20)
        return state.current == count and state.changes >= changes and state

    assert wait_for("the watches", caught_up, seconds).changes == changes


@pytest.mark.usefixtures("each_libcurl")
def test_no_descriptor_survives_exec(client, mock):
    mock.script(replies(200, listing()), streams(), replies(200, thing("Proxy")))
    client.watch(resource="proxies")
    client.get(**PROXY)
    assert descriptors(client) and all(flags & os.O_CLOEXEC for flags in descriptors(client))


def test_a_child_leaves_its_parent_s_connections_alone(driver, cluster):
    def change(text):
        stored = cluster.seed(thing("Proxy", spec={"noProxy": text}))
        return int(stored["metadata"]["resourceVersion"])

    first = change("a")
    driver.open(kubeconfig=cluster.kubeconfig, log=2)
    driver.watch(**PROXY)
    assert driver.change() == ("cluster", None, first)
    driver.group(resource="clusteroperators", count=3)
    until_current(driver, 3, 0)
    driver.get(**PROXY)

    assert driver.fork(**PROXY).child_status == 0
    assert not driver.dispatch(timeout_ms=0).log
    assert not driver.dispatch(timeout_ms=0).ready
    second = change("b")
    answer = driver.next(timeout_ms=20_000)
    assert (int(answer.value["metadata"]["resourceVersion"]), answer.log) == (second, [])
    cluster.seed(thing("ClusterOperator", "w1"))
    until_current(driver, 3, 1)
    assert not driver.get(**PROXY).log


def test_a_group_works_where_there_is_no_http2(client, mock):
    def handle(request):
        if "watch" in request.query:
            streams()(request)
        else:
            request.reply(200, thing("Proxy", request.path.rsplit("/")[-1], 1))

    mock.script(replies(404), replies(500), handle)
    client.group(resource="proxies", count=5)
    until_current(client, 5, 5)


def test_500_watches_share_connections_through_outages(new_driver, own, tmp_path):
    def config_map(index, text):
        metadata = {"name": f"w{index}"}
        return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": text}}

    with ApiServer() as server:
        for index in range(0, 500, 10):
            server.seed(config_map(index, "first"))
        driver = new_driver()
        driver.open(kubeconfig=server.kubeconfig)
        before = driver.get(**MAPS, name="w0").bytes
        driver.group(**MAPS, count=500)
        until_current(driver, 500, 50)
        wait_for("quiet", lambda: not driver.dispatch_group(timeout_ms=200).turns)
        assert len(descriptors(driver)) + 3 <= 40
        assert (driver.dispatch_group().bytes - before) / 500 <= 30_000

        # These are larger than libcurl's buffer, and none may wait for what comes after it.
        for turn, index in enumerate(range(1, 500, 25), 1):
            server.seed(config_map(index, "x" * 500 * turn**2))
            until_current(driver, 500, 50 + turn, seconds=20)

        server.stop()
        wait_for("the outage", lambda: not driver.dispatch_group(timeout_ms=20).current)
        server.start()
        server.seed(config_map(499, "new"))
        until_current(driver, 500, 71)
        wait_for("quiet", lambda: not driver.dispatch_group(timeout_ms=200).turns)
        assert len(descriptors(driver)) + 3 <= 40

        # A link that carries nothing more is given up, with all watches on it.
        relay = own(Relay(server.port))
        driver.open(kubeconfig=server.kubeconfig, server=f"https://127.0.0.1:{relay.port}")
        driver.group(**MAPS, count=10, silence_ms=2000)
        until_current(driver, 10, 2)
        relay.go_dead()
        server.seed(config_map(5, "new"))
        until_current(driver, 10, 3)
