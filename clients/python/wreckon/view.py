"""A match as one viewer sees it, built from the server's messages."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, cast

from .connection import Json

if TYPE_CHECKING:
    from .protocol import State


def merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7396. `target` is not changed, and shares with the result what the patch leaves alone."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value) if isinstance(value, dict) else value
    return merged


class MatchView:
    """Give it every message, live or from a recording. Each change makes a new `state`."""

    def __init__(self) -> None:
        self.state = cast("State", {})
        self.turn = 0  # the one that is open for orders
        self._before = self.state
        self._played: Json = {}

    def apply(self, message: Json) -> None:
        kind = message["type"]
        if kind == "snapshot":
            self.state, self.turn, self._played = message["state"], message["turn"], {}
        elif kind == "turn":
            self._before, self._played, self.turn = self.state, message, message["turn"] + 1
        if kind in ("turn", "update"):
            self.state = merge_patch(self.state, message["patch"])

    def pose(self, car: str, t: float) -> tuple[float, float, float]:
        """A car's x, y and heading at the time `t`, from 0 to 1, of the turn last played.

        Raises KeyError for a car that cannot be seen.
        """
        track: list[int] = self._played.get("tracks", {}).get(car, [])
        if not track:
            return _pose_in(self.state, car)
        x, y, heading = self._played.get("starts", {}).get(car) or _pose_in(self._before, car)
        steps = min(max(t, 0), 1) * len(track) / 3
        for step in range(math.ceil(steps)):
            share = min(steps - step, 1)
            x += share * track[3 * step] / 100
            y += share * track[3 * step + 1] / 100
            heading += share * track[3 * step + 2] / 1000
        return x, y, math.remainder(heading, math.tau)


def _pose_in(state: State, car: str) -> tuple[float, float, float]:
    seen = state["cars"][car]
    return seen["x"], seen["y"], seen["heading"]
