#!/usr/bin/env python3
"""CPU for a turn of AI cars, beside release 0.1.0, each on its own shipped maps.

The two programs take turns, and each figure is the median of its rounds. A map's one-off costs are
shared among the matches, as on a server.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tools")]
from move_fleet import build_old_program  # noqa: E402
from tests.system import harness  # noqa: E402

WORK = {
    "eight aces racing": "knot --cars 8 --driver ace --matches 12",
    "eight regulars in an arena": "arena --cars 8 --driver regular --matches 30",
    "eight aces in an arena": "arena --cars 8 --driver ace --matches 20",
    "the wilderness": "wilderness --turns 600 --matches 5",
    "two aces in trails": "grid --cars 2 --driver ace --matches 6",
}


def cpu_us_a_turn(program: Path, work: str, seed: int) -> float:
    command = [str(program), "simulate", *work.split(), "--seed", str(seed), "--threads", "1",
               "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    turns: int = sum(json.loads(line)["turns"] for line in lines)
    return 1e6 * cpu_s / turns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only the rows with this word")
    parser.add_argument("--old-program", type=Path, help="by default, it is built from history")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        programs = (Path(harness.PROGRAM), options.old_program or build_old_program(Path(folder)))
        print(f"{'µs a turn':28}{'this build':>12}{'0.1.0':>8}{'ratio':>8}")
        for name in filter(lambda name: options.word in name, WORK):
            rounds = [[cpu_us_a_turn(program, WORK[name], 1000 * i) for program in programs]
                      for i in range(options.rounds)]
            new, old = map(statistics.median, zip(*rounds))
            ratio = statistics.median(ours / theirs for ours, theirs in rounds)
            print(f"{name:28}{new:12.0f}{old:8.0f}{ratio:8.2f}", flush=True)


if __name__ == "__main__":
    main()
