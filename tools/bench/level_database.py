#!/usr/bin/env python3
"""Plays short matches on PostgreSQL at its retention limit, and gives its size every half minute.

The CPU time is that of the primary and its synchronous standby, with retention, vacuum and
checkpoints.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness, postgres  # noqa: E402
from tools.bench.journals import family_cpu_us, report_of  # noqa: E402

PACE_MS = 100
SIZES = """SELECT pg_database_size(current_database()), pg_total_relation_size('wreckon.log'),
                  closed_bytes, (SELECT sum(size) FROM pg_ls_waldir()) FROM wreckon.totals"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=12)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--keep-mb", type=int, default=64)
    options = parser.parse_args()
    with (tempfile.TemporaryDirectory() as folder, postgres.Postgres() as primary,
          postgres.Postgres(standby_of=primary) as standby,
          harness.Server(Path(folder), "--postgres", primary.new_database(), "--threads", 1,
                         "--keep-mb", options.keep_mb, "--finished-timeout-ms", 1000) as node):
        def totals() -> tuple[float, float]:
            pids = [each.process.pid for each in (primary, standby) if each.process]
            return node.metric("turns_total"), sum(map(family_cpu_us, pids))

        setup = Path(folder, "setup.json")
        setup.write_text('{"map": "square", "turns": 100}')
        load = subprocess.Popen(
            [harness.PROGRAM, "loadtest", str(node.ports["tcp"]), "--no-damage",
             f"--setup={setup}", f"--matches={options.matches}", f"--pace-ms={PACE_MS}",
             f"--turns={options.minutes * 60_000 // PACE_MS}", "--json"], stdout=subprocess.PIPE)
        print("minute  turns/s  database µs a turn  database MiB  of that, log  closed  WAL MiB")
        began, before = time.monotonic(), totals()
        for half_minutes in range(1, 2 * options.minutes + 1):
            time.sleep(began + 30 * half_minutes - time.monotonic())
            now = totals()
            turns, cpu_us = (after - earlier for earlier, after in zip(before, now))
            before = now
            size, log, closed, wal = (int(n) >> 20 for n in primary.sql(SIZES, "fleet0").split("|"))
            print(f"{half_minutes / 2:6} {turns / 30:8.0f} {cpu_us / max(turns, 1):19.0f} {size:13}"
                  f" {log:13} {closed:7} {wal:8}", flush=True)
        report_of(load)


if __name__ == "__main__":
    main()
