"""What only a live reader has: ways to connect, the log, and life after fork."""

import logging

import occonfig as oc
import pytest
from occonfig import Resource, v1
from python_support import run_script
from reader_support import TOKEN, listing, replies, status, streams, thing

MAPS = Resource("v1", "configmaps")


@pytest.fixture
def reader(cluster):
    with oc.connect(server=cluster.url, token=cluster.token, ca_file=cluster.ca) as opened:
        yield opened


def test_ways_to_connect(cluster, reader):
    text = cluster.kubeconfig.read_text()
    named = {"server": cluster.url, "tls_server_name": "api.test", "ca": cluster.ca.read_text()}
    for each in [reader, oc.connect(kubeconfig_text=text), oc.connect(cluster.kubeconfig, **named)]:
        assert each.get_path("/api")["versions"] == ["v1"]
        assert each.server == cluster.url
    assert oc.FakeCluster().open().server is None


def test_warnings_and_requests_are_logged(cluster, reader, caplog):
    cluster.seed(thing("Proxy"))
    typo = {"spec": {"httpsProxi": "a"}}
    with caplog.at_level(logging.DEBUG, "occonfig"):
        reader.patch(v1.Proxy, patch=typo)
    assert caplog.record_tuples == [
        ("occonfig", logging.DEBUG, 'patch proxies.config.openshift.io "cluster": 200'),
        ("occonfig", logging.WARNING, 'unknown field "spec.httpsProxi"'),
    ]
    with pytest.raises(oc.InvalidError, match="httpsProxi"):
        reader.patch(v1.Proxy, patch=typo, strict=True)


def test_posts_patches_and_preconditions(cluster, reader):
    request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest"}
    accounts, name = Resource("v1", "serviceaccounts"), cluster.service_account().name
    assert reader.post(accounts, name, subresource="token", body=request).find("/status/token")

    made = reader.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}})
    steps = [{"op": "add", "path": "/data", "value": {"a": "b"}}]
    assert reader.patch(MAPS, name, patch=steps, patch_type="json").find("/data/a") == "b"
    with pytest.raises(oc.ConflictError):
        reader.delete(MAPS, name, if_resource_version=made.find("/metadata/resourceVersion"))
    reader.delete(MAPS, name, if_uid=made.find("/metadata/uid"), propagation="orphan")
    assert reader.get(MAPS, name).find("/metadata/finalizers") == ["orphan"]


def test_ctrl_c_during_a_message_is_not_lost(mock, tmp_path, caplog):
    class Interrupted(logging.Handler):
        def emit(self, record):
            raise KeyboardInterrupt

    empty = replies(200, listing())
    mock.script(empty, streams(("ERROR", status(410))), empty, streams())
    watch = oc.connect(mock.kubeconfig(tmp_path)).watch(v1.Proxy, label_selector="a=b")
    logger, handler = logging.getLogger("occonfig"), Interrupted()
    logger.addHandler(handler)
    try:
        with caplog.at_level(logging.INFO, "occonfig"), pytest.raises(KeyboardInterrupt):
            watch.next(timeout=30)
    finally:
        logger.removeHandler(handler)


def test_opening_a_watch_has_its_own_timeout(mock):
    mock.handler = lambda request: request.hang()
    with pytest.raises(oc.TimedOutError):
        oc.connect(server=mock.url, token=TOKEN, ca_file=mock.ca).watch(v1.Proxy, fill_timeout=0.05)


def test_a_child_that_exits_leaves_the_watch_running(cluster):
    cluster.seed(thing("Proxy"))
    script = """
import os, sys, occonfig
from occonfig import v1

reader = occonfig.connect(sys.argv[1])
watch = reader.watch(v1.Proxy)
watch.next()
if not os.fork():
    reader.get(v1.Proxy)
    watch.close()
    sys.exit()
assert os.wait()[1] == 0
reader.patch(v1.Proxy, patch={"spec": {"noProxy": "after"}})
assert watch.next(timeout=30).after.spec.no_proxy == "after"
"""
    run_script(script, cluster.kubeconfig)


def test_no_thread_that_could_hold_a_lock_at_a_fork_outlasts_its_call(cluster):
    script = """
import ctypes, os, sys, threading

# OpenSSL takes locks in a destructor of this kind. This one takes its time.
libc, key = ctypes.CDLL(None), ctypes.c_uint()
assert libc.pthread_key_create(ctypes.byref(key), libc.usleep) == 0
slowed, delay = [], ctypes.c_void_p(200_000)
threading.settrace(lambda *_: slowed.append(libc.pthread_setspecific(key, delay)))

before = os.listdir("/proc/self/task")
oc.connect(sys.argv[1]).get_path("/api")
assert set(slowed) == {0}
assert os.listdir("/proc/self/task") == before
"""
    run_script(script, cluster.kubeconfig)
