#!/usr/bin/env python3
"""An entrant for `wreckon tournament`, which speaks the protocol on its standard input and output.

It previews a few moves, takes the one that best points it at the nearest enemy, and fires what it
can. docs/tournament.md says how to enter it. Print only to standard error.
"""

import json
import math
from typing import Any

Json = dict[str, Any]
MOVES = [{"steer": steer, "throttle": throttle}
         for steer in (0, -0.5, 0.5, -1, 1) for throttle in (0.3, -0.5)]


def receive(*types: str) -> Json:
    while (message := json.loads(input()))["type"] not in types:
        if message["type"] == "error":
            raise SystemExit(message["message"])
    return dict(message)


def ask(reply: str, **request: Any) -> Json:
    print(json.dumps(request), flush=True)
    return receive(reply)


def decide(state: Json, car: str) -> Json:
    own = state["cars"][car]
    enemies = [(other["x"], other["y"]) for other in state["cars"].values()
               if other["team"] != own["team"] and other["status"] == "active"]
    goal = min(enemies, key=lambda enemy: math.dist(enemy, (own["x"], own["y"])), default=(0, 0))

    def cost(preview: Json) -> float:
        x, y, heading = preview["end"]
        astray = abs(math.remainder(math.atan2(goal[1] - y, goal[0] - x) - heading, math.tau))
        return 100 * len(preview["contacts"]) + 30 * astray + abs(math.dist((x, y), goal) - 20)

    previews = [ask("preview", type="preview", car=car, move=move) for move in MOVES]
    move, best = min(zip(MOVES, previews), key=lambda tried: cost(tried[1]))
    shots = {shot["weapon"]: shot for shot in best["shots"] if "target" in shot}
    return {"move": move, "fire": list(shots.values())}


def main() -> None:
    welcome = ask("welcome", type="hello", protocol=1)
    snapshot = ask("snapshot", type="join", match=welcome["matches"][0])
    while (state := snapshot["state"])["phase"] == "running":
        for car in state["you"]["cars"]:
            if state["cars"][car]["status"] == "active":
                ask("ack", type="orders", turn=snapshot["turn"], car=car, **decide(state, car))
        # A real bot would apply the turn's patch, rather than ask for the whole state.
        if receive("turn")["patch"].get("phase") == "finished":
            return
        snapshot = ask("snapshot", type="sync")


if __name__ == "__main__":
    main()
