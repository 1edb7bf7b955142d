"""Faults under load. Tests run a few of each, and tools/bench/faults.py runs many."""

from __future__ import annotations

import random
import signal
import time
from pathlib import Path

import harness
from cluster import Fleet, Nats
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


def disturb_fleet(folder: Path, rounds: int, tables: int) -> dict[str, float]:
    """Kills a node, freezes one, and kills a NATS server, in turn."""
    takeovers_s = [0.0]
    nats_outages_s = [0.0]
    with Nats(folder) as nats, Fleet(folder, nats) as fleet:
        with Crowd(tables, fleet.ports, fickle=True, pause_s=0.03) as crowd:
            for number in range(rounds):
                crowd.wait_for_turns()
                busy = [table.port for table in crowd.tables]
                victim = max(range(3), key=lambda n: busy.count(fleet.ports()[n]) * random.random())
                fleet.nodes[victim].admin("rebalance")  # so that the fault may strike a move
                began = time.monotonic()
                if number % 3 == 0:
                    fleet.nodes[victim].kill()
                    crowd.wait_for_turns()
                    takeovers_s.append(time.monotonic() - began)
                    fleet.restart(victim)
                elif number % 3 == 1:
                    frozen = fleet.nodes[victim].process
                    frozen.send_signal(signal.SIGSTOP)
                    try:
                        # It thaws after the takeover, or else at about the moment of it.
                        if number % 2 == 1:
                            crowd.wait_for_turns()
                        else:
                            time.sleep(random.uniform(1.7, 2.6))
                    finally:
                        frozen.send_signal(signal.SIGCONT)
                else:
                    victim = random.randrange(3)
                    nats.kill(victim)
                    crowd.wait_for_turns()
                    nats_outages_s.append(time.monotonic() - began)
                    nats.start(victim)
                    nats.wait_until_healthy()
        crowd.testimony.check_against_journal("--nats", nats.url)
        harness.wait_until(nats.replicas_agree, "the replicas to agree")
        for log in folder.glob("node-*/*.log"):
            assert "not in its owner's log" not in log.read_text(), log.read_text()
    return {"rounds": rounds, "longest_takeover_s": round(max(takeovers_s), 2),
            "longest_nats_outage_s": round(max(nats_outages_s), 2)} | totals(crowd.testimony)
