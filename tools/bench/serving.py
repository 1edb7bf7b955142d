#!/usr/bin/env python3
"""Serves the same game from Wreckon and from Colyseus, turn about, and prints the ratios."""

import argparse
import json
import math
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

PEER = Path(__file__).parent / "colyseus"
PLAYERS = 8
PEERS_GAME = ("--map", "square", "--players", PLAYERS, "--no-damage")
AMONG_AI = ("--map", "arena", "--players", 1)
WARM_UP_TURNS = 10
TURNS = 30
CPU, MEMORY, BYTES = "cpu_us_per_turn", "kib_per_match", "bytes_per_client_turn"
Figures = dict[str, float]


def peers_square() -> str:
    """The peer's walled 200 m square, with its ring of cars facing the middle."""
    bearings = [2 * math.pi * seat / PLAYERS for seat in range(PLAYERS)]
    spawns = [{"x": 60 * math.cos(bearing), "y": 60 * math.sin(bearing),
               "heading": bearing - math.pi} for bearing in bearings]
    return json.dumps(harness.SQUARE | {"spawns": spawns})


def play_peer(matches: int) -> Figures:
    output = subprocess.check_output(
        ["node", "measure.js", str(matches), str(WARM_UP_TURNS), str(TURNS)], cwd=PEER)
    figures: Figures = json.loads(output)
    return figures


def load(matches: int, *flags: object, game: tuple[object, ...] = PEERS_GAME, journal: bool = True,
         websocket: bool = False) -> Any:
    """What `wreckon loadtest` reports of a fresh server."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "paths").mkdir()
        (folder / "paths/square.json").write_text(peers_square())
        shutil.copy(harness.ROOT / "data/paths/arena.json", folder / "paths")
        # No match reaches a turn limit, as none of the peer's does.
        (folder / "setup.json").write_text('{"turns": 100000}')
        with harness.Server(folder, *([] if journal else ["--state", "none"])) as server:
            address = (f"ws://127.0.0.1:{server.ports['http']}/ws" if websocket
                       else f"127.0.0.1:{server.ports['tcp']}")
            command = [harness.PROGRAM, "loadtest", address, *game, "--matches", matches,
                       "--cars", PLAYERS, "--setup", folder / "setup.json",
                       "--server-pid", server.process.pid, "--json", *flags]
            return json.loads(subprocess.check_output([str(part) for part in command]))


def play_ours(matches: int, *flags: object, **options: Any) -> Figures:
    report = load(matches, "--warm-up", WARM_UP_TURNS, "--turns", TURNS, *flags, **options)
    return {CPU: report[f"server_{CPU}"], MEMORY: report[f"server_{MEMORY}"], BYTES: report[BYTES]}


def compare(matches: int, rounds: int) -> None:
    runs = [{"peer": play_peer(matches),
             "bare": play_ours(matches, "--unarmed", journal=False),
             "armed": play_ours(matches),
             "firing": play_ours(matches, "--fire"),
             "websocket": play_ours(matches, websocket=True)} for _ in range(rounds)]

    def row(title: str, figure: str, ours: str, beside: str) -> None:
        mine, other = (statistics.median(run[who][figure] for run in runs)
                       for who in (ours, beside))
        print(f"{title:<52}{mine:>8.0f}{other:>8.0f}{mine / other:>8.2f}")

    print(f"{f'{matches} matches of {PLAYERS} players':<52}    ours  beside   ratio")
    row("CPU us a turn: the peer's game", CPU, "bare", "peer")
    row("CPU us a turn: armed, with the journal", CPU, "armed", "peer")
    row("  and each player previews and fires every turn", CPU, "firing", "peer")
    row("CPU us a turn: WebSocket beside our TCP", CPU, "websocket", "armed")
    row("KiB a match: the peer's game", MEMORY, "bare", "peer")
    row("KiB a match: armed, with the journal", MEMORY, "armed", "peer")
    row("bytes a client-turn", BYTES, "bare", "peer")


def hold(title: str, game: tuple[object, ...], matches: int, seconds: int) -> None:
    report = load(matches, "--pace-ms", 1000, "--warm-up", 3, "--turns", seconds, game=game)
    print(f"{matches} matches of {title} for {report['seconds']:.0f} s, journal on: "
          f"{report['turns_per_s']:.0f} turns a second, p99 {report['latency_ms']['p99']} ms, "
          f"{report[f'server_{CPU}']:.0f} us of CPU a turn")


def simulate_threads(rounds: int) -> None:
    def seconds(threads: int, processes: int = 1) -> float:
        matches = 100 // processes

        def simulate(process: int) -> None:
            harness.run("simulate", "oval", "--matches", matches, "--seed", 1 + process * matches,
                        "--threads", threads).check_returncode()

        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            list(pool.map(simulate, range(processes)))
        return time.perf_counter() - start

    runs = [(seconds(1), seconds(2), seconds(1, processes=2)) for _ in range(rounds)]
    threads, processes = (statistics.median(run[0] / run[way] for run in runs) for way in (1, 2))
    # Processes share nothing, so they show what this machine's second core is worth.
    print(f"simulate --matches on two threads: {threads:.2f}x one thread; "
          f"as two processes: {processes:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3, help="figures are the median of these")
    parser.add_argument("--hold", type=int, default=120, metavar="SECONDS",
                        help="then hold ten times the matches at a turn a second; 0 to skip")
    parser.add_argument("--ai-matches", type=int, default=5000,
                        help="and then hold this many of one player and seven AI cars")
    arguments = parser.parse_args()

    most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=PEER, check=True,
                       stdout=sys.stderr)
    compare(arguments.matches, arguments.rounds)
    simulate_threads(arguments.rounds)
    if arguments.hold > 0:
        hold("eight players", PEERS_GAME, 10 * arguments.matches, arguments.hold)
        hold("one player and seven AI cars", AMONG_AI, arguments.ai_matches, arguments.hold)


if __name__ == "__main__":
    main()
