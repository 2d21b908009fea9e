"""Runs that are killed, and runs that meet."""

import itertools
import signal
from collections import Counter

import pytest
from operand_support import RECORD, config_map


def killed_when(kiosk, proxy, version, is_time, action="apply"):
    """Whether the run made a write for which `is_time`, and was killed before it heard of it."""

    def kill(number):
        if is_time(number):
            process.kill()

    proxy.reset(after=kill)
    process = kiosk.start(version, "--no-wait", kubeconfig=proxy.kubeconfig, action=action)
    said = process.communicate()[1]
    assert process.returncode in (0, -signal.SIGKILL), said
    return process.returncode != 0


def killed_after(kiosk, proxy, version, count):
    return killed_when(kiosk, proxy, version, lambda number: number == count)


def kills_on_the_way(kiosk, proxy, version, count):
    """Runs until one succeeds, killing a run after that many writes of each step."""
    writes, kills = Counter(), 0

    def is_time(_):
        writes[proxy.step] += 1
        return writes[proxy.step] == count

    while killed_when(kiosk, proxy, version, is_time):
        kills += 1
    return kills


def states_of(kiosk, *versions):
    states = {}
    for version in versions:
        kiosk.apply(version)
        states[version] = kiosk.state()
    return states


def add_adopted_and_shared(kiosk):
    """Version 1.0.0 gets a ConfigMap that a user has made, and one that a neighbour ships."""
    kiosk.seed(config_map("theirs", mine="precious"))
    kiosk.neighbour(config_map("shared"))
    kiosk.write("catalog/1.0.0/more.yaml", config_map("theirs", ours="1"), config_map("shared"))
    return {"ConfigMap/theirs", "ConfigMap/shared"}


def test_killed_after_each_write_it_ends_in_the_same_state(kiosk, proxy):
    survivors = add_adopted_and_shared(kiosk)
    kiosk.apply("1.0.0")
    states = {}
    for version in ["1.3.0", "1.0.0"]:
        kiosk.apply(version, kubeconfig=proxy.kubeconfig)
        states[version] = kiosk.state()
    spared = len(proxy.writes)
    assert spared > 30
    assert survivors <= set(states["1.3.0"])
    assert states["1.3.0"]["ConfigMap/theirs"]["data"]["mine"] == "precious"

    for count in range(1, spared):
        for version, state in states.items():
            spared -= kills_on_the_way(kiosk, proxy, version, count)
            assert kiosk.state() == state, (version, count)
        if spared <= 0:
            break
    assert spared == 0


def test_an_uninstall_killed_after_each_write_ends_in_the_same_state(kiosk, proxy):
    add_adopted_and_shared(kiosk)
    kiosk.apply("1.0.0")
    kiosk.run("uninstall", "")
    uninstalled = kiosk.state()
    for count in itertools.count(1):
        kiosk.apply("1.0.0")
        if not killed_when(kiosk, proxy, "", count.__eq__, action="uninstall"):
            break
        assert count == 6 or kiosk.status()["uninstalling"]
        kiosk.run("uninstall", "")
        assert kiosk.state() == uninstalled, count
    assert count == 7


def test_nothing_is_orphaned_when_the_next_run_has_another_target(kiosk, proxy):
    states = states_of(kiosk, "1.0.0", "1.1.0")
    for count in itertools.count(1):
        if not killed_after(kiosk, proxy, "1.2.0", count):
            break
        steps = kiosk.apply("1.0.0", "-o", "json").json()["steps"]
        assert [step["version"] for step in steps] == ["1.1.0", "1.0.0"]  # never 1.2 to 1.0
        assert kiosk.state() == states["1.0.0"], proxy.writes
        kiosk.apply("1.1.0")
    assert count > 6


@pytest.mark.parametrize("count", range(1, 7))
def test_a_killed_first_install_orphans_nothing(kiosk, proxy, count):
    assert killed_after(kiosk, proxy, "1.0.0", count)
    kiosk.apply("1.1.0")
    assert kiosk.names() == {"Deployment/web", "Shelf/front"}


def test_what_was_recorded_but_never_applied_is_not_deleted(kiosk, proxy):
    kiosk.apply("1.1.0")
    theirs = config_map("settings", owner="user")
    theirs["metadata"]["namespace"] = kiosk.namespace
    kiosk.cluster.seed(theirs)
    assert killed_after(kiosk, proxy, "1.0.0", 1)
    kiosk.apply("1.1.0")
    assert kiosk.objects()["ConfigMap/settings"]["data"] == {"owner": "user"}


def overtaken_before(kiosk, proxy, version, count, interloper):
    """Runs `interloper` while that write of a run is on its way. Gives None if there is none."""
    calls = []

    def step_in(number):
        if number == count and not calls:
            calls.append(number)
            interloper()

    proxy.reset(before=step_in)
    done = kiosk.apply(version, kubeconfig=proxy.kubeconfig, status=None)
    return done if calls else None


def test_an_overtaken_run_stops_and_reports_its_late_write(kiosk, proxy):
    states = states_of(kiosk, "1.0.0", "1.1.0")
    for count in itertools.count(2):
        done = overtaken_before(kiosk, proxy, "1.0.0", count, lambda: kiosk.apply("1.1.0"))
        if not done:
            break
        assert done.returncode == 1
        assert "another run has taken over, to install 1.1.0" in done.stderr
        assert kiosk.status()["pending"] == "1.1.0" or kiosk.state() == states["1.1.0"]
        kiosk.apply("1.1.0")
        assert kiosk.state() == states["1.1.0"]
    assert count > 6


