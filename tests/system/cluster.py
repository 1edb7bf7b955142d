"""NATS servers and fleet nodes on loopback."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import harness

# Debian puts it in /usr/sbin, which is not on a user's PATH.
NATS_SERVER = shutil.which("nats-server", path=os.environ["PATH"] + ":/usr/sbin") or "nats-server"


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


def new_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for localhost, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                    "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", key,
                    "-out", certificate], check=True, capture_output=True)
    return certificate, key


class Nats:
    """More than one server make a cluster. `flags` go to each."""

    def __init__(self, folder: Path, count: int = 3, *flags: object) -> None:
        self.folder = folder
        self.flags = [str(flag) for flag in flags]
        ports = free_ports(3 * count)
        self.ports, self.route_ports, self.health_ports = ports[0::3], ports[1::3], ports[2::3]
        self.url = ",".join(f"nats://127.0.0.1:{port}" for port in self.ports)
        self.processes: dict[int, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Nats:
        for number in range(len(self.ports)):
            self.start(number)
        try:
            self.wait_until_healthy()
        except TimeoutError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for number in self.processes:
            self.kill(number)

    def start(self, number: int) -> None:
        name = f"nats-{number}"
        routes = [f"nats://127.0.0.1:{port}" for port in self.route_ports]
        cluster = ["--cluster_name=test", f"--cluster={routes[number]}",
                   "--routes=" + ",".join(routes)] if len(routes) > 1 else []
        self.processes[number] = subprocess.Popen(
            [NATS_SERVER, "--jetstream", "--addr=127.0.0.1", f"--port={self.ports[number]}",
             f"--http_port={self.health_ports[number]}", f"--name={name}",
             f"--store_dir={self.folder / name}", f"--log={self.folder / name}.log",
             *cluster, *self.flags])

    def kill(self, number: int) -> None:
        self.processes[number].kill()
        self.processes[number].wait()

    def get(self, number: int, path: str) -> tuple[int, bytes]:
        """From a server's monitoring port."""
        connection = http.client.HTTPConnection("127.0.0.1", self.health_ports[number], 5)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()
        except OSError:
            return 0, b""
        finally:
            connection.close()

    def replicas_agree(self) -> bool:
        """Whether every server numbers each stream's messages alike."""
        def extents(number: int) -> dict[str, tuple[int, int]]:
            (account,) = json.loads(self.get(number, "/jsz?streams=true")[1])["account_details"]
            return {stream["name"]: (stream["state"]["last_seq"], stream["state"]["messages"])
                    for stream in account["stream_detail"]}

        return all(extents(number) == extents(0) for number in self.processes)

    def wait_until_healthy(self) -> None:
        for number in self.processes:
            harness.wait_until(lambda: self.get(number, "/healthz")[0] == 200, "NATS")


class Fleet:
    """Nodes that have heard of each other, each with its own folder of maps."""

    def __init__(self, folder: Path, nats: Nats, size: int = 3, *flags: object) -> None:
        self.folder = folder
        self.flags = ("--nats", nats.url, "--keep-mb", 256, "--threads", 1, *flags)
        self.size = size
        self.nodes: list[harness.Server] = []
        self.running = contextlib.ExitStack()

    def __enter__(self) -> Fleet:
        with contextlib.ExitStack() as undo:
            undo.callback(self.running.close)
            self.nodes = [self.start(number) for number in range(self.size)]
            for node in self.nodes:
                harness.wait_until(lambda: len(node.player().welcome["nodes"]) == self.size)
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes:
            node.terminate()  # together, so that none waits for an heir
        self.running.close()

    def start(self, number: int, port: int = 0) -> harness.Server:
        node = harness.Server(self.folder / f"node-{number}", "--listen", port, *self.flags)
        return self.running.enter_context(node)

    def restart(self, number: int) -> None:
        self.nodes[number] = self.start(number, self.ports()[number])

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
