"""Runs the real program, and talks to it as its clients do.

    class Example(harness.ServerTest):
        def test_a_turn(self):
            server = self.serve("--threads", "2")
            ann = server.player("ann")
            ann.ask("join", match=ann.create(players=1))
            ann.order(1)
            self.assertEqual(ann.expect("turn")["turn"], 1)
"""

from __future__ import annotations

import base64
import http.client
import json
import os
import select
import signal
import socket
import ssl
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "clients/python"))
import wreckon  # noqa: E402

PROGRAM = os.environ.get("TESTED_PROGRAM", str(ROOT / "build/release/wreckon"))
TIME_OUT_S = 60.0
ADMIN_KEY = "the operator's key"
PUSHES = ("turn", "update", "notice", "decisions", "chat", "awaited")
SQUARE = {"format": 1, "bounds": [-100, -100, 100, 100]}
BEHIND_PROXY = ("--trusted-proxy", "127.0.0.1", "--proxy-protocol", "listen")

Message = dict[str, Any]


def environment(extra: dict[str, str] | None = None) -> dict[str, str]:
    """Ours, without what would configure the program or point it at a real service manager."""
    ignored = ("WRECKON_", "NOTIFY_SOCKET", "WATCHDOG_", "STATE_DIRECTORY")
    return {k: v for k, v in os.environ.items() if not k.startswith(ignored)} | (extra or {})


def run(*arguments: object, env: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                          timeout=TIME_OUT_S, env=environment(env), check=False)


def wait_until(condition: Callable[[], Any], what: str = "a condition") -> Any:
    deadline = time.monotonic() + TIME_OUT_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return result


def proxy_header(address: str) -> bytes:
    return f"PROXY TCP4 {address} 127.0.0.1 1 1\r\n".encode() if address else b""


class Client(wreckon.Connection):
    """The library's connection, which hides nothing. `state` follows all that has been received.

    With an `address`, it acts as a proxy for a client there: see BEHIND_PROXY.
    """

    def __init__(self, port: int, tls: ssl.SSLContext | None = None, address: str = "") -> None:
        plain = socket.create_connection(("127.0.0.1", port), TIME_OUT_S)
        plain.sendall(proxy_header(address))
        super().__init__(tls.wrap_socket(plain, server_hostname="localhost") if tls else plain)
        self.view = wreckon.MatchView()
        self.pushes: list[Message] = []
        self.welcome: Message = {}

    @property
    def state(self) -> Any:
        return self.view.state

    def receive(self) -> Message:
        message = super().receive()
        self.view.apply(message)
        return message

    def read_bytes(self, count: int = 1 << 30) -> bytes:
        """Fewer only if the server closes first."""
        while len(self.unread) < count and (more := self.socket.recv(1 << 16)):
            self.unread += more
        taken = bytes(self.unread[:count])
        del self.unread[:count]
        return taken

    def reply(self) -> Message:
        """The next reply. Pushes that come first are kept for `expect`."""
        while (message := self.receive())["type"] in PUSHES:
            self.pushes.append(message)
        return message

    def request(self, kind: str, **fields: Any) -> Message:
        self.send(kind, **fields)
        return self.reply()

    def ask(self, kind: str, **fields: Any) -> Message:
        """A request that must not be refused."""
        reply = self.request(kind, **fields)
        assert reply["type"] != "error", reply
        return reply

    def refusal(self, kind: str, **fields: Any) -> str:
        """The error code of a request that must be refused."""
        reply = self.request(kind, **fields)
        assert reply["type"] == "error", reply
        return str(reply["code"])

    def expect(self, kind: str, **fields: Any) -> Message:
        """The next push of this type with these fields. It skips all others."""
        while True:
            message = self.pushes.pop(0) if self.pushes else self.receive()
            assert message["type"] != "error" or kind == "error", message
            if message["type"] == kind and fields.items() <= message.items():
                return message

    def until_closed(self) -> list[Message]:
        """All that arrives before the server closes the connection."""
        try:
            while True:
                self.pushes.append(self.receive())
        except ConnectionResetError:
            return self.pushes

    def hello(self, name: str = "ann", **fields: Any) -> Message:
        self.welcome = self.ask("hello", protocol=1, name=name, **fields)
        return self.welcome

    def create(self, **fields: Any) -> str:
        """By default an unarmed match on the map "square" that waits for its players."""
        defaults = {"map": "square", "cars": max(2, fields.get("players", 0)), "armed": False,
                    "damage": False, "deadline_ms": 0}
        return str(self.ask("create", **(defaults | fields))["match"])

    def order(self, turn: int, steer: float = 0.2, throttle: float = 0.5, **fields: Any) -> Message:
        return self.ask("orders", turn=turn, move={"steer": steer, "throttle": throttle}, **fields)


