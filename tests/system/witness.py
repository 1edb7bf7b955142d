"""Players who go on through any fault, and remember all that they were told."""

from __future__ import annotations

import contextlib
import json
import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import harness
from harness import Client, Message

PLAYERS = 3
TURNS = 30
SETUP = {"cars": 6, "players": PLAYERS, "turns": TURNS, "mode": "arena", "armed": True,
         "damage": True, "pace_ms": 0}


class Interrupted(Exception):
    """The server said to come back later, or elsewhere."""


class Testimony:
    """Every content that any player saw for each turn of each match."""

    def __init__(self) -> None:
        self.turns: dict[tuple[str, int], set[str]] = defaultdict(set)
        self.seeds: dict[str, int] = {}
        self.acks = 0
        self.orders_found_again = 0

    def record(self, match: str, message: Message) -> None:
        if message["type"] == "turn":
            shared = [message.get("tracks"), message.get("events"), message["patch"].get("cars")]
            self.turns[match, message["turn"]].add(json.dumps(shared, sort_keys=True))

    def check_against_journal(self, *journal: object) -> dict[int, str]:
        """Returns each match's final hash, by its seed."""
        for match in self.seeds:
            recording = harness.run("replay", match, *journal)
            assert recording.returncode == 0, recording.stderr
            messages = [json.loads(line) for line in recording.stdout.splitlines()]
            stored = [message["turn"] for message in messages if message["type"] == "turn"]
            assert stored == list(range(1, len(stored) + 1)), (match, stored)
            assert (match, len(stored) + 1) not in self.turns, f"{match} lost its last turn"
            for message in messages:
                self.record(match, message)
        forked = [key for key, contents in self.turns.items() if len(contents) > 1]
        assert not forked, f"these turns had two contents: {forked}"
        verified = harness.run("replay", "--verify", *journal)
        assert verified.returncode == 0, verified.stdout + verified.stderr
        rows = map(json.loads, harness.run("replay", "--json", *journal).stdout.splitlines())
        hashes = {self.seeds[row["match"]]: row["hash"] for row in rows
                  if row["status"] == "finished"}
        assert hashes.keys() == set(self.seeds.values()), "some matches did not finish"
        return hashes


