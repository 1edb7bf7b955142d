#!/usr/bin/env python3
"""Times a backend's calls, and shows that a webhook's receiver that hangs slows no match."""

import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

MATCHES = 2000
SECRET = "whsec_" + "A" * 32


def turn_times_ms(server: harness.Server) -> list[float]:
    """Of a player whose short matches each give a result."""
    player, times = server.player(), []
    for _ in range(100):
        player.ask("join", match=player.create(players=1, turns=5))
        for turn in range(1, 6):
            began = time.perf_counter()
            player.order(turn)
            player.expect("turn")
            times.append((time.perf_counter() - began) * 1e3)
    return times


def time_hanging_receiver(folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        flags = "--webhook", url, "--webhook-secret", SECRET
        with (harness.Server(folder / "plain") as plain,
              harness.Server(folder / "hung", *flags) as hung):
            times: dict[str, list[float]] = {"no webhook": [], "a receiver that hangs": []}
            for _ in range(4):
                for server, kept in zip((plain, hung), times.values()):
                    kept += turn_times_ms(server)
    for name, kept in times.items():
        print(f"a turn with {name}: median {statistics.median(kept):.2f} ms, "
              f"p99 {statistics.quantiles(kept, n=100)[-1]:.2f} ms")


def time_calls(folder: Path) -> None:
    with harness.Server(folder / "calls") as server:
        backend = server.backend()

        def report(name: str, count: int, work: Callable[[], object]) -> None:
            before_s = server.cpu_s()
            work()
            print(f"{name}: {(server.cpu_s() - before_s) / count * 1e6:.0f} us of the server's CPU")

        matches: list[str] = []
        entries = [{"player": f"p{number}"} for number in range(8)]
        report("/create, 8 cars", MATCHES, lambda: matches.extend(
            backend.create(map="square", entries=entries) for _ in range(MATCHES)))
        report("/match", MATCHES, lambda: list(map(backend.match, matches)))
        report("/end, with its result", MATCHES,
               lambda: [backend.call("end", match=match, winners=["1"]) for match in matches])
        report("/results, for each", MATCHES,
               lambda: backend.results(backend.results(None, 1000)["next"], 1000))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_calls(Path(folder))
        time_hanging_receiver(Path(folder))


if __name__ == "__main__":
    main()
