"""The loop, its election and events, awaitable calls, and what the config refers to."""

import asyncio
import gc
import itertools
import json
import os
import re
import signal
import subprocess
import threading

import occonfig
import pytest
from occonfig import Needs, v1
from peers import build_peer
from python_support import ROOT

MAPS = occonfig.Resource("v1", "configmaps")
EVENTS = occonfig.Resource("v1", "events")
LEASES = occonfig.Resource("coordination.k8s.io/v1", "leases")
USER = "system:serviceaccount:default:shop"


def core(kind, name, namespace="default", **data):
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "data": data}


@pytest.fixture
def fake():
    with occonfig.FakeCluster() as made:
        made.load(ROOT / "examples/cluster")
        made.put(core("ConfigMap", "a", k="1"), core("ConfigMap", "b", k="1"))
        yield made


def holder(fake):
    return fake.open().get(LEASES, "lock").find("/spec/holderIdentity")


def test_async_for_elects_retries_and_records_under_its_own_needs(fake, caplog):
    loop = occonfig.Loop(fake.open(USER), name="shop", needs=Needs.events("default"))
    maps = loop.watch(MAPS, namespace="default")
    loop.elect("lock", identity="me")
    fake.grant(USER, [*loop.needs, occonfig.Need("patch", "configmaps", group="")])
    seen = []

    async def operate():
        async for work in loop:
            with work:
                seen.append((work.name, work.failures))
                assert loop.leader and loop.filled and holder(fake) == "me"
                current = maps.get(work.name, namespace=work.namespace)
                if work.name == "a" and not work.failures:
                    raise KeyError("a bug")
                if work.name == "a":
                    await work.reader.aio.patch(MAPS, "b", patch={"data": {"k": "2"}})
                elif current.find("/data/k") == "2":
                    loop.event(current, "Changed", "100% sure", warning=True)
                    loop.stop()

    asyncio.run(operate())
    assert [each for each in seen if each[0] == "a"] == [("a", 0), ("a", 1)]
    assert seen[-1] == ("b", 0)
    assert "KeyError: 'a bug'" in caplog.text and "AssertionError" not in caplog.text
    assert holder(fake) == ""
    (event,) = fake.open().list(EVENTS)
    assert [event.find(f"/{key}") for key in ("type", "message")] == ["Warning", "100% sure"]


def test_canceling_the_task_releases_the_lease(fake):
    async def operate(started):
        with occonfig.Loop(fake.open()) as loop:
            loop.elect("lock")
            loop.enqueue("key")
            async for work in loop:
                started.set()
                await work.reader.aio.call(occonfig.Reader.sleep, 3600)

    async def main():
        started = asyncio.Event()
        task = asyncio.ensure_future(operate(started))
        await started.wait()
        assert holder(fake)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert holder(fake) == ""


def test_for_ends_on_a_signal_and_on_break(fake):
    before = len(os.listdir("/proc/self/fd")), threading.active_count()
    with occonfig.Loop(fake.open()) as loop:
        loop.watch(v1.Proxy, key="config")
        previous = signal.signal(signal.SIGUSR1, lambda *_: loop.stop())
        try:
            assert [signal.raise_signal(signal.SIGUSR1) or work.key for work in loop] == ["config"]
        finally:
            signal.signal(signal.SIGUSR1, previous)

    with occonfig.Loop(fake.open()) as loop:
        loop.watch(MAPS)
        loop.elect("lock")
        for work in loop:
            with pytest.raises(occonfig.ArgumentError, match="running"):
                loop.dispatch(print)
            kept = work
            break
        assert holder(fake) == ""
    with pytest.raises(occonfig.ClosedError):
        kept.requeue()
    gc.collect()
    after = len(os.listdir("/proc/self/fd")), threading.active_count()
    assert after[0] <= before[0] and after[1] <= before[1]


def test_a_test_moves_the_clock_and_dispatches(fake):
    now, seen = [1.8e9], []

    def reconcile(work):
        seen.append(work.key)
        work.requeue(60)

    with occonfig.Loop(fake.open(), clock=lambda: now[0]) as loop:
        loop.watch(MAPS, key=lambda change: [f"{change.type} {change.object.find('/data/k')}"])
        loop.elect("lock")
        for step, keys in [(0, ["ADDED 1"]), (59, []), (1, ["ADDED 1"])]:
            now[0] += step
            loop.dispatch(reconcile)
            assert seen == keys
            seen.clear()
        loop.check()
        now[0] += 107
        with pytest.raises(occonfig.ConflictError, match="lost the lease"):
            loop.dispatch(reconcile)


def test_an_exception_in_a_callback_ends_the_iteration(fake):
    with occonfig.Loop(fake.open()) as loop:
        loop.watch(MAPS, key=lambda _: [1 / 0])
        with pytest.raises(ZeroDivisionError):
            list(loop)


def test_new_settings_are_told_or_stop_the_loop(fake):
    told = []
    with occonfig.Loop(fake.open()) as loop:
        loop.watch_feature_gates(changed=lambda *sides: told.append(sides))
        loop.watch_tls()
        loop.enqueue("change")
        for work in loop:
            profile = {"type": "Old", "old": {}, "intermediate": None}
            work.reader.patch(v1.APIServer, patch={"spec": {"tlsSecurityProfile": profile}})
    assert told == [(None, occonfig.read_feature_gates(fake.open()))]


