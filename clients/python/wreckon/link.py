"""A player's link to a server or a fleet, which outlasts any one connection."""

from __future__ import annotations

import random
import ssl
import time
from collections.abc import Callable
from typing import TypeVar

from .connection import Connection, Json, Refused

T = TypeVar("T")

QUIET_S = 10  # after this long the server is pinged, and after as long again it is given up
PASSING_ERRORS = ("paused", "unavailable", "rate_limited", "too_many_connections")
FINAL_NOTICES = ("replaced", "kicked")
ENTRIES = ("join", "watch", "quick_play")
UNSAFE_TO_REPEAT = ("chat", "step")


class _Redirected(Exception):
    pass


class Link:
    """Reconnects, follows redirects, enters the match again, and repeats what is safe to repeat."""

    def __init__(self, addresses: list[str], hello: Json, tls: ssl.SSLContext | None,
                 patience_s: float, on_message: Callable[[Json], None]) -> None:
        self.welcome: Json = {}
        self.match: str | None = None
        self._addresses = addresses  # the first is in use, or is the next to try
        self._hello = hello
        self._tls = tls
        self._patience_s = patience_s
        self._on_message = on_message
        self._connection: Connection | None = None
        self._entry: tuple[str, Json] | None = None  # the request that enters `match` again
        self._is_inside = False
        self._dismissal: Refused | None = None
        self._last_id = 0

    def connect(self) -> None:
        self._persist(self._connected)

    def close(self) -> None:
        self._dismissal = self._dismissal or Refused("closed", "this client has been closed")
        self._hang_up()

    def request(self, kind: str, members: Json) -> Json:
        may_have_arrived = False
        needs_match = kind not in ENTRIES

        def attempt() -> Json:
            nonlocal may_have_arrived, needs_match
            self._connected()
            if kind == "leave" and may_have_arrived and self.match not in self.welcome["matches"]:
                return {"type": "left"}  # to enter again could take the seat that was given up
            if needs_match:
                self._enter_again()
            try:
                return self._ask(kind, members)
            except OSError as trouble:
                may_have_arrived = True
                if kind not in UNSAFE_TO_REPEAT:
                    raise
                self._hang_up()
                raise Refused("unsure", f"the {kind} may or may not have arrived") from trouble
            except _Redirected:
                needs_match = False  # to enter it would lead away from that node
                raise
            except Refused as refusal:
                if may_have_arrived and refusal.code == "already_started":
                    return {"type": "started"}
                raise

        reply = self._persist(attempt)
        if kind in ENTRIES:
            self.match, self._is_inside = reply["match"], True
            self._entry = ("watch" if kind == "watch" else "join",
                           {"match": self.match, "invite": members.get("invite")})
        elif reply["type"] == "left":
            self._forget_match()
        return reply

    def wait(self) -> None:
        """Returns once a message has come, which may be the snapshot after a lost connection."""
        def attempt() -> None:
            connection = self._connected()
            if self._enter_again():
                return
            try:
                self._receive(connection)
            except TimeoutError:
                self._ask("ping", {})
        self._persist(attempt)

    def _persist(self, attempt: Callable[[], T]) -> T:
        give_up_at = None
        failures = redirects = 0
        while True:
            try:
                return attempt()
            except _Redirected:
                trouble: Exception = Refused("unavailable", "the nodes keep sending us on")
                redirects += 1
                if redirects <= len(self._addresses):
                    continue
            except Refused as refusal:
                if refusal.code not in PASSING_ERRORS:
                    raise
                trouble = refusal
            except OSError as error:
                trouble = error
                self._hang_up()
                self._addresses.append(self._addresses.pop(0))
                # An address that has never worked is more likely wrong than down.
                if not self.welcome and failures + 1 >= len(self._addresses):
                    raise
            failures += 1
            give_up_at = give_up_at or time.monotonic() + self._patience_s
            if time.monotonic() >= give_up_at:
                raise trouble
            # At random, so that a fleet's players do not all come back at once.
            time.sleep(min(0.02 * 2 ** min(failures, 6), 1) * random.uniform(0.5, 1))

    def _connected(self) -> Connection:
        if self._dismissal:
            raise self._dismissal
        if self._connection:
            return self._connection
        connection = self._connection = Connection.open(self._addresses[0], self._tls, QUIET_S)
        try:
            self.welcome = self._ask("hello", self._hello)
        except BaseException:
            self._hang_up()
            raise
        self._hello["token"] = self.welcome["token"]
        self._addresses += [node["address"] for node in self.welcome.get("nodes", [])
                            if node["address"] not in self._addresses]
        return connection

    def _enter_again(self) -> bool:
        """Whether it had to. If the match is gone, the player is now in none."""
        if self._is_inside or not self._entry:
            return False
        try:
            self._ask(*self._entry)
            self._is_inside = True
        except Refused as refusal:
            if refusal.code in PASSING_ERRORS + FINAL_NOTICES:
                raise
            self._forget_match()
        return True

    def _ask(self, kind: str, members: Json) -> Json:
        assert self._connection
        self._last_id += 1
        self._connection.send(kind, **{**members, "id": self._last_id})
        reply = self._receive(self._connection)
        # A request that could not be read is refused without its id.
        while reply.get("id") != self._last_id and (reply["type"] != "error" or "id" in reply):
            reply = self._receive(self._connection)
        if reply["type"] == "error":
            raise Refused(reply["code"], reply["message"])
        if reply["type"] == "redirect":
            self._hang_up()
            self._addresses = list(dict.fromkeys([reply["address"], *self._addresses]))
            raise _Redirected
        return reply

    def _receive(self, connection: Connection) -> Json:
        message = connection.receive()
        self._on_message(message)
        if message["type"] != "notice":
            return message
        if message["code"] in FINAL_NOTICES:
            self._dismissal = Refused(message["code"], message["message"])
            self.close()
            raise self._dismissal
        if message["code"] == "match_closed":
            self._forget_match()
        return message

    def _forget_match(self) -> None:
        self.match = self._entry = None

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_inside = None, False
