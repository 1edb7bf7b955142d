"""One player."""

from __future__ import annotations

import ssl
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, cast

from .connection import Json, Refused
from .link import Link
from .view import MatchView

if TYPE_CHECKING:
    from . import protocol


class Client:
    """A player on a server or a fleet, whose `state` follows the match that they are in.

    It connects at once. After that, each call rides out restarts, moves and pauses for up to
    `patience_s`, and then raises OSError or Refused. Use it from one thread.
    """

    def __init__(self, addresses: str | Sequence[str] = "127.0.0.1:7777", *,
                 name: str | None = None, token: str | None = None, key: str | None = None,
                 tls: ssl.SSLContext | bool = False, patience_s: float = 60,
                 on_message: Callable[[protocol.Message], None] | None = None) -> None:
        self._view = MatchView()
        self._on_message = on_message
        self._ordered: set[str] = set()  # cars whose orders the last snapshot had
        self._map: protocol.GameMap | None = None
        self._has_left = False
        self._link = Link(
            [addresses] if isinstance(addresses, str) else list(addresses),
            {"protocol": 1, "name": name, "token": token, "key": key,
             "pushes": ["chat", "awaited"] if on_message else None},
            ssl.create_default_context() if tls is True else tls or None, patience_s, self._follow)
        self._link.connect()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Hangs up. A seat stays its player's, who can come back with the `token`."""
        self._link.close()

    @property
    def player(self) -> str:
        return str(self._link.welcome["player"])

    @property
    def token(self) -> str:
        return str(self._link.welcome["token"])

    @property
    def match(self) -> str | None:
        return self._link.match

    @property
    def state(self) -> protocol.State:
        return self._view.state

    @property
    def turn(self) -> int:
        """The one that is open for orders."""
        return self._view.turn

    def pose(self, car: str, t: float) -> tuple[float, float, float]:
        """A car's x, y and heading at the time `t`, from 0 to 1, of the turn last played."""
        return self._view.pose(car, t)

    def request(self, kind: str, /, **members: Any) -> Json:
        """Any request of the protocol. Returns its reply, or raises Refused."""
        if kind == "create" and members.get("once") is None:
            members["once"] = uuid.uuid4().hex  # so that asking again makes no second match
        reply = self._link.request(kind, members)
        if reply["type"] in ("left", "snapshot"):
            self._has_left = reply["type"] == "left"
        return reply

    def create(self, **setup: Any) -> protocol.Created:
        return cast("protocol.Created", self.request("create", **setup))

    def join(self, match: str, **members: Any) -> protocol.Snapshot:
        return cast("protocol.Snapshot", self.request("join", match=match, **members))

    def watch(self, match: str, invite: str | None = None) -> protocol.Snapshot:
        return cast("protocol.Snapshot", self.request("watch", match=match, invite=invite))

    def quick_play(self, setup: str, **members: Any) -> protocol.Snapshot:
        return cast("protocol.Snapshot", self.request("quick_play", setup=setup, **members))

    def rematch(self) -> protocol.Snapshot:
        """Asks for the finished match's rematch, and joins it."""
        created = self.request("rematch")
        return self.join(created["match"], invite=created.get("invite"))

    def start(self) -> None:
        self.request("start")

    def chat(self, text: str, to: Literal["all", "team"] = "all") -> None:
        self.request("chat", text=text, to=to)

    def resign(self) -> None:
        self.request("resign")

    def leave(self) -> None:
        """The AI drives your cars until you join again."""
        self.request("leave")

    def step_out(self) -> None:
        """Turns go on waiting for your cars."""
        self.request("step_out")

    def matches(self) -> list[protocol.OwnMatch]:
        """All your own, from every page."""
        pages = [self.request("matches")]
        while "next" in pages[-1]:
            pages.append(self.request("matches", after=pages[-1]["next"]))
        return [match for page in pages for match in page["matches"]]

    def missed(self) -> protocol.Missed:
        """The turns that were played while you were away. `MatchView` can play them."""
        return cast("protocol.Missed", self.request("missed"))

    def map(self) -> protocol.GameMap:
        """The match's. It is fetched again only when it has changed."""
        if not self._map or self._map["version"] != self.state["map"]["version"]:
            self._map = cast("protocol.GameMap", self.request("map"))
        return self._map

    def catalogue(self) -> protocol.Catalogue:
        return cast("protocol.Catalogue", self.request("catalogue"))

    def wait(self) -> None:
        """Waits for the next message. A spectator calls it until the match is finished."""
        if not self.match:
            raise Refused("not_in_match", "you have entered no match, or it is gone")
        self._link.wait()

    def turns(self) -> Iterator[OpenTurn]:
        """Each turn that awaits your orders, until the match is finished or you leave it."""
        offered = 0
        while self.state.get("phase") != "finished" and not self._has_left:
            if self.match and self.turn != offered and (cars := self._awaited_cars()):
                offered = self.turn
                yield OpenTurn(self, self.turn, self.state, cars)
            else:
                self.wait()

    def _awaited_cars(self) -> list[str]:
        if self.state["phase"] != "running" or "you" not in self.state:
            return []
        you, seen = self.state["you"], self.state["cars"]
        if self.state["seats"][you["seat"]].get("resigned"):
            return []
        driven = set(you["via"]) - {car for car, route in you["routes"].items() if route["awaited"]}
        return [car for car in you["cars"] if car in seen and seen[car]["status"] == "active"
                and car not in driven and car not in self._ordered]

    def _follow(self, message: Json) -> None:
        self._view.apply(message)
        if message["type"] in ("snapshot", "turn"):
            self._ordered = {orders["car"] for orders in message.get("orders", [])}
        if self._on_message:
            self._on_message(cast("protocol.Message", message))


@dataclass(frozen=True)
class OpenTurn:
    """A turn that awaits orders for `cars`. Where a call names no `car`, it means the first."""

    client: Client
    number: int
    state: protocol.State
    cars: list[str]

    def preview(self, moves: Sequence[protocol.Move],
                car: str | None = None) -> list[protocol.MovePreview]:
        """Where each move leads, in one request. Empty if the deadline has passed."""
        reply = self._request("preview", car, {"moves": moves})
        is_in_time = reply and self.client.turn == self.number
        return cast("protocol.Previews", reply)["previews"] if is_in_time else []

    def preview_route(self, via: Sequence[Sequence[float]],
                      car: str | None = None) -> protocol.MovePreview | None:
        """The same for the move that the server would make toward these points."""
        reply = self._request("preview", car, {"via": via})
        return cast("protocol.MovePreview", reply) if self.client.turn == self.number else None

    def order(self, car: str | None = None, **orders: Any) -> bool:
        """Takes `move` or `via`, `fire`, and the rest of an `orders` request.

        False if the turn had gone by: at its deadline, or with these orders, whose ack was lost.
        """
        return self._request("orders", car, {"turn": self.number, **orders}) is not None

    def _request(self, kind: str, car: str | None, members: Json) -> Json | None:
        try:
            return self.client.request(kind, car=car or self.cars[0], **members)
        except Refused as refusal:
            if refusal.code in ("stale_turn", "not_running"):
                return None
            if refusal.code == "bad_order" and self.client.turn != self.number:
                return None
            raise