class Table:
    """Plays one match after another.

    A `fickle` table picks new orders at every try, and leaves a silent node with a full set of
    them, so a node that played on after losing its match would tell a different story.
    """

    def __init__(self, testimony: Testimony, ports: Callable[[], list[int]], fickle: bool = False,
                 pause_s: float = 0) -> None:
        self.testimony = testimony
        self.ports = ports
        self.fickle = fickle
        self.pause_s = pause_s
        self.tokens: dict[int, str] = {}
        self.clients: list[Client] = []
        self.listeners: list[threading.Thread] = []
        self.port = 0
        self.turns_played = 0
        self.is_wanted = True
        self.trouble = ""

    def play(self, seed: int) -> None:
        self.seed, self.match, self.turn = seed, "", 1
        self.acked: set[int] = set()
        self.cars: Message = {}
        port = None
        while self.is_wanted:
            try:
                self.sit_down(port or random.choice(self.ports()))
                while self.clients[0].state["phase"] != "finished":
                    self.play_turn()
                return
            except TimeoutError as why:
                self.trouble = repr(why)
                self.leave_listening()
                port = None
            except (OSError, Interrupted) as why:
                self.trouble = repr(why)
                port = why.args[0] if isinstance(why, Interrupted) else None
                time.sleep(0 if port else 0.05)
            finally:
                while self.clients:
                    self.clients.pop().close()

    def ask(self, client: Client, kind: str, **fields: object) -> Message:
        reply = client.request(kind, **fields)
        if reply["type"] == "redirect":
            raise Interrupted(int(reply["address"].split(":")[1]))
        if "retry_ms" in reply or (self.fickle and reply.get("code") == "stale_turn"):
            raise Interrupted(None, reply)
        assert reply["type"] != "error", (self.match, self.turn, kind, reply)
        return reply

    def sit_down(self, port: int) -> None:
        self.port = port
        for seat in range(PLAYERS):
            client = Client(port)
            self.clients.append(client)
            client.socket.settimeout(1.5 if self.fickle else harness.TIME_OUT_S)
            token = {"token": self.tokens[seat]} if seat in self.tokens else {}
            self.tokens[seat] = self.ask(client, "hello", protocol=1, **token)["token"]
            if not self.match:
                self.match = self.ask(client, "create", map="square", seed=self.seed,
                                      once=str(self.seed), deadline_ms=0, **SETUP)["match"]
                self.testimony.seeds[self.match] = self.seed
            self.ask(client, "join", match=self.match)
        snapshots = [self.ask(client, "sync") for client in self.clients]
        for client in self.clients:
            for push in client.pushes:
                self.testimony.record(self.match, push)
            client.pushes.clear()
        if len({snapshot["turn"] for snapshot in snapshots}) > 1:
            raise Interrupted(port)
        self.check_nothing_was_lost(snapshots)

    def check_nothing_was_lost(self, snapshots: list[Message]) -> None:
        turn, cars = snapshots[0]["turn"], snapshots[0]["state"]["cars"]
        assert turn >= self.turn, f"{self.match} went back from turn {self.turn} to {turn}"
        if turn > self.turn:
            self.move_to(turn)
        assert cars == (self.cars or cars), f"{self.match} came back changed at turn {turn}"
        for seat in self.acked:
            assert snapshots[seat]["orders"], f"{self.match} lost an order for turn {turn}"
            self.testimony.orders_found_again += 1

    def move_to(self, turn: int) -> None:
        self.turns_played += turn - self.turn
        self.turn, self.acked, self.cars = turn, set(), self.clients[0].state["cars"]

    def orders(self, seat: int) -> Message:
        dice = random.Random(None if self.fickle else f"{self.seed} {self.turn} {seat}")
        move = {"steer": round(dice.uniform(-0.5, 0.5), 3), "throttle": dice.choice([1, 1, -1])}
        return {"turn": self.turn, "move": move}

    def play_turn(self) -> None:
        for seat, client in enumerate(self.clients):
            car = client.state["cars"][client.state["you"]["cars"][0]]
            # An order that was acknowledged is never sent again.
            if seat not in self.acked and car["status"] == "active":
                time.sleep(self.pause_s)
                self.ask(client, "orders", **self.orders(seat))
                self.acked.add(seat)
                self.testimony.acks += 1
        for client in self.clients:
            message = client.expect("turn")
            self.testimony.record(self.match, message)
            assert message["turn"] in (self.turn, self.turn - (client is not self.clients[0]))
            if client is self.clients[0]:
                self.move_to(self.turn + 1)

    def leave_listening(self) -> None:
        def listen(client: Client, match: str) -> None:
            client.socket.settimeout(10)
            with contextlib.suppress(OSError, ValueError), contextlib.closing(client):
                while True:
                    self.testimony.record(match, client.receive())

        for seat, client in enumerate(self.clients):
            with contextlib.suppress(OSError):
                client.send("orders", **self.orders(seat))
            self.listeners.append(threading.Thread(target=listen, args=(client, self.match)))
            self.listeners[-1].start()
        self.clients = []


class Crowd:
    """Tables that play on threads of their own, and at the end finish the matches they are in."""

    def __init__(self, size: int, ports: Callable[[], list[int]], fickle: bool = False,
                 pause_s: float = 0) -> None:
        self.testimony = Testimony()
        self.tables = [Table(self.testimony, ports, fickle, pause_s) for _ in range(size)]
        self.is_leaving = False
        self.pool = ThreadPoolExecutor(size)

    def __enter__(self) -> Crowd:
        self.runs = [self.pool.submit(self.run, number) for number in range(len(self.tables))]
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.is_leaving = True
        try:
            if not error:
                for run in self.runs:
                    run.result(harness.TIME_OUT_S)
        finally:
            for table in self.tables:
                table.is_wanted = False
            self.pool.shutdown()
        for table in self.tables:
            for listener in table.listeners:
                listener.join()

    def run(self, number: int) -> None:
        seed = number
        while not self.is_leaving:
            self.tables[number].play(seed)
            seed += len(self.tables)

    def wait_for_turns(self) -> None:
        """Until every table has played a turn that began after the call."""
        goals = [table.turns_played + 2 for table in self.tables]

        def have_all_played() -> bool:
            for run in self.runs:
                if run.done():
                    run.result()
            return all(table.turns_played >= goal for table, goal in zip(self.tables, goals))

        try:
            harness.wait_until(have_all_played, "every match to go on")
        except TimeoutError as error:
            for table, goal in zip(self.tables, goals):
                if table.turns_played < goal:
                    error.add_note(f"{table.match} is stuck at turn {table.turn} on port "
                                   f"{table.port}, after {table.trouble}")
            raise
