"""No use of the binding crashes the process, hangs it, or hides an exception."""

import contextlib
import copy
import gc
import inspect
import os
import pkgutil
import random
import re
import select
import signal
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import occonfig as oc
import pytest
from cluster import write_kubeconfig
from occonfig import v1
from python_support import API_VIPS, SAMPLE, run_script


@pytest.fixture
def fake():
    cluster = oc.FakeCluster()
    cluster.load(SAMPLE)
    return cluster


def descriptors():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))


def test_children_outlive_their_parents(fake):
    reader = fake.open()
    status = reader.get(v1.Infrastructure).status
    item = reader.list(v1.ClusterOperator)[0]
    gates = oc.read_feature_gates(reader)
    watch, derived = reader.watch(v1.Proxy), reader.derive()
    reader.close()
    fake.close()
    gc.collect()
    assert status.platform_status.openstack.api_server_internal_ips == API_VIPS
    assert item == derived.get(v1.ClusterOperator, item.name) and gates.get("NewOLM")
    assert next(watch).after == derived.get(v1.Proxy)


def test_a_finalizer_can_use_what_dies_with_it():
    output = run_script("""
        import gc

        class Owner:
            def __del__(self):
                print(self.object.name, self.reader.namespace, self.watch.next(0))
                self.watch.close()

        def make():
            parts = oc.parse("metadata: {name: alive}"), oc.FakeCluster().open()
            watch = parts[1].watch(oc.v1.Proxy)
            owner = Owner()
            owner.object, owner.reader, owner.watch, owner.cycle = *parts, watch, owner
            return owner

        make()
        gc.collect()
        until_exit = make()
    """)
    assert output == "alive default None\n" * 2


def test_calls_after_close(fake):
    before = descriptors()
    with fake.open() as reader, reader.watch(v1.Proxy) as watch:
        assert descriptors() > before
    assert descriptors() == before
    fake.close()
    for call in [
        lambda: reader.get(v1.Proxy),
        lambda: reader.namespace,
        lambda: oc.read_status(reader),
        lambda: watch.current,
        reader.derive,
        reader.__enter__,
        watch.next,
        watch.fileno,
        fake.open,
        fake.restart,
    ]:
        with pytest.raises(oc.ClosedError):
            call()
    for harmless in [reader.close, reader.cancel, watch.close, fake.close]:
        harmless()
    assert list(watch) == [] and reader.closed


def test_handles_are_not_copied_or_made_up(fake):
    for attempt in [oc.Reader, oc.Watch, lambda: copy.copy(fake.open())]:
        with pytest.raises(TypeError):
            attempt()
    with pytest.raises(TypeError, match="copy"):
        oc.apply_operand(fake.open(), oc.OperandPlan(to="1.0.0"))


def test_close_races_with_calls(fake):
    def use(call):
        with pytest.raises(oc.ClosedError):
            while True:
                call()

    before = descriptors()
    with ThreadPoolExecutor(4) as pool:
        for _ in range(40):
            with fake.open() as reader, reader.watch(v1.Proxy) as watch:
                calls = [lambda r=reader: r.list(v1.Proxy), watch.next, watch.next, watch.list]
                futures = [pool.submit(use, call) for call in calls]
                time.sleep(0.002)
            for future in futures:
                future.result(timeout=60)
    assert descriptors() == before


def test_cancel_and_deadlines_end_a_wait(fake):
    reader = fake.open()
    with pytest.raises(TimeoutError):
        reader.derive(timeout=0.01).sleep(float("inf"))
    watch = reader.watch(v1.Build)
    threading.Timer(0.01, reader.cancel).start()  # which could not run if the GIL were held
    with pytest.raises(oc.CanceledError):
        next(watch)


def test_a_watch_fits_an_event_loop(fake):
    watch = fake.open().watch(v1.Build)
    fake.put(v1.Build(metadata={"name": "cluster"}, spec={}))
    while not (change := watch.next(0)):
        assert select.select([watch], [], [], 60)[0]
    assert change.after.name == "cluster"


@contextlib.contextmanager
def ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
        yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_stops_a_wait_and_leaves_things_usable(fake):
    reader = fake.open()
    watch = reader.watch(v1.Build)
    for wait in [
        lambda: next(watch),
        lambda: reader.sleep(600),
        lambda: oc.read_feature_gates(reader, "9.9.9", wait=600),
        lambda: reader.modify(v1.Proxy, edit=lambda _: time.sleep(600)),
    ]:
        with ctrl_c():
            wait()
    reader.create(v1.Build(metadata={"name": "cluster"}, spec={}))
    assert next(watch).type == "ADDED"


def test_ctrl_c_stops_a_request_to_a_silent_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        reader = oc.connect(write_kubeconfig(tmp_path / "config", {"server": url}, {}), timeout=600)
        for request in [reader.get, reader.watch, lambda _: oc.fetch(url, timeout=600)]:
            with ctrl_c():
                request(v1.Proxy)
    assert "occonfig" not in [thread.name for thread in threading.enumerate()]


