#!/usr/bin/env python3
"""Times every request, the operators' commands and a restart, at a usual size and at ten times it.

Each figure is microseconds of CPU: the server's for a request, and for a command its own as well.
"""

import argparse
import json
import resource
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

MATCHES, CARS, TURNS, ACCOUNTS = 200, 8, 200, 1000
REPEATS = 100
UNLIMITED = ("--max-rate", 10**6, "--max-matches-per-player", 10**6,
             "--max-matches-per-owner", 10**6, "--max-match-mb-per-owner", 10**4)
Connect = Callable[[], harness.Client]
Timings = Iterator[tuple[str, float]]


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_us(server: harness.Server, work: Callable[[], object], repeats: int = REPEATS) -> float:
    before = server.cpu_s() + children_cpu_s()
    for _ in range(repeats):
        work()
    return (server.cpu_s() + children_cpu_s() - before) / repeats * 1e6


def fill(server: harness.Server, scale: int) -> str:
    """Stores accounts and waiting matches, and returns a long match that has been played."""
    for _ in range(ACCOUNTS * scale):
        server.player().close()
    host = server.player()
    for _ in range(MATCHES * scale):
        host.send("create", map="arena", cars=CARS, players=1)
    for _ in range(MATCHES * scale):
        assert host.reply()["type"] == "created"
    match = host.create(map="arena", cars=CARS, armed=True, turns=TURNS * scale, pace_ms=0)
    host.ask("watch", match=match)
    while host.state["phase"] != "finished":
        host.receive()
    return match


def time_requests(server: harness.Server, connect: Connect, scale: int) -> Timings:
    def greeted(**hello: str) -> harness.Client:
        client = connect()
        client.hello(**hello)
        return client

    token = greeted().welcome["token"]
    yield "connect and hello", cost_us(server, lambda: greeted().close())
    yield "  with a token", cost_us(server, lambda: greeted(token=token).close())

    ann = greeted()
    made: list[str] = []

    def create() -> None:
        made.append(ann.create(map="arena", cars=CARS * scale, players=2, armed=True))

    yield "list", cost_us(server, lambda: ann.ask("list"))
    yield "create", cost_us(server, create)
    players = [greeted() for _ in made]
    joining, leaving = iter(zip(players, made)), iter(players)

    def join() -> None:
        player, match = next(joining)
        player.ask("join", match=match)

    yield "join", cost_us(server, join)
    yield "leave", cost_us(server, lambda: next(leaving).ask("leave"))
    watched = iter(made)
    yield "watch", cost_us(server, lambda: ann.ask("watch", match=next(watched)))
    start_us = 0.0
    for match in made:
        ann.ask("join", match=match)
        start_us += cost_us(server, lambda: ann.ask("start"), 1) / len(made)
        if match != made[-1]:
            ann.ask("leave")
            server.act("end", match=match)
    yield "start", start_us
    for kind in ("ping", "sync", "catalogue"):
        yield kind, cost_us(server, lambda: ann.ask(kind))
    yield "map", cost_us(server, lambda: ann.ask("map", name="wilderness" if scale > 1 else "oval"))
    yield "preview", cost_us(server, lambda: ann.ask("preview", move={"steer": 0, "throttle": 1}))
    for client in (ann, *players):
        client.close()


def time_operator(server: harness.Server, long_match: str) -> Timings:
    def command(*arguments: object) -> float:
        return cost_us(server, lambda: harness.run(*arguments).check_returncode(), 1)

    player = server.player()
    doomed = [player.create(players=1) for _ in range(REPEATS)]
    guests = [server.player().welcome["player"] for _ in range(REPEATS)]
    yield "metrics", cost_us(server, lambda: server.get("/metrics", "admin"))
    yield "admin list", cost_us(server, lambda: server.act("list"), 5)
    yield "admin end", cost_us(server, lambda: server.act("end", match=doomed.pop()))
    yield "admin kick", cost_us(server, lambda: server.act("kick", player=guests.pop()))
    yield "admin token", cost_us(server, lambda: server.act("token", account="ann"))
    yield "admin token --revoke", cost_us(server, lambda: server.act("revoke", account="ann"))
    state, backup = server.folder / "state", server.folder / "backup.db"
    yield "backup", command("backup", backup, "--state", state)
    yield "restore", command("restore", backup, "--state", server.folder / "restored")
    yield "replay", command("replay", "--state", state)
    yield "replay MATCH", command("replay", long_match, "--state", state)
    yield "replay MATCH --verify", command("replay", long_match, "--verify", "--state", state)


def measure(scale: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(harness.ROOT / "data/paths", folder / "paths")
        (folder / "paths/square.json").write_text(json.dumps(harness.SQUARE))
        with harness.Server(folder, *UNLIMITED) as server:
            empty_start_s = server.cpu_s()
            timings = dict(time_operator(server, fill(server, scale)))
            server.kill()
        with harness.Server(folder, *UNLIMITED) as server:
            server.player().ask("ping")
            timings["start with an empty journal"] = empty_start_s * 1e6
            timings["start after kill -9"] = server.cpu_s() * 1e6
            ways: dict[str, Connect] = {"TCP": server.connect, "WebSocket": server.websocket}
            for kind, connect in ways.items():
                for title, cost in time_requests(server, connect, scale):
                    timings[f"{kind}: {title}"] = cost
    return timings


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    usual, large = measure(1), measure(10)
    print(f"usual: {MATCHES} matches, {ACCOUNTS} tokens, {CARS} cars, {TURNS} turns of history")
    print(f"{'CPU us':<32}{'usual':>10}{'ten times':>11}{'ratio':>7}")
    for title, cost in usual.items():
        print(f"{title:<32}{cost:>10.0f}{large[title]:>11.0f}{large[title] / cost:>7.1f}")


if __name__ == "__main__":
    main()
