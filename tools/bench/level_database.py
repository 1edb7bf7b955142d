#!/usr/bin/env python3
"""Plays short matches on PostgreSQL at its retention limit, and gives its size every half minute.

The CPU time is that of the primary and its synchronous standby, with retention, vacuum and
checkpoints. With --old-program, 0.1.0 plays the same load on three NATS replicas meanwhile.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness, postgres  # noqa: E402
import old_fleet  # noqa: E402
from journals import family_cpu_us  # noqa: E402

PACE_MS = 100
SIZES = """SELECT pg_database_size(current_database()), pg_total_relation_size('wreckon.log'),
                  closed_bytes, (SELECT sum(size) FROM pg_ls_waldir()) FROM wreckon.totals"""


class Load:
    """Matches of 100 turns on one node, and the CPU time of the processes that store them."""

    def __init__(self, node: harness.Server, pids: list[int], matches: int,
                 stack: contextlib.ExitStack) -> None:
        self.node, self.pids = node, pids
        setup = node.folder / "setup.json"
        setup.write_text('{"map": "square", "turns": 100}')
        self.process = stack.enter_context(subprocess.Popen(
            [harness.PROGRAM, "loadtest", str(node.ports["tcp"]), f"--setup={setup}", "--no-damage",
             f"--matches={matches}", f"--pace-ms={PACE_MS}", "--turns=100000"]))
        stack.callback(self.process.kill)
        self.samples: list[tuple[float, float]] = []
        self.sample()

    def sample(self) -> None:
        if self.process.poll() is not None:
            sys.exit("the load test failed")
        self.samples.append((self.node.metric("turns_total"), sum(map(family_cpu_us, self.pids))))

    def since(self, index: int) -> str:
        (turns, cpu_us), (earlier_turns, earlier_us) = self.samples[-1], self.samples[index]
        turns -= earlier_turns
        return f"{turns:7.0f} turns at {(cpu_us - earlier_us) / max(turns, 1):4.0f} µs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=13)
    parser.add_argument("--matches", type=int, default=50)
    parser.add_argument("--keep-mb", type=int, default=32)
    parser.add_argument("--old-program")
    options = parser.parse_args()
    flags = ("--keep-mb", options.keep_mb, "--finished-timeout-ms", 10_000)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        primary = stack.enter_context(postgres.Postgres())
        standby = stack.enter_context(postgres.Postgres(standby_of=primary))
        node = stack.enter_context(
            harness.Server(folder, "--postgres", primary.new_database(), "--threads", 1, *flags))
        pids = [each.process.pid for each in (primary, standby) if each.process]
        loads = {"PostgreSQL": Load(node, pids, options.matches, stack)}
        if options.old_program:
            url, pids = stack.enter_context(old_fleet.nats_cluster(folder))
            node = stack.enter_context(
                old_fleet.old_node(options.old_program, folder / "old", url, *flags))
            loads["NATS"] = Load(node, pids, options.matches, stack)

        def costs_since(index: int) -> str:
            return "; ".join(f"{name} {load.since(index)}" for name, load in loads.items())

        for half_minutes in range(1, int(2 * options.minutes) + 1):
            time.sleep(30)
            for load in loads.values():
                load.sample()
            size, log, closed, wal = (int(n) >> 20 for n in primary.sql(SIZES, "fleet0").split("|"))
            print(f"minute {half_minutes / 2:4}: {size:4} MiB (log {log}, closed matches {closed}),"
                  f" WAL {wal:4} MiB; {costs_since(-2)}", flush=True)
        print("in all:", costs_since(0))


if __name__ == "__main__":
    main()
