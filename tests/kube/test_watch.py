"""A watch through each thing that can happen to it, as scripted by a mock."""

import itertools
import json
import select
import subprocess
import threading
import time

import pytest
from cluster import wait_for
from reader_support import listing, replies, status, streams, thing

ALL = {"resource": "proxies"}
ONE = {"resource": "proxies", "name": "cluster"}
DENIED = replies(403, status(403, "unknown"))
ABSENT = replies(404, status(404, details={"name": "cluster"}))


def proxy(name, version, **metadata):
    return thing("Proxy", name, version, metadata=metadata)


def found(version):
    return replies(200, proxy("cluster", version))


def watched_from(mock):
    return [r.query.get("resourceVersion") for r in mock.requests if r.verb == "watch"]


@pytest.mark.parametrize(
    "expiry",
    [
        replies(410, status(410)),
        streams(("ERROR", status(410))),
        streams(("ERROR", status(504, "Too large resource version"))),
        streams(("SURPRISE", {})),
    ],
    ids=["status", "event", "future", "garbage"],
)
def test_after_a_gap_the_difference_is_reported(client, mock, expiry):
    old = [proxy("changed", 1), proxy("gone", 2), proxy("remade", 3), proxy("same", 4)]
    new = [proxy("added", 5), proxy("changed", 6), proxy("remade", 7, uid="new"), proxy("same", 4)]
    mock.script(
        replies(200, listing(*old, version=4)),
        expiry,
        replies(200, listing(*new, version=8)),
        streams(("DELETED", proxy("same", 9))),
    )
    client.watch(**ALL)
    assert [client.change() for _ in range(10)][4:] == [
        ("added", None, 5),
        ("changed", 1, 6),
        ("gone", 2, None),
        ("remade", 3, None),
        ("remade", None, 7),
        ("same", 4, None),
    ]
    assert watched_from(mock) == ["4", "8"]
    assert client.cached().value["items"] == new[:3]
    assert client.cached(name="added").value == new[0]
    client.cached(name="gone", expect="ENOTFOUND")
    client.check()


@pytest.mark.parametrize("then", ["end", "cut", "hang"])
def test_a_broken_watch_resumes_from_its_last_bookmark(client, mock, then):
    bookmark = {"kind": "Proxy", "metadata": {"resourceVersion": "7"}}
    mock.script(
        replies(200, listing()),
        streams(("ADDED", proxy("a", 2)), ("BOOKMARK", bookmark), then=then),
        streams(("MODIFIED", proxy("a", 8))),
    )
    client.watch(**ALL, silence_ms=1000 if then == "hang" else 0)
    assert [client.change(), client.change()] == [("a", None, 2), ("a", 2, 8)]
    assert (mock.verbs(), watched_from(mock)) == (["list", "watch", "watch"], ["1", "7"])


def test_events_need_not_line_up_with_chunks(client, mock):
    lines = [json.dumps({"type": "ADDED", "object": proxy(name, 2)}) for name in "abc"]
    text = "\r\n\n".join(lines).encode()

    def dribble(request):
        request.begin()
        for piece in [text[:10], text[10:50], text[50:], b""]:
            request.chunk(piece)
            time.sleep(0.01)

    mock.script(replies(200, listing()), dribble, streams())
    client.watch(**ALL)
    assert [client.change()[0] for _ in lines] == ["a", "b", "c"]


def test_the_size_limit_is_for_each_event(driver, mock, tmp_path):
    def many_then_endless(request):
        request.begin()
        for version in range(2, 102):
            request.event("MODIFIED", proxy("a", version))
        while True:
            request.chunk(b" " * 1000)

    mock.script(replies(200, listing()), many_then_endless, lambda request: request.hang())
    driver.open(kubeconfig=mock.kubeconfig(tmp_path), max_bytes=1000)
    driver.watch(**ALL)
    assert [driver.change()[2] for _ in range(100)] == list(range(2, 102))
    wait_for(
        "a fault", lambda: driver.dispatch(timeout_ms=50) and driver.check(expect=None).message
    )
    assert "size limit" in driver.check(expect="ELIMIT").message


