#!/usr/bin/env python3
"""A backend that runs a season of duels between bots. README.md says how to run it.

Its whole database is one file of the results that the webhook has brought. The table and each
car's damage follow from those, so the league can be stopped and started again at any moment.
"""

import argparse
import http.server
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wreckon import Backend, verify_webhook
from wreckon.protocol import MatchAwaiting, MatchEnded

Json = dict[str, Any]

BOT = Path(__file__).parents[1] / "bot.py"
DUEL = {"map": "arena", "cars": 2, "pace_ms": 0}
GARAGES = {"ann": "heavy", "bob": "medium", "cat": "light", "dan": "medium"}  # each one's chassis
POINTS_FOR_A_WIN, POINTS_FOR_A_DRAW = 3, 1


class Season:
    """The results so far, by their fixture."""

    def __init__(self, file: Path) -> None:
        self.name = file.stem
        self.file = file
        self.results: dict[str, MatchEnded] = {}
        self.changed = threading.Condition()
        for line in file.read_text().splitlines() if file.exists() else []:
            result = json.loads(json.loads(line)["body"])
            self.results[result["meta"]["fixture"]] = result

    def record(self, result: MatchEnded | MatchAwaiting, delivery: Json) -> None:
        """The webhook brings every match's result, and may bring one twice."""
        if result["type"] != "match.ended" or result["meta"].get("season") != self.name:
            return
        with self.changed:
            if result["meta"]["fixture"] in self.results:
                return
            with self.file.open("a") as file:
                print(json.dumps(delivery), file=file, flush=True)
                os.fsync(file.fileno())
            self.results[result["meta"]["fixture"]] = result
            self.changed.notify_all()

    def wait_for(self, fixture: str) -> MatchEnded:
        with self.changed:
            self.changed.wait_for(lambda: fixture in self.results)
            return self.results[fixture]


def receive_results(season: Season, port: int, secret: str) -> None:
    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            try:
                result = verify_webhook(secret, self.headers, body)
            except ValueError as error:
                return self.send_error(401, str(error))
            # Store it first: once it is answered, the server does not send it again.
            season.record(result, {"headers": dict(self.headers), "body": body.decode()})
            self.send_response(204)
            self.end_headers()

        def log_request(self, *_: object) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", port), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def rounds(players: list[str]) -> Iterator[list[tuple[str, str]]]:
    """Each meets each once."""
    first, rest = players[0], players[1:]
    for shift in range(len(rest)):
        ring = [first, *rest[shift:], *rest[:shift]]
        yield [(ring[i], ring[-1 - i]) for i in range(len(ring) // 2)]


def keep_bot_running(season: Season, fixture: str, match: str, token: str, server: str) -> None:
    """A bot outlasts a restart of the server, but gives up if the server is down as it starts."""
    while fixture not in season.results and subprocess.call(
            [sys.executable, BOT, "--server", server, "--join", match], stdout=subprocess.DEVNULL,
            env=os.environ | {"WRECKON_TOKEN": token}) != 0:
        time.sleep(1)


def run_season(season: Season, backend: Backend, options: argparse.Namespace) -> dict[str, int]:
    table = dict.fromkeys(GARAGES, 0)
    cars: dict[str, Json] = {player: {"chassis": chassis} for player, chassis in GARAGES.items()}
    bots = []
    for number, pairs in enumerate(rounds(list(GARAGES)), 1):
        fixtures = {f"round {number}: {home} v {away}": (home, away) for home, away in pairs}
        for fixture, players in fixtures.items():
            if fixture in season.results:
                continue
            # With `once`, a league that has been restarted gets the match that it made before.
            match = backend.create(
                **DUEL | options.setup, once=f"{season.name} {fixture}",
                entries=[{"player": player, **cars[player]} for player in players],
                meta={"season": season.name, "fixture": fixture})
            print(f"{fixture} is match {match}", flush=True)
            for player in players:
                bots.append(threading.Thread(target=keep_bot_running, daemon=True, args=(
                    season, fixture, match, backend.token(player), options.server)))
                bots[-1].start()

        for fixture in fixtures:
            result = season.wait_for(fixture)
            for car_id, car in result["cars"].items():
                if car_id in result["winners"]:
                    table[car["player"]] += POINTS_FOR_A_WIN
                elif not result["winners"]:
                    table[car["player"]] += POINTS_FOR_A_DRAW
                if car.get("status") == "active":
                    cars[car["player"]]["condition"] = car["condition"]
                elif car.get("status") == "wrecked":  # the league gives a new car for a wreck
                    cars[car["player"]].pop("condition", None)
    for bot in bots:
        bot.join()
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs a season, and prints its table.")
    parser.add_argument("season", type=Path, help="the file of its results, new or begun")
    parser.add_argument("--admin", default="127.0.0.1:7790", metavar="HOST:PORT")
    parser.add_argument("--server", default="127.0.0.1:7777", metavar="HOST:PORT")
    parser.add_argument("--port", type=int, default=7795, help="where the webhook comes")
    parser.add_argument("--setup", type=json.loads, default={}, metavar="JSON",
                        help="more members for `create`")
    options = parser.parse_args()

    season = Season(options.season)
    receive_results(season, options.port, os.environ["WRECKON_WEBHOOK_SECRET"])
    table = run_season(season, Backend(options.admin, os.environ["WRECKON_ADMIN_KEY"]), options)
    for player in sorted(table, key=table.__getitem__, reverse=True):
        print(f"{player:8}{table[player]:3}")


if __name__ == "__main__":
    main()