def uid_of_settings(kiosk):
    return kiosk.objects()["ConfigMap/settings"]["metadata"]["uid"]


@pytest.mark.parametrize("taker", ["another operand", "another run", "a user"])
def test_a_delete_on_its_way_spares_what_was_taken_over(kiosk, proxy, taker):
    def take_over():
        assert "Shelf/front" in kiosk.names()  # so the delete is next
        if taker == "another operand":
            kiosk.neighbour(config_map("settings"))
        elif taker == "another run":
            kiosk.apply("1.0.0")
        else:
            kiosk.cluster.call("DELETE", kiosk.path("ConfigMap", "settings"))
            kiosk.seed(config_map("settings"))
        taken.append(uid_of_settings(kiosk))

    taken = []
    kiosk.apply("1.0.0")
    done = overtaken_before(kiosk, proxy, "1.1.0", 6, take_over)
    assert done.returncode == (1 if taker == "another run" else 0), done.stderr
    assert taken == [uid_of_settings(kiosk)]
    assert "occonfig/claimed" not in str(kiosk.state())


def test_what_a_user_makes_just_before_our_write_is_adopted(kiosk, proxy):
    kiosk.apply("1.1.0")
    overtaken_before(kiosk, proxy, "1.0.0", 4, lambda: kiosk.seed(config_map("settings", a="b")))
    kiosk.apply("1.1.0")
    assert kiosk.objects()["ConfigMap/settings"]["data"]["a"] == "b"


def test_a_late_write_after_an_uninstall_is_recorded(kiosk, proxy):
    kiosk.apply("1.1.0")
    done = overtaken_before(kiosk, proxy, "1.0.0", 4, lambda: kiosk.run("uninstall", ""))
    assert (done.returncode, kiosk.names()) == (1, {"ConfigMap/settings"})
    kiosk.run("uninstall", "")
    assert kiosk.objects() == {}


def test_a_large_operand_reports_a_whole_batch_of_late_writes(kiosk, proxy):
    kiosk.write("catalog/1.0.0/many.yaml", *(config_map(f"many-{n}") for n in range(130)))
    kiosk.apply("1.1.0")
    done = overtaken_before(kiosk, proxy, "1.0.0", 8, lambda: kiosk.apply("1.1.0"))
    assert done.returncode == 1
    assert len([name for name in kiosk.names() if "many" in name]) > 1
    kiosk.apply("1.1.0")
    assert kiosk.names() == {"Deployment/web", "Shelf/front"}


def test_what_is_read_grows_in_step_with_the_operand(kiosk, proxy):
    def bytes_for(count):
        kiosk.write("catalog/1.0.0/many.yaml", *(config_map(f"many-{n}") for n in range(count)))
        proxy.reset()
        kiosk.apply("1.0.0", kubeconfig=proxy.kubeconfig)
        kiosk.run("uninstall", "", kubeconfig=proxy.kubeconfig)
        return proxy.bytes_read

    assert bytes_for(160) < 6 * bytes_for(40)


def test_a_plan_that_another_run_outdated_writes_nothing(kiosk, proxy):
    kiosk.apply("1.1.0")
    done = overtaken_before(kiosk, proxy, "1.0.0", 1, lambda: kiosk.apply("1.2.0"))
    assert (done.returncode, proxy.writes, kiosk.status()["version"]) == (1, [], "1.2.0")


@pytest.mark.parametrize("count", [1, 3, 6])
def test_two_runs_with_one_target_both_succeed(kiosk, proxy, count):
    kiosk.apply("1.1.0")
    done = overtaken_before(kiosk, proxy, "1.0.0", count, lambda: kiosk.apply("1.0.0"))
    assert (done.returncode, kiosk.status()["pending"]) == (0, None)
    assert kiosk.names() == {"Deployment/web", "ConfigMap/settings"}


@pytest.mark.parametrize("count", [1, 4])
def test_a_run_that_falls_steps_behind_catches_up(kiosk, proxy, count):
    states = states_of(kiosk, "1.1.0", "1.3.0")
    kiosk.apply("1.1.0")
    done = overtaken_before(kiosk, proxy, "1.3.0", count, lambda: kiosk.apply("1.3.0"))
    assert done.returncode == 0, done.stderr
    assert kiosk.state() == states["1.3.0"]


def test_a_deleted_record_stops_the_run(kiosk, proxy):
    kiosk.apply("1.0.0")
    done = overtaken_before(
        kiosk, proxy, "1.1.0", 2, lambda: kiosk.cluster.call("DELETE", kiosk.record_path)
    )
    assert f"{RECORD} was deleted" in done.stderr


def test_of_runs_that_race_one_succeeds_and_the_record_is_true(kiosk):
    states = states_of(kiosk, "1.0.0", "1.2.0", "1.1.0")
    for _ in range(3):
        racers = [kiosk.start(version, "--no-wait") for version in ["1.0.0", "1.2.0", "1.0.0"]]
        said = [racer.communicate()[1] for racer in racers]
        assert {racer.returncode for racer in racers} in ({0}, {0, 1}), said
        status = kiosk.status()
        assert status["pending"] or kiosk.state() == states[status["version"]], said
        kiosk.apply("1.1.0")
        assert kiosk.state() == states["1.1.0"]
