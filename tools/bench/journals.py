#!/usr/bin/env python3
"""Plays the same armed matches of eight on SQLite, and on PostgreSQL with a synchronous standby.

With --old-program, 0.1.0 plays them on three NATS replicas too. With --takeover, one of three nodes
is killed under that load.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import cluster, harness, postgres  # noqa: E402
import old_fleet  # noqa: E402

WARM_UP_TURNS = 5


def cpu_us(pids: Iterable[int], thread_name: str = "") -> float:
    tasks = [task for pid in pids for task in Path(f"/proc/{pid}/task").iterdir()]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks
               if (task / "comm").read_text().startswith(thread_name)) / 1000


def family_cpu_us(pid: int) -> float:
    """Of a process and its children, with those that have ended, such as vacuum's."""
    ticks = 0
    for member in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks * 1e6 / os.sysconf("SC_CLK_TCK")


def start_load(server: harness.Server, options: argparse.Namespace) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [harness.PROGRAM, "loadtest", str(server.ports["tcp"]), "--map=square", "--no-damage",
         f"--matches={options.matches}", f"--warm-up={WARM_UP_TURNS}", f"--turns={options.turns}",
         f"--pace-ms={options.pace_ms}", "--json"], stdout=subprocess.PIPE)


def wait_for_turns(nodes: list[harness.Server], turns: int, load: subprocess.Popen[bytes]) -> None:
    while load.poll() is None and sum(node.metric("turns_total") for node in nodes) < turns:
        time.sleep(0.2)


def report_of(load: subprocess.Popen[bytes]) -> Any:
    output = load.communicate()[0]
    if load.returncode != 0:
        sys.exit("the load test failed")
    return json.loads(output)


def measure(name: str, server: harness.Server, database_pids: list[int],
            options: argparse.Namespace) -> None:
    def totals() -> list[float]:
        node = [server.process.pid]
        return [server.metric("turns_total"), server.cpu_s() * 1e6, cpu_us(node, "journal"),
                sum(map(family_cpu_us, database_pids)), server.metric("committed_bytes_total"),
                server.metric("commit_seconds_count")]

    load = start_load(server, options)
    wait_for_turns([server], WARM_UP_TURNS * options.matches, load)
    before = totals()
    report = report_of(load)
    turns, node, journal, database, log_bytes, commits = (b - a for a, b in zip(before, totals()))
    print(f"{name:10} {report['turns_per_s']:8.0f} {report['latency_ms']['p50']:7.1f}"
          f" {report['latency_ms']['p99']:7.1f} {node / turns:8.0f} {journal / turns:11.0f}"
          f" {database / turns:12.0f} {log_bytes / turns:10.0f} {commits / turns:8.3f}", flush=True)


def measure_takeover(fleet: cluster.Fleet, options: argparse.Namespace) -> None:
    load = start_load(fleet.nodes[0], options)
    wait_for_turns(fleet.nodes, (WARM_UP_TURNS + options.turns // 2) * options.matches, load)
    fleet.nodes[0].kill()
    report = report_of(load)
    print(f"a node killed: {report['reconnections']} players came back, the longest wait for a turn"
          f" was {report['latency_ms']['max'] / 1000:.2f} s, {report['faults']} faults")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--turns", type=int, default=40)
    parser.add_argument("--pace-ms", type=int, default=0)
    parser.add_argument("--takeover", action="store_true")
    parser.add_argument("--old-program")
    options = parser.parse_args()
    print("                                  for each turn:\njournal   "
          "  turns/s  p50 ms  p99 ms  node µs  journal µs  database µs  log bytes  commits")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with harness.Server(folder, "--threads", 1) as server:
            measure("SQLite", server, [], options)
        if options.old_program:
            with (old_fleet.nats_cluster(folder) as (url, pids),
                  old_fleet.old_node(options.old_program, folder / "old", url,
                                     "--keep-mb", 256) as node):
                measure("NATS", node, pids, options)
        with postgres.Postgres() as primary, postgres.Postgres(standby_of=primary) as standby:
            pids = [each.process.pid for each in (primary, standby) if each.process]
            with cluster.Fleet(folder, [primary.new_database()], "--keep-mb", 256) as fleet:
                measure("PostgreSQL", fleet.nodes[0], pids, options)
            if options.takeover:
                with cluster.Fleet(folder, [primary.new_database()] * 3) as fleet:
                    measure_takeover(fleet, options)


if __name__ == "__main__":
    main()
