#!/usr/bin/env python3
"""Runs the tests' fault trials at full size, and fails if anything that players were told is lost.

kills: kill -9 one server at random moments, then compare every result with an undisturbed run.
fleet: on three nodes and PostgreSQL with a synchronous standby, in turn kill a node, freeze one,
       cut one off, crash the database, and promote the standby.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import trials  # noqa: E402

TRIALS = {"kills": trials.kill_server, "fleet": trials.disturb_fleet}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--tables", type=int, default=6, help="matches played at once")
    options = parser.parse_args()
    trial = TRIALS[options.trial]
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(trial(Path(folder), options.faults, options.tables)))


if __name__ == "__main__":
    main()
