#!/usr/bin/env python3
"""Shows whether the server's memory stays level over many create-play-end cycles.

Each cycle is a new connection and player, who plays a short armed match to its end.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

SAMPLES = 10
MOST_GROWTH = 1.05  # over the second half, once every bounded cache has filled


def cycle(port: int) -> None:
    player = harness.Client(port)
    player.hello()
    player.ask("join", match=player.create(players=1, armed=True, damage=True, turns=2))
    while player.state["phase"] == "running":
        player.order(player.ask("sync")["turn"])
        player.expect("turn")
    player.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=20_000)
    parser.add_argument("--no-journal", action="store_true")
    options = parser.parse_args()
    flags = ["--state", "none"] if options.no_journal else []
    step = options.cycles // SAMPLES
    resident_kib = []
    with tempfile.TemporaryDirectory() as folder, harness.Server(Path(folder), *flags) as server:
        with ThreadPoolExecutor(8) as players:
            for sample in range(1, SAMPLES + 1):
                list(players.map(cycle, [server.ports["tcp"]] * step))
                resident_kib.append(server.memory_kib())
                print(f"{sample * step:7} cycles {resident_kib[-1] / 1024:7.1f} MiB", flush=True)
    growth = resident_kib[-1] / resident_kib[SAMPLES // 2 - 1]
    print(f"the second half grew {growth:.3f}x (at most {MOST_GROWTH}x)")
    return 0 if growth <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
