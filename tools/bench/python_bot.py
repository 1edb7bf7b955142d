#!/usr/bin/env python3
"""Times a Python bot that previews 35 moves each turn, under default limits and with no journal."""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402
from wreckon import Client  # noqa: E402
from wreckon.protocol import Move  # noqa: E402

MOVES = [Move(steer=s / 3, throttle=t / 2) for s in range(-3, 4) for t in range(-2, 3)]
TURNS = 1500
RATE_LIMITED = 'refusals_total{code="rate_limited"}'
SETUPS: list[dict[str, Any]] = [{"map": "arena", "cars": 2}, {"map": "arena"}, {"map": "oval"},
                                {"map": "knot"}, {"map": "wilderness"}]


def play(client: Client, setup: dict[str, Any], seed: int) -> int:
    """As examples/small_bot.py does. Returns the number of turns that it gave orders for."""
    client.join(client.create(**setup, players=1, seed=seed, pace_ms=0, turns=150)["match"])
    played = 0
    for turn in client.turns():
        move, preview = max(zip(MOVES, turn.preview(MOVES)), key=lambda each: (
            not each[1]["contacts"], sum(shot["chance"] for shot in each[1]["shots"]),
            each[0]["throttle"]))
        shots = {shot["weapon"]: shot for shot in preview["shots"] if "target" in shot}
        turn.order(move=move, fire=list(shots.values()))
        played += 1
    return played


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, harness.Server(
            Path(folder), "--state", "none", "--paths", harness.ROOT / "data/paths") as server:
        for setup in SETUPS:
            with Client(f"127.0.0.1:{server.ports['tcp']}") as client:
                began_s, own_s, server_s = time.monotonic(), time.process_time(), server.cpu_s()
                turns = 0
                while turns < TURNS:
                    turns += play(client, setup | {"damage": False}, turns)
                print(f"{setup['map']:11}{len(client.state['cars']):3} cars: "
                      f"{turns / (time.monotonic() - began_s):5.0f} turns a second; CPU a turn: "
                      f"bot {(time.process_time() - own_s) / turns * 1e6:.0f} us, "
                      f"server {(server.cpu_s() - server_s) / turns * 1e6:.0f} us")
        print(f"rate_limited: {server.metric(RATE_LIMITED):.0f}")


if __name__ == "__main__":
    main()
