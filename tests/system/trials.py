"""Faults under load. Tests run a few of each, and tools/bench/faults.py runs many."""

from __future__ import annotations

import contextlib
import itertools
import random
import signal
import time
from pathlib import Path

import harness
from cluster import Fleet
from postgres import Link, Postgres, url_of
from witness import Crowd, Table, Testimony


def totals(testimony: Testimony) -> dict[str, float]:
    return {"matches": len(testimony.seeds), "turns": len(testimony.turns),
            "acknowledged_orders": testimony.acks,
            "orders_found_after_a_fault": testimony.orders_found_again}


def kill_server(folder: Path, kills: int, tables: int) -> dict[str, float]:
    """Kills one server at random moments, and compares its matches with an undisturbed one's."""
    server = harness.Server(folder / "killed")
    port = server.ports["tcp"]  # kept, or players who come back might find a stranger on it
    try:
        with Crowd(tables, lambda: [port]) as crowd:
            for _ in range(kills):
                time.sleep(random.uniform(0, 0.4))
                server.kill()
                server = harness.Server(folder / "killed", "--listen", port)
    finally:
        server.stop()
    hashes = crowd.testimony.check_against_journal("--state", folder / "killed/state")

    calm = Testimony()
    with harness.Server(folder / "calm") as server:
        table = Table(calm, lambda: [server.ports["tcp"]])
        for seed in hashes:
            table.play(seed)
    assert calm.check_against_journal("--state", folder / "calm/state") == hashes
    return {"kills": kills} | totals(crowd.testimony)


class Site:
    """Three nodes under load, each with its own links to a primary and its synchronous standby."""

    def __init__(self, folder: Path, tables: int, stack: contextlib.ExitStack) -> None:
        self.primary = stack.enter_context(Postgres())
        database = self.primary.new_database().rpartition("/")[2]
        self.standby = stack.enter_context(Postgres(standby_of=self.primary))
        servers = [self.standby, self.primary]
        self.url = url_of([server.host for server in servers], database)
        self.links = [[stack.enter_context(Link(server)) for server in servers] for _ in range(3)]
        urls = [url_of([link.host for link in links], database) for links in self.links]
        self.fleet = stack.enter_context(Fleet(folder, urls))
        self.token = self.fleet.nodes[0].act("token", account="observer")["token"]
        self.crowd = Crowd(tables, self.fleet.ports, fickle=True, pause_s=0.03)

    def time_recovery(self) -> float:
        began = time.monotonic()
        self.crowd.wait_for_turns()
        return time.monotonic() - began

    def time_takeover(self, victim: int) -> float:
        """Until another node serves each match that is being played, by the clock of a client."""
        began = time.monotonic()
        node = self.fleet.nodes[victim - 1]
        for match in [table.match for table in self.crowd.tables]:
            port = node.ports["tcp"]
            while match:
                if port == self.fleet.ports()[victim]:
                    port = node.ports["tcp"]
                    time.sleep(0.02)
                with contextlib.closing(harness.Client(port)) as client:
                    client.request("hello", protocol=1, token=self.token)
                    with contextlib.suppress(ConnectionError):
                        reply = client.request("watch", match=match)
                        if reply["type"] == "snapshot" or reply.get("code") == "unknown_match":
                            break
                        port = int(reply.get("address", f":{port}").split(":")[1])
                assert time.monotonic() - began < harness.TIME_OUT_S, reply
        return time.monotonic() - began

    def outlast(self, victim: int) -> float:
        """Ends after the takeover, or else at about the moment of it."""
        if random.random() < 0.6:
            return self.time_takeover(victim)
        time.sleep(random.uniform(1.7, 2.6))
        return 0

    def kill_node(self, victim: int) -> float:
        self.fleet.nodes[victim].kill()
        took_s = self.time_takeover(victim)
        self.fleet.restart(victim)
        return took_s

    def freeze_node(self, victim: int) -> float:
        process = self.fleet.nodes[victim].process
        process.send_signal(signal.SIGSTOP)
        try:
            return self.outlast(victim)
        finally:
            process.send_signal(signal.SIGCONT)

    def cut_off_node(self, victim: int) -> float:
        for link in self.links[victim]:
            link.cut()
        try:
            return self.outlast(victim)
        finally:
            for link in self.links[victim]:
                link.mend()

    def crash_database(self, _: int) -> float:
        self.primary.crash()
        self.primary.start()
        return self.time_recovery()

    def promote_standby(self, _: int) -> float:
        self.primary.crash()
        self.standby.promote()
        self.primary, self.standby = self.standby, self.primary
        self.standby.follow(self.primary)
        return self.time_recovery()


def disturb_fleet(folder: Path, rounds: int, tables: int) -> dict[str, float]:
    """Strikes a fleet with each kind of fault in turn, and gives the longest wait after each.

    For a node, the wait runs from the fault until the takeover. For the database, it runs from when
    it is back with a standby until every match has played two more turns.
    """
    with contextlib.ExitStack() as stack:
        site = Site(folder, tables, stack)
        fleet = site.fleet
        faults = [site.kill_node, site.freeze_node, site.cut_off_node, site.crash_database,
                  site.promote_standby]
        waits_s = {fault.__name__ + "_s": 0.0 for fault in faults}
        with site.crowd as crowd:
            for fault in itertools.islice(itertools.cycle(faults), rounds):
                crowd.wait_for_turns()
                fleet.wait_until_whole()
                busy = [table.port for table in crowd.tables]
                victim = max(range(3), key=lambda n: busy.count(fleet.ports()[n]) * random.random())
                fleet.nodes[victim].admin("rebalance")  # so that the fault may strike a move
                time.sleep(random.uniform(0, 0.25))
                name = fault.__name__ + "_s"
                waits_s[name] = max(waits_s[name], round(fault(victim), 2))
        crowd.testimony.check_against_journal("--postgres", site.url)
        for log in folder.glob("node-*/*.log"):
            assert "has lost commits" not in log.read_text(), log.read_text()
    return {"rounds": rounds} | waits_s | totals(crowd.testimony)