class WebSocketClient(Client):
    """The same over WebSocket. `status` is the handshake's, and 101 means that it was taken."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None, **headers: str) -> None:
        super().__init__(port, tls)
        fields = {"Host": f"127.0.0.1:{port}", "Upgrade": "websocket", "Connection": "Upgrade",
                  "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
                  "Sec-WebSocket-Version": "13"} | headers
        lines = ["GET /ws HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())
        self.status = int(super().read().split()[1])
        while super().read().strip():
            pass

    def write_frame(self, first_byte: int, payload: bytes) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else b"\xff" + struct.pack("!Q", size)
        if 126 <= size < 1 << 16:
            length = b"\xfe" + struct.pack("!H", size)
        mask = os.urandom(4)
        masked = bytes(byte ^ mask[i % 4] for i, byte in enumerate(payload))
        self.socket.sendall(bytes([first_byte]) + length + mask + masked)

    def read_frame(self) -> tuple[int, bytes]:
        first_byte, size = self.read_bytes(2) or b"\x88\x00"
        if size >= 126:
            size = int.from_bytes(self.read_bytes(2 if size == 126 else 8), "big")
        return first_byte, self.read_bytes(size)

    def write(self, text: bytes) -> None:
        self.write_frame(0x81, text)

    def read(self) -> bytes:
        first_byte, payload = self.read_frame()
        if first_byte == 0x89:
            self.write_frame(0x8A, payload)
            return self.read()
        return payload if first_byte == 0x81 else b""


class Server:
    """`wreckon serve` on free loopback ports, with its journal, maps and log inside `folder`.

    The folder of maps starts with "square". Flags in `arguments` replace the defaults, and another
    server on the same folder is a restart.
    """

    def __init__(self, folder: Path, *arguments: object, env: dict[str, str] | None = None,
                 wrapper: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self.paths = folder / "paths"
        if not self.paths.exists():
            self.paths.mkdir(parents=True)
            (self.paths / "square.json").write_text(json.dumps(SQUARE))
        given = [str(argument) for argument in arguments]
        defaults = {"--listen": "127.0.0.1:0", "--http": "127.0.0.1:0", "--admin": "127.0.0.1:0",
                    "--admin-key": ADMIN_KEY, "--state": folder / "state", "--paths": self.paths}
        flags = [str(part) for pair in defaults.items() if pair[0] not in given for part in pair]
        self.clients: list[Client] = []
        self.terminated = False
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".log", delete=False) as log:
            self.log_file = Path(log.name)
            self.process = subprocess.Popen([*wrapper, PROGRAM, "serve", *flags, *given],
                                            stdout=subprocess.PIPE, stderr=log,
                                            env=environment(env))
        assert self.process.stdout
        with self.process.stdout as output:
            line = output.readline() if select.select([output], [], [], TIME_OUT_S)[0] else b""
        if not line:
            self.kill()
            raise RuntimeError(f"the server did not start:\n{self.log()}")
        self.ports: dict[str, int] = json.loads(line)

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def log(self) -> str:
        return self.log_file.read_text()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def terminate(self) -> None:
        """Only once: a second SIGTERM could catch the process between its handler and its exit."""
        if not self.terminated:
            self.terminated = True
            self.process.terminate()

    def stop(self) -> None:
        """Unless it was killed, the server must exit cleanly on SIGTERM."""
        for client in self.clients:
            client.close()
        self.terminate()
        try:
            status = self.process.wait(TIME_OUT_S)
        finally:
            self.kill()
        assert status in (0, -signal.SIGKILL), f"exit status {status}:\n{self.log()}"

    def connect(self, tls: ssl.SSLContext | None = None, address: str = "") -> Client:
        self.clients.append(Client(self.ports["tcp"], tls, address))
        return self.clients[-1]

    def websocket(self, tls: ssl.SSLContext | None = None, **headers: str) -> WebSocketClient:
        client = WebSocketClient(self.ports["http"], tls, **headers)
        self.clients.append(client)
        return client

    def player(self, name: str = "ann", address: str = "", **hello: Any) -> Client:
        client = self.connect(address=address)
        client.hello(name, **hello)
        return client

    def table(self, players: int, **create: Any) -> tuple[str, list[Client]]:
        """A running match, and its players."""
        clients = [self.player(f"player {number}") for number in range(players)]
        match = clients[0].create(players=players, **create)
        for client in clients:
            client.ask("join", match=match)
        return match, clients

    def fetch(self, port: str, method: str, path: str, **request: Any) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.ports[port], TIME_OUT_S)
        try:
            connection.request(method, path, **request)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def get(self, path: str, port: str = "http") -> tuple[int, str]:
        return self.fetch(port, "GET", path)

    def act(self, action: str, **arguments: Any) -> Any:
        """An operator's action, as their own system would call it."""
        status, answer = self.fetch("admin", "POST", f"/{action}", body=json.dumps(arguments),
                                    headers={"Authorization": f"Bearer {ADMIN_KEY}"})
        assert status == 200, answer
        return json.loads(answer)

    def backend(self) -> wreckon.Backend:
        return wreckon.Backend(f"127.0.0.1:{self.ports['admin']}", ADMIN_KEY, patience_s=0)

    def metric(self, series: str) -> float:
        """Such as 'refusals_total{code="bad_json"}'. It is 0 until it has been counted."""
        lines = self.get("/metrics", "admin")[1].splitlines()
        return sum(float(line.split()[-1]) for line in lines
                   if line.startswith(f"wreckon_{series} "))

    def admin(self, *arguments: object, key: str = ADMIN_KEY) -> subprocess.CompletedProcess[str]:
        return run("admin", *arguments, "--admin", f"127.0.0.1:{self.ports['admin']}",
                   env={"WRECKON_ADMIN_KEY": key})

    def cpu_s(self) -> float:
        process_cpu_clock = ~self.process.pid << 3 | 2  # as clock_getcpuclockid makes it
        return time.clock_gettime(process_cpu_clock)

    def memory_kib(self, peak: bool = False) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:" if peak else "VmRSS:")[1].split()[0])


class ServerTest(unittest.TestCase):
    """Gives each test a temporary `folder`, and stops the servers that it starts."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, *arguments: object, **options: Any) -> Server:
        return self.enterContext(Server(self.folder, *arguments, **options))
