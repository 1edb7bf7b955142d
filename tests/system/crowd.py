"""Many players who ask for quick play at the same moment."""

from __future__ import annotations

import collections
import resource
import selectors
from dataclasses import dataclass

import harness
from cluster import Fleet


@dataclass
class Asker:
    client: harness.Client
    player: str
    token: str
    redirects: int = 0
    match: str = ""


def ask_at_once(fleet: Fleet, setup: str, count: int) -> list[Asker]:
    """Deals the players round the nodes, and follows redirects until all have a snapshot."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    clients = [fleet.nodes[number % len(fleet.nodes)].connect() for number in range(count)]
    for client in clients:
        client.send("hello")
    welcomes = [client.reply() for client in clients]
    askers = [Asker(client, welcome["player"], welcome["token"])
              for client, welcome in zip(clients, welcomes)]
    with selectors.DefaultSelector() as waiting:
        for asker in askers:
            asker.client.send("quick_play", setup=setup)
            waiting.register(asker.client.socket, selectors.EVENT_READ, asker)
        while waiting.get_map():
            ready = waiting.select(harness.TIME_OUT_S)
            assert ready, "some players were never answered"
            for key, _ in ready:
                read_replies(fleet, setup, key.data, waiting)
    return askers


def read_replies(fleet: Fleet, setup: str, asker: Asker, waiting: selectors.BaseSelector) -> None:
    reply = asker.client.receive()
    if reply["type"] == "welcome":
        if not asker.client.unread:
            return
        reply = asker.client.receive()
    waiting.unregister(asker.client.socket)
    if reply["type"] == "snapshot":
        asker.match = reply["match"]
        return
    assert reply["type"] == "redirect", reply
    asker.redirects += 1
    asker.client.close()
    asker.client = fleet.node_at(reply["address"]).connect()
    asker.client.send("hello", token=asker.token)
    asker.client.send("quick_play", setup=setup)
    waiting.register(asker.client.socket, selectors.EVENT_READ, asker)


def seated_once(fleet: Fleet, askers: list[Asker]) -> collections.Counter[str]:
    """Checks the operator's list against what each was told. Counts each match's players."""
    def seats() -> list[tuple[str, str]]:
        return sorted((player, row["match"]) for row in fleet.nodes[0].act("list")["matches"]
                      for player in row["players"])

    told = sorted((asker.player, asker.match) for asker in askers)
    assert seats() == told, set(seats()) ^ set(told)
    assert len({(asker.match, asker.client.state["you"]["seat"]) for asker in askers}) == len(told)
    return collections.Counter(asker.match for asker in askers)
