#!/usr/bin/env python3
"""A Wreckon client that plays one match to its end. docs/protocol.md explains each message.

    examples/bot.py --create arena        a new match against the AI
    examples/bot.py --join MATCH          a seat in someone else's

It shows both ways to drive. To race or fight, it previews a few moves and takes the best. To cross
the wilderness, it gives a `via` point and lets the server steer.
"""

import argparse
import itertools
import json
import math
import os
import socket
import ssl
import sys
import time
import uuid
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float]
Segment = tuple[Point, Point]

PUSHES = ("turn", "update", "notice")
PASSING_ERRORS = ("paused", "unavailable", "rate_limited", "too_many_connections")
QUIET_S = 5  # after this long the server is pinged, and after as long again it is given up
PATIENCE_S = 60
MOVES = [{"steer": steer, "throttle": throttle}
         for steer in (0, -0.4, 0.4, -1, 1) for throttle in (1, 0, -1)]
BRAKING = 7.0  # m/s²
SIGHT_M = 200
LEAST_CHANCE = 0.2


class Refused(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(f"{error['message']} ({error['code']})")
        self.code: str = error["code"]


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7396: all that it takes to stay in step with the server."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


class Client:
    """One player's link to a server or a fleet. `state` and `turn` follow the match."""

    def __init__(self, addresses: list[str], hello: Json, tls: ssl.SSLContext | None) -> None:
        self.addresses = addresses
        self.tls = tls
        self.hello = {"type": "hello", "protocol": 1, **hello}
        self.socket = socket.socket()
        self.unread = b""
        self.state: Json = {}
        self.turn = 0

    def connect(self, address: str) -> None:
        self.socket.close()
        host, _, port = address.rpartition(":")
        self.socket = socket.create_connection((host.strip("[]"), int(port)), QUIET_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.tls:
            self.socket = self.tls.wrap_socket(self.socket, server_hostname=host.strip("[]"))
        self.unread = b""
        welcome = self.ask(self.hello)
        self.hello["token"] = welcome["token"]  # to come back as the same player, on any node
        self.addresses += [node["address"] for node in welcome.get("nodes", [])
                           if node["address"] not in self.addresses]

    def ask(self, request: Json) -> Json:
        self.send(request)
        reply = self.reply()
        if reply["type"] == "redirect":
            self.connect(reply["address"])
            return self.ask(request)
        if reply["type"] == "error":
            raise Refused(reply)
        return reply

    def send(self, *requests: Json) -> None:
        self.socket.sendall("".join(json.dumps(request) + "\n" for request in requests).encode())

    def reply(self) -> Json:
        """Replies come in the order of their requests, with pushes in between."""
        while (message := self.receive())["type"] in PUSHES:
            pass
        return message

    def wait_for_news(self) -> None:
        try:
            self.receive()
        except TimeoutError:
            self.ask({"type": "ping"})

    def receive(self) -> Json:
        while b"\n" not in self.unread:
            if not (more := self.socket.recv(1 << 16)):
                raise ConnectionResetError("the server closed the connection")
            self.unread += more
        line, self.unread = self.unread.split(b"\n", 1)
        message: Json = json.loads(line)
        if message["type"] == "snapshot":
            self.state, self.turn = message["state"], message["turn"]
        elif message["type"] in ("turn", "update"):
            self.state = merge_patch(self.state, message["patch"])
            self.turn += message["type"] == "turn"
        elif message["type"] == "notice" and message["code"] in ("replaced", "kicked"):
            raise Refused(message)
        return message


def place(car: Json) -> Point:
    return car["x"], car["y"]


def goal_of(state: Json, terrain: Json, car: Json) -> Point:
    """A point up the road in a race, open space in trails, and otherwise the nearest enemy."""
    here = place(car)
    if state["mode"] == "race":
        line: list[Point] = next(road["centre"] for road in terrain["roads"] if road["circuit"])
        nearest = min(range(len(line)), key=lambda i: math.dist(line[i], here))
        look_ahead = 15 + 1.5 * math.hypot(car["vx"], car["vy"])
        onward = line[nearest:] + line[:nearest]
        return next((point for point in onward if math.dist(point, here) > look_ahead), here)
    enemies = [place(other) for other in state["cars"].values()
               if other["team"] != car["team"] and other["status"] == "active"]
    if state["mode"] == "trails":
        left, bottom, right, top = terrain["extent"]
        corners = [(x, y) for x in (left, right) for y in (bottom, top)]
        return max(corners, key=lambda corner: sum(math.dist(corner, enemy) for enemy in enemies))
    return min(enemies, key=lambda enemy: math.dist(enemy, here), default=here)


def barriers(state: Json, terrain: Json) -> Iterator[Segment]:
    outlines = [obstacle["polygon"] for obstacle in terrain["obstacles"]]
    if "bounds" in terrain:
        left, bottom, right, top = terrain["bounds"]
        outlines.append([(left, bottom), (right, bottom), (right, top), (left, top)])
    trails = [[points[key] for key in sorted(points, key=int)]
              for points in state["trails"].values()]
    for line in [outline + outline[:1] for outline in outlines] + terrain["walls"] + trails:
        yield from itertools.pairwise(line)


def crosses(first: Segment, second: Segment) -> bool:
    def side(line: Segment, point: Point) -> float:
        (ax, ay), (bx, by) = line
        return (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax)
    return (side(first, second[0]) * side(first, second[1]) < 0
            and side(second, first[0]) * side(second, first[1]) < 0)


def cost(preview: Json, car: Json, goal: Point, walls: list[Segment]) -> float:
    """Lowest for a move that ends near the goal and facing it, with room to stop."""
    x, y, heading = preview["end"]
    speed = math.hypot(*preview["track"][-3:-1]) / 10  # centimetres in the last tenth of a second
    reach = 6 + speed * speed / (2 * BRAKING)
    stop = x + reach * math.cos(heading), y + reach * math.sin(heading)
    crashes = sum(2 * crosses((place(car), (x, y)), wall) + crosses(((x, y), stop), wall)
                  for wall in walls)
    astray = abs(math.remainder(math.atan2(goal[1] - y, goal[0] - x) - heading, math.tau))
    dawdling = max(0.0, 4 - speed)
    return 500 * crashes + math.dist((x, y), goal) + 25 * astray + 15 * dawdling


def best_shots(preview: Json) -> list[Json]:
    """For each gun, its likeliest shot that is worth the ammunition."""
    likely: list[Json] = [shot for shot in preview["shots"]
                          if "target" in shot and shot["chance"] >= LEAST_CHANCE]
    return list({shot["weapon"]: shot
                 for shot in sorted(likely, key=lambda shot: float(shot["chance"]))}.values())


def decide(client: Client, terrain: Json, car_id: str) -> Json:
    state = client.state
    car = state["cars"][car_id]
    if destination := state["progress"].get("destination"):
        preview = client.ask({"type": "preview", "car": car_id, "via": [destination]})
        return {"via": [destination], "fire": best_shots(preview)}

    goal = goal_of(state, terrain, car)
    walls = [(a, b) for a, b in barriers(state, terrain)
             if math.dist(a, place(car)) < SIGHT_M + math.dist(a, b)]
    client.send(*({"type": "preview", "car": car_id, "move": move} for move in MOVES))
    replies = [client.reply() for _ in MOVES]
    if errors := [reply for reply in replies if reply["type"] == "error"]:
        raise Refused(errors[0])
    move, preview = min(zip(MOVES, replies), key=lambda tried: cost(tried[1], car, goal, walls))
    return {"move": move, "fire": best_shots(preview)}


def play(client: Client, match: str, invite: str | None) -> None:
    client.ask({"type": "join", "match": match, "invite": invite})
    terrain: Json = {}
    while client.state["phase"] != "finished":
        state, turn = client.state, client.turn
        if terrain.get("version") != state["map"]["version"]:
            terrain = client.ask({"type": "map"})
        for car_id in state["you"]["cars"] if state["phase"] == "running" else []:
            try:
                if state["cars"][car_id]["status"] == "active":
                    orders = decide(client, terrain, car_id)
                    client.ask({"type": "orders", "turn": turn, "car": car_id, **orders})
            except Refused:
                if client.turn == turn:  # otherwise the turn went by, and the AI drove for us
                    raise
        while (client.turn, client.state["phase"]) == (turn, state["phase"]):
            client.wait_for_news()


def play_through_outages(client: Client, options: argparse.Namespace) -> None:
    match, invite = options.join, options.invite
    # With `once`, asking again after a lost reply gives the same match.
    create = {"type": "create", "map": options.create, "players": 1,
              "once": uuid.uuid4().hex, **options.setup}
    failed_in_turn, give_up_at = -1, math.inf
    for attempt in itertools.count():
        try:
            client.connect(client.addresses[attempt % len(client.addresses)])
            if not match:
                match = client.ask(create)["match"]
                print(f"created match {match}", file=sys.stderr, flush=True)
            return play(client, match, invite)
        except (OSError, Refused) as trouble:
            if isinstance(trouble, Refused) and trouble.code not in PASSING_ERRORS:
                raise
            if failed_in_turn != client.turn:
                failed_in_turn, give_up_at = client.turn, time.monotonic() + PATIENCE_S
            never_in = "token" not in client.hello and attempt + 1 >= len(client.addresses)
            if never_in or time.monotonic() > give_up_at:
                raise
            time.sleep(0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays a Wreckon match, and prints its result.")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--create", metavar="MAP")
    which.add_argument("--join", metavar="MATCH")
    parser.add_argument("--server", metavar="HOST:PORT", nargs="+", default=["127.0.0.1:7777"])
    parser.add_argument("--tls", action="store_true", help="SSL_CERT_FILE may name whom to trust")
    parser.add_argument("--name", default="bot")
    parser.add_argument("--invite", help="for a private match")
    parser.add_argument("--setup", type=json.loads, default={}, metavar="JSON",
                        help="more fields for `create`")
    options = parser.parse_args()

    client = Client(options.server, {"name": options.name, "key": os.environ.get("WRECKON_KEY")},
                    ssl.create_default_context() if options.tls else None)
    try:
        play_through_outages(client, options)
    except (OSError, Refused) as trouble:
        sys.exit(f"bot: {trouble}")
    finally:
        client.socket.close()
    state = client.state
    print(json.dumps({"cars": state["you"]["cars"], "turn": client.turn, **state["result"]}))


if __name__ == "__main__":
    main()
