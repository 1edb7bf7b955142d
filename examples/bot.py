#!/usr/bin/env python3
"""A bot that plays one match to its end, in any mode. docs/python.md explains the library.

    examples/bot.py --create arena        a new match against the AI
    examples/bot.py --join MATCH          a seat in someone else's

It shows both ways to drive. To race or fight, it previews some moves and takes the best. To cross
the wilderness, it gives a `via` point and lets the server steer. WRECKON_KEY may hold the server's
access key, and WRECKON_TOKEN an account's token.
"""

import argparse
import itertools
import json
import math
import os
import sys
from collections.abc import Iterator, Sequence

from wreckon import Client, OpenTurn, Refused
from wreckon.protocol import Car, GameMap, Move, MovePreview, PossibleShot, State

Point = Sequence[float]
Segment = tuple[Point, Point]

MOVES = [Move(steer=steer, throttle=throttle)
         for steer in (0, -0.4, 0.4, -1, 1) for throttle in (1, 0, -1)]
BRAKING = 7.0  # m/s²
SIGHT_M = 200
LEAST_CHANCE = 0.2


def place(car: Car) -> Point:
    return car["x"], car["y"]


def goal_of(state: State, terrain: GameMap, car: Car) -> Point:
    """A point up the road in a race, open space in trails, and otherwise the nearest enemy."""
    here = place(car)
    if state["mode"] == "race":
        line = next(road["centre"] for road in terrain["roads"] if road["circuit"])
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


def barriers(state: State, terrain: GameMap) -> Iterator[Segment]:
    outlines: list[list[Point]] = [list(obstacle["polygon"]) for obstacle in terrain["obstacles"]]
    if "bounds" in terrain:
        left, bottom, right, top = terrain["bounds"]
        outlines.append([(left, bottom), (right, bottom), (right, top), (left, top)])
    trails = [[points[key] for key in sorted(points, key=int)]
              for points in state["trails"].values()]
    lines: list[Sequence[Point]] = [outline + outline[:1] for outline in outlines]
    for line in (*lines, *terrain["walls"], *trails):
        yield from itertools.pairwise(line)


def crosses(first: Segment, second: Segment) -> bool:
    def side(line: Segment, point: Point) -> float:
        (ax, ay), (bx, by) = line
        return (bx - ax) * (point[1] - ay) - (by - ay) * (point[0] - ax)
    return (side(first, second[0]) * side(first, second[1]) < 0
            and side(second, first[0]) * side(second, first[1]) < 0)


def cost(preview: MovePreview, car: Car, goal: Point, walls: list[Segment]) -> float:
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


def best_shots(shots: list[PossibleShot]) -> list[PossibleShot]:
    """For each gun, its likeliest shot that is worth the ammunition."""
    likely = [shot for shot in shots if "target" in shot and shot["chance"] >= LEAST_CHANCE]
    return list({shot["weapon"]: shot
                 for shot in sorted(likely, key=lambda shot: shot["chance"])}.values())


def drive(turn: OpenTurn, car_id: str) -> None:
    state = turn.state
    if destination := state["progress"].get("destination"):
        preview = turn.preview_route([destination], car_id)
        turn.order(car_id, via=[destination], wait=["always"],
                   fire=best_shots(preview["shots"]) if preview else [])
        return
    car, terrain = state["cars"][car_id], turn.client.map()
    goal = goal_of(state, terrain, car)
    walls = [(a, b) for a, b in barriers(state, terrain)
             if math.dist(a, place(car)) < SIGHT_M + math.dist(a, b)]
    if tried := list(zip(MOVES, turn.preview(MOVES, car_id))):
        move, best = min(tried, key=lambda each: cost(each[1], car, goal, walls))
        turn.order(car_id, move=move, fire=best_shots(best["shots"]))


def play(client: Client, options: argparse.Namespace) -> None:
    match = options.join
    if not match:
        match = client.create(**{"map": options.create, "players": 1, **options.setup})["match"]
        print(f"created match {match}", file=sys.stderr, flush=True)
    client.join(match, invite=options.invite)
    for turn in client.turns():
        for car_id in turn.cars:
            drive(turn, car_id)
    state = client.state
    print(json.dumps({"cars": state["you"]["cars"], "turn": client.turn, **state["result"]}))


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

    try:
        with Client(options.server, name=options.name, key=os.environ.get("WRECKON_KEY"),
                    token=os.environ.get("WRECKON_TOKEN"), tls=options.tls) as client:
            play(client, options)
    except (OSError, Refused) as trouble:
        sys.exit(f"bot: {trouble}")


if __name__ == "__main__":
    main()
