#!/usr/bin/env python3
"""Measures many moves in one preview, and a crowd that asks for quick play on three nodes."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness  # noqa: E402
from tests.system.cluster import Fleet  # noqa: E402
from tests.system.crowd import ask_at_once, seated_once  # noqa: E402
from tests.system.postgres import Postgres  # noqa: E402

SERVE = ("--state", "none", "--paths", harness.ROOT / "data/paths")
MOVES = [{"steer": steer / 3, "throttle": throttle / 2}
         for steer in range(-3, 4) for throttle in range(-2, 3)]
CROWD = 1000


def compare_previews(folder: Path, map_name: str) -> None:
    """At each of a match's first turns, so that there are walls, cars and targets about."""
    repeats = 10
    with harness.Server(folder, *SERVE, "--max-rate", 1_000_000) as server:
        _, (player,) = server.table(1, map=map_name, cars=8, armed=True, seed=1)
        lines: dict[str, list[harness.Message]] = {
            "together": [{"moves": MOVES}], "apart": [{"move": move} for move in MOVES]}
        cpu_s, wall_s = dict.fromkeys(lines, 0.0), dict.fromkeys(lines, 0.0)
        turns = 0
        while turns < 20 and player.state["cars"]["1"]["status"] == "active":
            for way, requests in lines.items():
                cpu_s[way] -= server.cpu_s()
                wall_s[way] -= time.perf_counter()
                for request in requests * repeats:
                    player.ask("preview", **request)
                cpu_s[way] += server.cpu_s()
                wall_s[way] += time.perf_counter()
            turns += 1
            player.ask("orders", turn=turns)
            player.expect("turn")

    def figures(times: dict[str, float]) -> str:
        together, apart = (times[way] / turns / repeats * 1e6 for way in lines)
        return f"{together:.0f} us against {apart:.0f} us (1/{apart / together:.1f})"
    print(f"{map_name}: 35 moves in one request, against 35 requests: "
          f"server CPU {figures(cpu_s)}; round trips {figures(wall_s)}")


def time_crowd(folder: Path) -> None:
    file = folder / "quick-play.json"
    file.write_text(json.dumps({"format": 1, "setups": {"four": {"map": "square", "players": 4}}}))
    with Postgres() as postgres, \
            Fleet(folder, [postgres.new_database()] * 3, "--quick-play", file) as fleet:
        began = time.perf_counter()
        crowd = ask_at_once(fleet, "four", CROWD)
        took_s = time.perf_counter() - began
        tables = seated_once(fleet, crowd)
    print(f"{CROWD} players on 3 nodes: each seated once, in {len(tables)} matches of 4, within "
          f"{took_s:.1f} s of connecting; at most {max(asker.redirects for asker in crowd)} "
          "redirects")


def previews(folder: Path) -> None:
    for map_name in ("arena", "oval", "pit", "grid"):
        compare_previews(folder, map_name)


def main() -> None:
    parts: dict[str, Callable[[Path], None]] = {"previews": previews, "crowd": time_crowd}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
