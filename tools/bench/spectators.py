#!/usr/bin/env python3
"""Shows that a turn is encoded once, however many watch: only the sending grows."""

import resource
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

TURNS = 50


def measure(folder: Path, spectators: int) -> None:
    with harness.Server(folder, "--state", "none", "--threads", 1) as server:
        match, (player,) = server.table(1, cars=8, seed=1)
        crowd = [server.player() for _ in range(spectators)]
        for spectator in crowd:
            spectator.ask("watch", match=match)
        before_s = server.cpu_s()
        for turn in range(1, TURNS + 1):
            player.order(turn)
            assert len({spectator.read() for spectator in crowd}) == 1
        cpu_us = (server.cpu_s() - before_s) / TURNS * 1e6
        encodings = server.metric('turn_phase_seconds_count{phase="encode"}')
        encode_us = server.metric('turn_phase_seconds_sum{phase="encode"}') / TURNS * 1e6
    print(f"{spectators:5} spectators: {encodings / TURNS:.0f} encoding a turn, taking "
          f"{encode_us:.0f} us; {cpu_us:.0f} us of CPU a turn in all")


def main() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder:
        for spectators in (1, 100, 1000):
            measure(Path(folder), spectators)


if __name__ == "__main__":
    main()