def test_references_are_read_and_followed(fake):
    managed = "openshift-config-managed"
    fake.put(
        core("ConfigMap", "trusted-ca-bundle", managed, **{"ca-bundle.crt": "pem"}),
        core("ConfigMap", "kube-cloud-config", managed, **{"cloud.conf": "ini"}),
        core("Secret", "login", k="AP8="),
    )
    fake.grant(
        USER,
        Needs.trusted_ca() + Needs.cloud_config() + Needs.secret("default", "login", "get,watch"),
    )
    reader, read = fake.open(USER), []
    assert (occonfig.read_trusted_ca(reader), occonfig.read_cloud_config(reader)) == (
        b"pem",
        b"ini",
    )

    with occonfig.Loop(reader) as loop:
        loop.enqueue("key")
        for work in loop:
            read.append(occonfig.read_secret(work.reader, "login", "k", follow=work))
            fake.put(core("Secret", "login", k="eA=="))
            if len(read) == 2:
                loop.stop()
    assert read == [b"\0\xff", b"x"]


def test_a_watch_is_iterated_and_closed_from_another_task(fake):
    async def main():
        reader = fake.open()
        watch = await reader.aio.watch(MAPS, "a")
        asyncio.get_running_loop().call_soon(fake.put, core("ConfigMap", "a", k="2"))
        types = []
        async for change in watch:
            types.append(change.type)
            if change.before:
                asyncio.get_running_loop().call_soon(watch.close)
        with pytest.raises(occonfig.NotFoundError):
            await reader.aio.get(MAPS, "absent")
        return types

    assert asyncio.run(main()) == ["ADDED", "MODIFIED"]


def test_a_report_takes_options(fake):
    fake.grant(USER, Needs.operator_report("shop"))
    wanted = v1.ClusterOperator(metadata={"name": "shop"})
    options = occonfig.ReportOptions(reason="Quota", inertia=60, remove=["Upgradeable"])
    for now, degraded in [(0, "AsExpected"), (60, "Quota")]:
        stored = occonfig.report_operator(
            fake.open(USER), wanted, "failed", now=1.8e9 + now, options=options
        )
        assert occonfig.get_condition(stored, "Degraded").reason == degraded
    assert occonfig.get_condition(stored, "Upgradeable") is None


def test_a_pod_with_an_owner_and_a_finalizer_is_evicted(fake):
    reader, pods = fake.open(), occonfig.Resource("v1", "pods")
    owner = reader.get(MAPS, "a")
    pod = occonfig.parse(
        "{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: default},"
        " spec: {containers: [{name: a, image: a}]}}"
    )
    pod = reader.create(occonfig.add_finalizer(occonfig.add_owner(pod, owner), "example.com/a"))
    assert occonfig.has_owner(pod, owner) and occonfig.has_finalizer(pod, "example.com/a")
    assert not occonfig.has_owner(occonfig.remove_owner(pod, owner), owner)
    assert not occonfig.belongs_to_node(pod) and not occonfig.is_deleting(pod)

    occonfig.evict(reader, pod)
    assert occonfig.is_deleting(pod := reader.get(pods, "p"))
    reader.update(occonfig.remove_finalizer(pod, "example.com/a"))
    assert len(reader.list(pods)) == 0


@pytest.mark.toolchain
def test_the_needs_are_those_of_the_header():
    header = (ROOT / "include/occonfig/needs.h").read_text()
    for macro, parameters in re.findall(r"#define OCCONFIG_NEEDS_(\w+)\((.*?)\)", header):
        names = [name.rstrip("_") for name in re.findall(r"\w+", parameters)]
        use = f"OCCONFIG_NEEDS_{macro}({', '.join(map(json.dumps, names))})"
        text = re.sub("#include.*", "", header) + use
        expanded = subprocess.check_output(["cpp", "-P"], input=text, text=True)
        rows = json.loads(
            f"[{expanded}]".replace("{", "[").replace("}", "]").replace("NULL", "null")
        )
        ours = getattr(Needs, macro.lower())(**{name: name for name in names})
        assert [
            [n.verbs, n.resource, n.name, n.subresource, n.group, n.namespace] for n in ours
        ] == rows


ENTRIES = """
    * *. . example.com .example.com *.example.com *example.com EXAMPLE.com example.com. ample.com
    example.com:443 example.com: :443 .example.com:8080 *:443 [example.com]:443 example.com:0443 com
    192.0.2.5 192.0.2.5:80 192.0.2.0/24 192.0.2.9/24 192.0.2.0/33 0.0.0.0/0 .2.5 192.0.02.5 ::/0
    2001:db8::5 2001:DB8:0::5 [2001:db8::5] [2001:db8::5]:443 2001:db8::/64 2001:db8::5:443
    ::ffff:192.0.2.5 ::ffff:192.0.2.0/120 ::ffff:0:0/90 fe80::/10 https://example.com
"""
HOSTS = """
    example.com a.example.com A.Example.COM badexample.com example.com. localhost LOCALHOST
    a.localhost 127.9.9.9 [::1] [::ffff:127.0.0.1] 192.0.2.5 192.0.3.5 [::ffff:192.0.2.5]
    [2001:db8::5] [2001:db9::5] [fe80::1%25eth0] user:word@example.com
"""


@pytest.mark.toolchain
def test_a_url_goes_through_the_proxy_as_in_go(tmp_path):
    lists = [*ENTRIES.split(), "", " b , example.com\t,", "b example.com", "b,,*"]
    places = itertools.product(["http", "HTTPS", "ftp"], HOSTS.split(), ["", ":443", ":8080"])
    cases = list(itertools.product(lists, ["{}://{}{}/x".format(*place) for place in places]))
    answers = subprocess.check_output(
        build_peer("noproxy", tmp_path), input=json.dumps(cases).encode()
    )

    def proxied(no_proxy, url):
        settings = occonfig.ProxySettings(http_proxy="p", https_proxy="p", no_proxy=no_proxy)
        return settings.proxy_for(url) is not None

    assert [case for case, go in zip(cases, json.loads(answers)) if proxied(*case) != go] == []
    with pytest.raises(occonfig.ParseError):
        proxied("", "example.com/x")