@pytest.mark.parametrize("failure", [replies(500), replies(410), streams(then="end")])
def test_failures_are_retried_ever_more_slowly(client, mock, failure):
    mock.handler = lambda r: failure(r) if r.verb == "watch" else r.reply(200, listing())
    client.watch(**ALL)
    start = time.monotonic()
    while mock.verbs().count("watch") < 6:
        client.dispatch(timeout_ms=50)
    assert time.monotonic() - start >= 0.7  # at least half of 0.1 + 0.2 + 0.4 + 0.8


def test_the_descriptor_is_readable_only_with_work_to_do(client, mock):
    def hang_in_the_relist(request):
        mock.handler = lambda request: request.hang()
        streams(("ADDED", proxy("b", 2)), ("ERROR", status(410)))(request)

    mock.script(replies(200, listing(proxy("a", 1))), hang_in_the_relist)
    client.watch(**ALL)
    turns = []

    def is_quiet():
        turns.append(client.dispatch(timeout_ms=100))
        return len(mock.requests) == 3 and not turns[-1].ready

    wait_for("the descriptor to go quiet", is_quiet, 30)
    assert sum(turn.changes for turn in turns) == 2
    assert client.check(expect="ESERVER").status == 410
    assert client.next(timeout_ms=0).value is None


@pytest.mark.parametrize(
    ("limit", "code"), [("cancel_after", "ECANCELED"), ("deadline", "ETIMEOUT")]
)
def test_a_wait_ends_with_its_reader(client, mock, limit, code):
    mock.handler = lambda r: streams()(r) if r.verb == "watch" else r.reply(200, listing())
    if client.watch(**ALL, **{f"{limit}_ms": 300}, expect=None).code != code:
        client.next(timeout_ms=-1, expect=code)
        assert client.dispatch(timeout_ms=60_000, expect=code).ready
    client.list(**ALL)


def test_with_only_get_a_name_is_polled(client, mock):
    states = [found(1), found(1), found(2), ABSENT, found(5)]
    mock.handler = lambda r: (states.pop(0) if r.verb == "get" and states else DENIED)(r)
    assert client.watch(**ONE, poll_interval_ms=10).polling
    changes = [client.change()[1:] for _ in range(4)]
    assert changes == [(None, 1), (1, 2), (2, None), (None, 5)]
    assert "list" not in mock.verbs()


def test_a_denied_name_asks_for_get_and_a_denied_resource_for_list(client, mock):
    mock.handler = DENIED
    assert 'verbs: ["get"]' in client.watch(**ONE, expect="EFORBIDDEN").message
    assert 'verbs: ["list"]' in client.watch(**ALL, expect="EFORBIDDEN").message
    assert mock.verbs() == ["get", "list", "list"]
    client.watch(**ONE, labels="a=b", expect="EARGUMENT")


def test_a_denial_while_the_server_starts_does_not_last(client, mock):
    empty = replies(200, listing())
    mock.script(empty, streams(then="end"), DENIED, empty, streams(("ADDED", proxy("a", 2))))
    client.watch(**ALL, poll_interval_ms=3_600_000)
    assert client.change() == ("a", None, 2)
    assert not client.check().polling


def test_opening_waits_out_an_overloaded_server(client, mock):
    mock.script(replies(429, Retry_After=0), replies(200, listing()), streams())
    client.watch(**ALL)
    mock.handler = replies(429, Retry_After=3600)
    client.watch(**ALL, expect="ESERVER")


@pytest.mark.parametrize(
    ("second", "change", "resumed_from"),
    [(ABSENT, (1, None), None), (found(2), (1, 2), "2")],
    ids=["deleted", "changed"],
)
def test_nothing_is_lost_between_a_get_and_its_watch(client, mock, second, change, resumed_from):
    gets = [found(1), second]
    mock.handler = lambda r: (streams() if r.verb == "watch" else gets[len(mock.requests) > 1])(r)
    client.watch(**ONE)
    assert [client.change()[1:], client.change()[1:]] == [(None, 1), change]
    assert watched_from(mock) == [None, resumed_from]


def test_an_older_server_is_watched_the_older_way(client, mock):
    events = [("ADDED", proxy("cluster", 1)), ("MODIFIED", proxy("cluster", 2))]
    mock.script(found(1), replies(422, status(422)), streams(*events), found(1))
    client.watch(**ONE)
    assert [client.change()[1:], client.change()[1:]] == [(None, 1), (1, 2)]
    assert ["sendInitialEvents" in r.query for r in mock.requests] == [False, True, False, False]


