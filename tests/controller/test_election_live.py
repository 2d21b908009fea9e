"""Our elector and client-go's compete for one Lease on a real server, and never lead at once.

Each candidate prints moments at which it leads, by the machine's one monotonic clock. A term lasts
from its first moment to its last, so a slow machine can only shorten one. OCCONFIG_ROUNDS=20 runs
a longer contest.
"""

import itertools
import os
import signal
import subprocess
import threading
import time

import pytest
from cluster import wait_for, write_kubeconfig
from peers import build_peer
from reader_support import Relay

ROUNDS = int(os.environ.get("OCCONFIG_ROUNDS", "4"))
LEASE_MS, RENEW_MS, RETRY_MS = 2000, 1000, 200

pytestmark = pytest.mark.toolchain


class Link(Relay):
    """While it is frozen nothing passes, and the connections of that time stay dead for good."""

    def __init__(self, port):
        self.thawed = threading.Event()
        self.thawed.set()
        super().__init__(port)

    def _forward(self, client):
        self.thawed.wait()
        super()._forward(client)

    def freeze(self):
        self.thawed.clear()
        self.go_dead()


class Candidate:
    def __init__(self, name, program, cluster, directory):
        self.name, self.program, self.link = name, program, Link(cluster.port)
        server = {
            "server": f"https://127.0.0.1:{self.link.port}",
            "certificate-authority": cluster.ca,
        }
        self.kubeconfig = write_kubeconfig(
            directory / f"{name}.json", server, {"token": cluster.token}
        )
        self.terms, self.latest, self.lives = {}, 0, 0
        self.start()

    def start(self):
        self.lives += 1
        identity = f"{self.name}-{self.lives}"
        self.process = subprocess.Popen(
            [self.program, "contest", identity, *map(str, [LEASE_MS, RENEW_MS, RETRY_MS])],
            env={**os.environ, "KUBECONFIG": str(self.kubeconfig)},
            stdout=subprocess.PIPE,
        )
        self.listener = threading.Thread(target=self.listen, args=[self.process, identity])
        self.listener.start()

    def listen(self, process, identity):
        with process.stdout:
            for term, moment in (map(int, line.split()) for line in process.stdout):
                self.terms.setdefault((identity, term), [moment, moment])[1] = self.latest = moment

    def end(self):
        self.process.kill()
        self.process.wait()
        self.listener.join()

    def finish(self):
        self.end()
        self.link.thawed.set()
        self.link.finish()


def disturb(how, leader, rival):
    if how == "freeze":
        leader.link.freeze()
    else:
        leader.process.send_signal(how)
    since = time.monotonic_ns()
    wait_for(f"{rival.name} to take over after {how!r}", lambda: rival.latest > since)

    if how == signal.SIGSTOP:
        leader.process.send_signal(signal.SIGCONT)
    elif how == "freeze":
        leader.link.thawed.set()
    elif how == signal.SIGTERM:
        assert leader.process.wait(60) == 0
    # client-go would keep to its dead connection for most of a minute.
    if how in (signal.SIGKILL, signal.SIGTERM) or (how, leader.name) == ("freeze", "client-go"):
        leader.end()
        leader.start()


def test_they_never_lead_at_once(cluster, build_dir, tmp_path, own):
    programs = {
        "occonfig": build_dir / "tests/controller/candidate",
        "client-go": build_peer("candidate", tmp_path),
    }
    both = [own(Candidate(name, program, cluster, tmp_path)) for name, program in programs.items()]

    # The lead alternates, so each disturbance meets both.
    ways = ["freeze", signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL]
    for number in range(ROUNDS):
        since = time.monotonic_ns()
        wait_for("a leader", lambda since=since: any(each.latest > since for each in both))
        time.sleep(0.5)  # for a few renewals
        rival, leader = sorted(both, key=lambda each: each.latest)
        disturb(ways[number // 2 % len(ways)], leader, rival)

    for each in both:
        each.end()
    terms = sorted((*span, each.name) for each in both for span in each.terms.values())
    overlaps = [(a, b) for a, b in itertools.combinations(terms, 2) if b[0] <= a[1]]
    assert overlaps == []
    gaps = [(b[0] - a[1]) / 1e9 for a, b in zip(terms, terms[1:]) if a[2] != b[2]]
    assert len(gaps) >= ROUNDS // 2
    print(
        f"{ROUNDS} rounds, {len(terms)} terms, {len(gaps)} handovers, least gap {min(gaps):.3f} s"
    )
