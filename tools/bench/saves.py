#!/usr/bin/env python3
"""Saves a map 1,000 times in mixed styles, some broken or half written, during live matches.

Usage: tools/bench/saves.py [SAVES [MATCHES]]     (the program is $TESTED_PROGRAM, if set)
"""

import dataclasses
import json
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness, saving  # noqa: E402


def main(saves: int = 1000, matches: int = 4) -> None:
    with tempfile.TemporaryDirectory() as folder, harness.Server(Path(folder)) as server:
        print(json.dumps(dataclasses.asdict(saving.weather_storm(server, saves, matches))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