def test_memory_is_flat_over_many_reconnections(client, mock):
    versions, flowing = itertools.count(2), threading.Event()

    def handle(request):
        version = next(versions)
        event = ("MODIFIED", proxy("a", version))
        if request.verb == "list":
            request.reply(200, listing(proxy("a", version), version=version))
        elif version % 5 == 3 and not flowing.is_set():  # after a cut, so on a new connection
            request.begin()
            request.event("MODIFIED", proxy("a", version, labels={"held": "yes"}))
            flowing.wait(120)
            request.chunk(b"")
        elif version % 5 == 0:
            streams(event, ("ERROR", status(410)))(request)
        else:
            streams(event, then="cut" if version % 5 == 2 else "end")(request)

    def change():
        return client.next(timeout_ms=60_000, skip_ms=10_000)

    def memory_after(changes):
        """Taken while the server holds a watch open, so that there is just that one request."""
        flowing.set()
        for _ in range(changes):
            change()
        flowing.clear()
        while "labels" not in (answer := change()).value["metadata"]:
            pass
        return answer.bytes

    mock.handler = handle
    client.watch(**ALL)
    early, late = memory_after(30), memory_after(100)
    flowing.set()
    assert late < early + 10_000


@pytest.mark.parametrize("ending", ["expired", "end", "cut"])
def test_watches_that_keep_ending_after_an_event_are_slowed(client, mock, ending):
    versions = itertools.count(2)

    def handle(request):
        event = ("MODIFIED", proxy("a", next(versions)))
        if request.verb == "list":
            request.reply(200, listing())
        elif ending == "expired":
            streams(event, ("ERROR", status(410)))(request)
        else:
            streams(event, then=ending)(request)

    mock.handler = handle
    start = time.monotonic()
    client.watch(**ALL)
    while mock.verbs().count("watch") < 9:
        client.dispatch(timeout_ms=50)
    least = {"expired": 0.05 + 0.1 + 0.2 + 0.4}.get(ending, 4 * 0.05)
    assert time.monotonic() - start >= least - 0.01


def test_watches_do_not_all_end_at_once(client, mock):
    mock.handler = lambda r: streams()(r) if r.verb == "watch" else r.reply(200, listing())
    for _ in range(10):
        client.watch(**ALL)
    seconds = {int(r.query["timeoutSeconds"]) for r in mock.requests if r.verb == "watch"}
    assert len(seconds) > 2 and all(45 <= each <= 75 for each in seconds)


def test_a_list_s_memory_goes_with_its_objects(client, mock):
    listed = [proxy(f"p{index}", 1, annotations={"a": "x" * 1000}) for index in range(2000)]
    deletions = [("DELETED", each) for each in listed[20:]]
    mock.script(replies(200, listing(*listed)), streams(*deletions))
    empty = client.check(expect=None).bytes
    full = client.watch(**ALL).bytes
    wait_for("the deletions", lambda: drained(client))
    assert client.cached().value["items"] == sorted(
        listed[:20], key=lambda p: p["metadata"]["name"]
    )
    assert client.check().bytes - empty < (full - empty) / 3


def drained(client):
    client.dispatch(timeout_ms=50)
    return client.cached(name="p1999", expect=None).code == "ENOTFOUND"


def test_opening_has_a_deadline(client, mock):
    mock.handler = lambda request: request.hang()
    client.watch(**ALL, fill_timeout_ms=50, expect="ETIMEOUT")
    client.watch(version="v1", resource="nodes", name="a", fill_timeout_ms=50, expect="ETIMEOUT")


def test_a_watch_outlives_the_deadline_of_its_opening(client, mock):
    mock.script(replies(200, listing()), streams(then="end"), streams(("ADDED", proxy("a", 2))))
    client.watch(**ALL, fill_timeout_ms=60_000)
    assert client.next(timeout_ms=60_000, skip_ms=61_000).value == proxy("a", 2)


def test_the_command_reports_an_outage_that_follows_an_expiry(build_dir, mock, tmp_path):
    mock.script(replies(200, listing()), streams(("ERROR", status(410))), replies(503))
    command = [build_dir / "cli/occonfig", "get", "proxies", "--watch"]
    command += ["--kubeconfig", mock.kubeconfig(tmp_path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            assert select.select([process.stderr], [], [], 30)[0]
            assert b"answered 503" in process.stderr.readline()
        finally:
            process.terminate()
