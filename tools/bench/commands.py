#!/usr/bin/env python3
"""Times each command and file format at its usual size and at ten times that, in CPU milliseconds.

Usage: tools/bench/commands.py [WORD]     (only the rows with WORD; the program is $TESTED_PROGRAM)
"""

import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import drawn_maps

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
from tests.system import harness  # noqa: E402

MAPS = {"town.json": drawn_maps.town_json, "tiled.tmj": drawn_maps.town_tiled,
        "circuit.csv": drawn_maps.circuit_csv, "line.csv": drawn_maps.race_line_csv,
        "grid.map": drawn_maps.moving_ai, "trails.txt": drawn_maps.trails}
Row = tuple[str, Callable[[], float]]


def command_s(*arguments: object) -> float:
    """The best of up to five runs: as many as fit in a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = harness.run(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        found_crashes = "--drive" in arguments and "a car " in done.stdout
        assert done.returncode == 0 or found_crashes, (arguments, done.stdout, done.stderr)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def write_inputs(folder: Path, size: int) -> None:
    shipped = json.loads((ROOT / "data/catalogue.json").read_text())
    crossings = [[100.0 * x, 100.0 * y] for x in range(9) for y in range(9)]
    edges = [[i, side] for i in range(512) for side in (0.0, 511.0)]
    texts = {name: draw(size) for name, draw in MAPS.items()} | {
        "catalogue.json": drawn_maps.catalogue(shipped, size),
        "setup.json": json.dumps({"map": "arena", "cars": 8 * size, "turns": 20,
                                  "driver": ["ace", "rookie"] * 4 * size}),
        "cells.jsonl": drawn_maps.queries(200 * size, edges),
        "metres.jsonl": drawn_maps.queries(20 * size, crossings),
        "car.jsonl": drawn_maps.queries(5 * size, [[*end, 0] for end in crossings])}
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)


def command_rows(folder: Path, usual: Path, size: int) -> Iterator[Row]:
    def row(name: str, *arguments: object) -> Row:
        return name, partial(command_s, *arguments)

    yield row("start-up", "--version")
    for name in MAPS:
        file = folder / name
        yield row(f"convert {name}", "convert", file)
        yield row(f"check {name}", "check", file)
        yield row(f"simulate {name}, 20 turns", "simulate", file, "--turns", 20)
    for name in ("town.json", "circuit.csv"):
        yield row(f"check --drive {name}", "check", "--drive", folder / name)
    race = ("simulate", folder / "circuit.csv", "--laps", 1, "--unarmed")
    yield row("simulate a lap", *race)
    yield row("simulate a lap --svg", *race, "--svg", folder / "out")
    yield row("simulate a lap --record", *race, "--record", folder / "out")
    yield row("simulate --matches", "simulate", "oval", "--matches", 5 * size, "--json")
    yield row("simulate --setup", "simulate", "--setup", folder / "setup.json")
    yield row("check catalogue.json", "check", folder / "catalogue.json")
    yield row("simulate --catalogue", "simulate", usual / "circuit.csv", "--turns", 20,
              "--catalogue", folder / "catalogue.json")
    far = drawn_maps.town(size)["bounds"][2] - 30
    across = ("route", folder / "town.json", "--from", "0,0,0", "--to", f"{far},{far},0")
    yield row("route across town.json", *across)
    yield row("route across town.json --svg", *across, "--svg", folder / "out")
    for kind, name in (("cells", "grid.map"), ("metres", "town.json"), ("car", "town.json")):
        yield row(f"route --queries, {kind}", "route", usual / name, "--queries",
                  folder / f"{kind}.jsonl")


def spent_s(server: harness.Server, since: float) -> float:
    """The server's CPU time, once it has gone quiet."""
    while True:
        before = server.cpu_s()
        time.sleep(0.5)
        if server.cpu_s() - before < 1e-4:
            return before - since


def served_s(file: Path, copies: int, work: str) -> float:
    """`work` is to start on these maps, to reload one of them, or a request about one."""
    with tempfile.TemporaryDirectory() as scratch:
        maps = [Path(scratch, "paths", f"{i}{file.suffix}") for i in range(copies)]
        maps[0].parent.mkdir()
        for copy in maps:
            copy.write_text(file.read_text())
        with harness.Server(Path(scratch), "--state", "none") as server:
            client = server.player()
            started_s = spent_s(server, 0)
            if work == "start":
                return started_s
            if work == "reload":
                maps[0].write_text(file.read_text().replace(",6.5\n", ",6.4\n")
                                   .replace("grass", "dirt"))
                harness.wait_until(lambda: "loaded map 0" in server.log())
            else:
                client.ask(work, name="0")
            return spent_s(server, started_s)


def server_rows(folder: Path, usual: Path, size: int) -> Iterator[Row]:
    for name in ("town.json", "circuit.csv"):
        for work in ("reload", "map", "overlay"):
            yield f"serve: {work} {name}", partial(served_s, folder / name, 1, work)
    for work in ("start", "reload"):
        yield (f"serve: {work}, a folder of circuits",
               partial(served_s, usual / "circuit.csv", 10 * size, work))


def main(word: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        usual = Path(scratch, "1")
        columns = []
        for size in (1, 10):
            folder = Path(scratch, str(size))
            write_inputs(folder, size)
            columns.append([*command_rows(folder, usual, size), *server_rows(folder, usual, size)])
        print("| work | usual, ms | ten times, ms | growth |\n|---|---|---|---|")
        for (name, time_usual), (_, time_large) in zip(*columns):
            if word in name:
                small, large = 1000 * time_usual(), 1000 * time_large()
                print(f"| {name} | {small:.1f} | {large:.1f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