def test_ctrl_c_stops_reading_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ctrl_c():
        oc.load(tmp_path / "pipe")
    (tmp_path / "pipe").write_text("a: b")


@pytest.mark.parametrize("in_thread", [False, True])
def test_an_exception_in_a_callback_reaches_the_caller(fake, in_thread):
    def attempt():
        reader, threads = fake.open(), []
        with pytest.raises(SystemExit):
            reader.modify(v1.Proxy, edit=lambda _: threads.append(threading.get_ident()) or exit())
        with pytest.raises(TypeError, match="expected an Object"):
            reader.modify(v1.Proxy, edit=lambda _: "text")
        assert threads == [threading.get_ident()]
        assert reader.modify(v1.Proxy, edit=lambda p: reader.close() or p.remove("/spec/noProxy"))

    ThreadPoolExecutor(1).submit(attempt).result() if in_thread else attempt()
    assert [call.verb for call in fake.calls].count("update") == 1


def test_text_is_never_cut_at_a_nul(fake):
    reader, proxy = fake.open(), v1.Proxy()
    for call in [
        lambda: reader.get(v1.Proxy, "cluster\0x"),
        lambda: reader.list(v1.Proxy, label_selector="a\0"),
        lambda: oc.load(f"{SAMPLE}/proxy.yaml\0x"),
        lambda: oc.review(reader, [oc.Need("get\0x", "proxies")]),
        lambda: fake.open(groups=["system:masters\0x"]),
        lambda: proxy.find("/spec\0x"),
    ]:
        with pytest.raises(oc.ArgumentError, match=r"U\+0000"):
            call()
    assert proxy.set("/spec/x", "a\0b", allow_unknown_fields=True).find("/spec/x") == "a\0b"
    with pytest.raises(oc.ParseError):
        oc.parse(b"{}\0x")


def test_wrong_arguments_only_raise(fake, tmp_path, monkeypatch):
    """Calls all of the API, but for what waits or connects, with a seeded mix of things."""
    monkeypatch.chdir(tmp_path)
    reader, infra = fake.open().derive(), oc.load(SAMPLE / "infrastructure.yaml")
    watch, gates = reader.watch(v1.Proxy), oc.read_feature_gates(reader)
    listed = reader.list(v1.Proxy)
    things = [None, True, -1, 2**70, 1e-3, "", "a", "\udc80", b"a", [], [None], [1], ["a"], {}]
    things += [{1: object()}, object(), len, v1.Proxy, oc.Object, infra, [infra], infra.status]
    things += [listed, reader, oc.Schema(), gates, [oc.Need("get", "a")], [oc.Need(1, 2)], fake]
    owners = [
        oc,
        reader,
        watch,
        gates,
        infra,
        infra.status,
        listed,
        fake,
        oc.Schema(),
        oc.Policy([]),
    ]
    left_out = {"cancel", "close", "connect", "fetch", "next", "sleep", "read_feature_gates"}
    functions = [
        member
        for owner in owners
        for name in dir(owner)
        if name[0] != "_"
        and name not in left_out
        and inspect.isroutine(member := getattr(owner, name))
    ]
    assert len(functions) > 90

    choose = random.Random(7)
    for function in functions * 40:
        parameters = inspect.signature(function).parameters.values()
        wanted = [p for p in parameters if p.default is p.empty or choose.random() < 0.2]
        positional = [choose.choice(things) for p in wanted if p.kind < p.KEYWORD_ONLY]
        keywords = {p.name: choose.choice(things) for p in wanted if p.kind == p.KEYWORD_ONLY}
        with contextlib.suppress(oc.Error, TypeError, ValueError, OverflowError):
            function(*positional, **keywords)
    assert reader.get(v1.Infrastructure).status == infra.status


def test_exit_with_calls_in_progress():
    output = run_script("""
        import atexit, threading

        reader = oc.FakeCluster().open()
        watch = reader.watch(oc.v1.Proxy)
        for work in [watch.next, lambda: reader.sleep(600)]:
            threading.Thread(target=work, daemon=True).start()
        atexit.register(lambda: print(len(reader.list(oc.v1.Proxy))))
    """)
    assert output == "0\n"


def test_import_leaves_the_slow_parts_for_later():
    output = run_script("""
        import sys
        slow = {"occonfig.v1", "cffi", "dataclasses"}
        print("libcurl" in open("/proc/self/maps").read(), slow & {*sys.modules})
        print(*(name for name in oc.__all__ if getattr(getattr(oc, name), "__name__", "") != name))
    """)
    assert output == "False set()\nFormat ObjectLike Target\n"  # aliases have no names


def test_only_the_public_modules_look_public():
    modules = {module.name for module in pkgutil.iter_modules(oc.__path__)}
    public = {name for name in modules if not re.fullmatch(r"_.*|(\w+_)?v\d\w*", name)}
    assert public == {"pytest_plugin"}
    assert traceback.format_exception_only(oc.ClosedError, oc.ClosedError("a")) == [
        "occonfig.ClosedError: a\n"
    ]
