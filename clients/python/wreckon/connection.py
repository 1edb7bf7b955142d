"""One socket that carries JSON lines."""

from __future__ import annotations

import json
import socket
import ssl
from typing import Any

Json = dict[str, Any]


class Refused(Exception):
    """The server has said no. `code` is one of the protocol's error or notice codes."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdigit() or "/" in host:
        raise ValueError(f"{address!r} is not HOST:PORT")
    return host.strip("[]"), int(port)


class Connection:
    """It repeats nothing and follows nothing. After a TimeoutError it can still be read."""

    def __init__(self, connected: socket.socket) -> None:
        self.socket = connected
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = bytearray()

    @staticmethod
    def open(address: str, tls: ssl.SSLContext | None, time_out_s: float) -> Connection:
        host, port = split_address(address)
        plain = socket.create_connection((host, port), time_out_s)
        return Connection(tls.wrap_socket(plain, server_hostname=host) if tls else plain)

    def close(self) -> None:
        self.socket.close()

    def write(self, line: bytes) -> None:
        self.socket.sendall(line + b"\n")

    def read(self) -> bytes:
        """The next line, or nothing once the server has closed."""
        searched = 0
        while (end := self.unread.find(b"\n", searched) + 1) == 0:
            searched = len(self.unread)
            if not (more := self.socket.recv(1 << 16)):
                return b""
            self.unread += more
        line = bytes(self.unread[:end])
        del self.unread[:end]
        return line

    def send(self, kind: str, /, **members: Any) -> None:
        self.write(json.dumps({"type": kind, **members}, separators=(",", ":")).encode())

    def receive(self) -> Json:
        if not (line := self.read()):
            raise ConnectionResetError("the server closed the connection")
        message: Json = json.loads(line)
        return message
