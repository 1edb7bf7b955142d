"""The nodes of a fleet, on loopback."""

from __future__ import annotations

import atexit
import contextlib
import socket
import subprocess
from pathlib import Path

import harness


def reserve_port() -> int:
    """A port for a server to listen on later. Until this process ends, a socket that does not
    listen holds it, so the system gives it to nobody who asks for any free port."""
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])


def new_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for localhost, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
                    "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", key,
                    "-out", certificate], check=True, capture_output=True)
    return certificate, key


class Fleet:
    """Nodes that have heard of each other: one for each URL, with its own folder of maps."""

    def __init__(self, folder: Path, urls: list[str], *flags: object) -> None:
        self.folder = folder
        self.urls = urls
        self.flags = ("--threads", 1, *flags)
        self.nodes: list[harness.Server] = []
        self.running = contextlib.ExitStack()

    def __enter__(self) -> Fleet:
        with contextlib.ExitStack() as undo:
            undo.callback(self.running.close)
            self.nodes = [self.start(number) for number in range(len(self.urls))]
            self.wait_until_whole()
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.terminate()
        self.running.close()

    def start(self, number: int, port: int = 0) -> harness.Server:
        node = harness.Server(self.folder / f"node-{number}", "--listen", port, "--postgres",
                              self.urls[number % len(self.urls)], *self.flags)
        return self.running.enter_context(node)

    def restart(self, number: int) -> None:
        self.nodes[number] = self.start(number, self.ports()[number])

    def wait_until_whole(self) -> None:
        def knows_all(node: harness.Server) -> bool:
            with contextlib.closing(harness.Client(node.ports["tcp"])) as client:
                return len(client.request("hello", protocol=1).get("nodes", [])) == len(self.nodes)

        for node in self.nodes:
            harness.wait_until(lambda: knows_all(node), "the nodes to know each other")

    def ports(self) -> list[int]:
        return [node.ports["tcp"] for node in self.nodes]

    def node_at(self, address: str) -> harness.Server:
        return self.nodes[self.ports().index(int(address.split(":")[1]))]

    def seat(self, node: harness.Server, match: str,
             **hello: str) -> tuple[harness.Client, harness.Server]:
        """Joins by way of `node`, and returns the player and the node that holds the match."""
        player = node.player(**hello)
        while (reply := player.ask("join", match=match))["type"] == "redirect":
            node = self.node_at(reply["address"])
            player = node.player(token=player.welcome["token"])
        return player, node

    def seat_anywhere(self, match: str, token: str) -> harness.Client:
        return self.seat(self.nodes[0], match, token=token)[0]
