#!/usr/bin/env python3
"""Measures a bystander's wait for a turn while one address does its worst, within the defaults.

Each case has a new server with one thread, on loopback. The two addresses are only names in PROXY
headers. The bystander plays a match of two, and creates another now and then.
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import resource
import selectors
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

MOST_P99_MS = 50
MOST_MEMORY_MIB = 512
WEEK_MS = 7 * 86_400_000


def line(kind: str, **fields: Any) -> bytes:
    return json.dumps({"type": kind, **fields}, separators=(",", ":")).encode() + b"\n"


@dataclass
class Crowd:
    """Connections that each send `first`, and then `again` as fast as it is taken.

    MATCH stands for the `shared` match. A connection that is closed comes back.
    """

    count: int
    first: bytes = b""
    again: bytes = b""
    reads: bool = True
    hangs_up: bool = False
    shared: dict[str, Any] = field(default_factory=dict)


JOIN_LAST = line("join", match="last")
JOIN, WATCH = line("join", match="MATCH"), line("watch", match="MATCH")
BIG = {"map": "arena", "cars": 512, "damage": False}
FLAT_OUT = {"pace_ms": 0, "turns": 100_000}
OWN_BIG = line("create", players=1, **BIG) + JOIN_LAST
ORDERS = b"".join(line("orders", turn=turn, move={}) for turn in range(1, 41))
ROUTES = b"".join(line("preview", via=[[n * 937 % 4001, n * 613 % 3001]]) for n in range(1, 50))
CASES: dict[str, list[Crowd]] = {
    "nobody": [],
    "orders for 40 turns at once": [Crowd(20, OWN_BIG + ORDERS)],
    "512 aces with trails": [
        Crowd(20, line("create", map="arena", mode="trails", cars=512, driver="ace", pace_ms=0))],
    "an order and 1,900 syncs": [Crowd(20, OWN_BIG + line("orders", turn=1), line("sync") * 1900)],
    "syncs that are never read": [
        Crowd(900, WATCH, line("sync") * 100, reads=False, shared=BIG | {"players": 1})],
    "creates that are too large": [
        Crowd(100, again=line("create", map="wilderness", players=4000))],
    "the largest creates": [
        Crowd(100, again=line("create", map="wilderness", players=480)
              + line("create", map="oval", cars=512))],
    "week-long matches": [
        Crowd(100, line("create", map="arena", players=1, cars=1, deadline_ms=WEEK_MS) * 256)],
    "matches with long lists": [
        Crowd(900, line("create", map="arena", players=1, cars=1, driver=["ace"] * 4000,
                        chassis=["heavy"] * 4000))],
    "large one-turn matches": [Crowd(4, again=line("create", turns=1, pace_ms=0, **BIG))],
    "1,000 matches flat out": [
        Crowd(4, line("create", map="oval", cars=8, laps=1000, damage=False, **FLAT_OUT) * 250)],
    "900 spectators of 512 cars": [Crowd(900, WATCH, shared=BIG | FLAT_OUT)],
    "480 seats in fog, taken and left": [
        Crowd(479, again=JOIN + line("leave"), shared={"map": "wilderness", "players": 480})],
    "refits of a squad of 256": [
        Crowd(1, again=line("join", match="MATCH", loadout={"chassis": "heavy"}),
              shared={"map": "arena", "players": 2, "cars_per_player": 256})],
    "routes and overlays": [
        Crowd(200, line("create", map="wilderness", players=1) + JOIN_LAST, ROUTES),
        Crowd(200, again=line("overlay", name="wilderness", goal=[0, 0])
              + line("map", name="quarry"))],
    "garbage and long requests": [
        Crowd(450, again=b"{\n" * 500),
        Crowd(450, again=line("create", map="arena", entries=[{"tyres": "x"}] * 4000))],
    "connecting and hanging up": [Crowd(900, line("list", limit=1000), hangs_up=True)],
    "quick play, taken and left": [
        Crowd(900, again=line("quick_play", setup="race") + line("matches") + line("leave"))],
    "chat among 480 seats": [
        Crowd(480, JOIN, line("chat", text="x" * 256),
              shared=BIG | {"players": 480, "deadline_ms": WEEK_MS})],
    "128 moves among 512 cars": [
        Crowd(20, OWN_BIG, line("preview", moves=[{"throttle": 1}] * 128))],
    "missed turns, kept and read": [
        Crowd(40, line("create", map="oval", players=1, cars=64, deadline_ms=WEEK_MS, **FLAT_OUT),
              JOIN_LAST + line("missed") * 5 + line("leave") + line("list") * 5)],
    "rematches without end": [
        Crowd(20, line("create", players=1, turns=1, **BIG) + JOIN_LAST,
              line("resign") + line("rematch") + JOIN_LAST)],
}
# Few enough for the guests that one address may have.
CASES["all of these at once"] = [replace(crowd, count=max(1, crowd.count // 8))
                                 for crowds in CASES.values() for crowd in crowds]


@dataclass
class Guest:
    crowd: Crowd
    first: bytes
    again: bytes
    unsent: bytes = b""


def guests_of(crowds: list[Crowd], port: int, address: str) -> Iterator[Guest]:
    """Each has a token, so that it can come back however often it is dropped."""
    def greet() -> harness.Client:
        client = harness.Client(port, address=address)
        client.hello()
        return client

    for crowd in crowds:
        match = b""
        if crowd.shared:
            with contextlib.closing(greet()) as creator:
                match = creator.ask("create", **crowd.shared)["match"].encode()
        for _ in range(crowd.count):
            with contextlib.closing(greet()) as client:
                hello = harness.proxy_header(address) + line("hello", token=client.welcome["token"])
            yield Guest(crowd, hello + crowd.first.replace(b"MATCH", match),
                        crowd.again.replace(b"MATCH", match))


def misbehave(guests: list[Guest], port: int, seconds: float) -> None:
    os.nice(10)  # its own CPU would be on another machine
    selector = selectors.DefaultSelector()

    def connect(guest: Guest) -> None:
        connection = socket.create_connection(("127.0.0.1", port))
        connection.setblocking(False)
        guest.unsent = guest.first
        reading = selectors.EVENT_READ if guest.crowd.reads else 0
        selector.register(connection, selectors.EVENT_WRITE | reading, guest)

    def serve(connection: socket.socket, guest: Guest, events: int) -> bool:
        if events & selectors.EVENT_READ and (not connection.recv(1 << 20) or guest.crowd.hangs_up):
            return False
        if events & selectors.EVENT_WRITE:
            guest.unsent = guest.unsent[connection.send(guest.unsent):] or guest.again
            if not guest.unsent:
                selector.modify(connection, selectors.EVENT_READ, guest)
        return True

    for guest in guests:
        connect(guest)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for key, events in selector.select(0.1):
            assert isinstance(key.fileobj, socket.socket)
            with contextlib.suppress(ConnectionError):
                if serve(key.fileobj, key.data, events):
                    continue
            selector.unregister(key.fileobj)
            key.fileobj.close()
            connect(key.data)


def stand_by(server: harness.Server, address: str,
             seconds: float) -> tuple[list[float], list[float]]:
    """The waits for each turn, and for each `create`, in milliseconds."""
    ann, bob, cat = (server.player(name, address) for name in ("ann", "bob", "cat"))
    match = ann.create(map="arena", players=2, turns=100_000)
    for player in (ann, bob):
        player.ask("join", match=match)
    turns: list[float] = []
    creates: list[float] = []
    end = time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        for player in (ann, bob):
            player.send("orders", turn=len(turns) + 1, move={"steer": 1, "throttle": 0.2})
        for player in (ann, bob):
            player.expect("turn")
        turns.append(1000 * (time.monotonic() - began))
        if len(turns) % 20 == 0:
            began = time.monotonic()
            cat.create(map="arena", turns=1)
            creates.append(1000 * (time.monotonic() - began))
        time.sleep(0.005)
    return sorted(turns), creates


def measure(name: str, seconds: float, on_loopback: bool) -> bool:
    flags = ["--threads", "1", "--paths", str(harness.ROOT / "data/paths"),
             "--quick-play", str(harness.ROOT / "data/quick-play.json")]
    worst, bystander = ("", "") if on_loopback else ("192.0.2.1", "192.0.2.2")
    with tempfile.TemporaryDirectory() as folder, harness.Server(
            Path(folder), *flags, *(() if on_loopback else harness.BEHIND_PROXY)) as server:
        port = server.ports["tcp"]
        guests = list(guests_of(CASES[name], port, worst))
        others = multiprocessing.Process(target=misbehave, args=(guests, port, seconds))
        cpu_s = server.cpu_s()
        others.start()
        turns, creates = stand_by(server, bystander, seconds)
        cores = (server.cpu_s() - cpu_s) / seconds
        others.join()
        memory_mib = server.memory_kib(peak=True) / 1024
        disk_mib = sum(file.stat().st_size for file in Path(folder, "state").iterdir()) / 2**20
    p99_ms = turns[len(turns) * 99 // 100]
    print(f"{name:34}{turns[len(turns) // 2]:7.1f}{p99_ms:7.1f}{turns[-1]:7.1f}"
          f"{max(creates, default=0):8.1f}{cores:7.2f}{memory_mib:8.0f}{disk_mib:7.0f}", flush=True)
    return others.exitcode == 0 and p99_ms < MOST_P99_MS and memory_mib < MOST_MEMORY_MIB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="parts of their names; by default all")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--loopback", action="store_true",
                        help="name no addresses, so that each guest has a share of its own")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print(f"{'':34}{'turn, ms':^21}{'create':>8}{'':7}{'memory':>8}{'disk':>7}\n"
          f"{'':34}{'p50':>7}{'p99':>7}{'most':>7}{'most':>8}{'cores':>7}{'MiB':>8}{'MiB':>7}")
    names = [name for name in CASES if any(part in name for part in options.cases or [""])]
    passed = [measure(name, options.seconds, options.loopback) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
