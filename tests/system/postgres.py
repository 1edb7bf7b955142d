#!/usr/bin/env python3
"""PostgreSQL servers on loopback, each with its own address and files.

As a program, for tests in other languages: it starts a server, answers each line of input with the
URL of a new database, and stops the server when its input ends.
"""

from __future__ import annotations

import contextlib
import glob
import itertools
import os
import random
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

PORT = 15432
PASSWORD = "sesame"
# Debian keeps the server's programs off the PATH.
PATH = ":".join([*sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"]])
# It refuses to run as root. The signal stops a server whose test was killed.
SETPRIV = ["setpriv", "--pdeathsig=QUIT",
           *(["--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else [])]
ACCESS = "host all,replication admin 127.0.0.0/8 trust\nhost all game 127.0.0.0/8 scram-sha-256\n"


def new_host() -> str:
    """A loopback address of its own, so that nothing takes the port while a server is down."""
    return "127." + ".".join(str(random.SystemRandom().randrange(1, 255)) for _ in range(3))


def url_of(hosts: list[str], database: str) -> str:
    addresses = ",".join(f"{host}:{PORT}" for host in hosts)
    return f"postgresql://game:{PASSWORD}@{addresses}/{database}"


class Postgres:
    """It syncs, as by default. The role `game`, which owns the databases, is no superuser."""

    def __init__(self, *settings: str, standby_of: Postgres | None = None) -> None:
        self.host = new_host()
        self.settings = settings
        self.primary = standby_of
        self.numbers = itertools.count()
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Postgres:
        self.folder = Path(tempfile.mkdtemp(prefix="wreckon-postgres-"))
        self.data = self.folder / "data"
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self.give(self.folder)
            if self.primary:
                self.follow(self.primary)
            else:
                self.run("initdb", "--no-sync", "--username=admin", "--locale=C", "-E", "UTF8",
                         self.data)
                (self.data / "pg_hba.conf").write_text(ACCESS)
                self.start()
                self.sql(f"CREATE ROLE game LOGIN PASSWORD '{PASSWORD}'")
            undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    @staticmethod
    def give(path: Path) -> None:
        if os.geteuid() == 0:
            os.chown(path, 65534, 65534)

    def run(self, *command: object) -> str:
        result = subprocess.run([*SETPRIV, *map(str, command)], env={"PATH": PATH}, cwd=self.folder,
                                capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return result.stdout.strip()

    def sql(self, statement: str, database: str = "postgres") -> str:
        return self.run("psql", "-XAt", "-h", self.host, "-p", PORT, "-U", "admin", "-d", database,
                        "-c", statement)

    def configure(self, name: str, value: str) -> None:
        self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")
        while self.sql(f"SHOW {name}") != value:
            time.sleep(0.02)

    def new_database(self) -> str:
        """Returns its URL."""
        name = f"fleet{next(self.numbers)}"
        self.sql(f"CREATE DATABASE {name} OWNER game")
        return url_of([self.host], name)

    def start(self) -> None:
        settings = [f"listen_addresses={self.host}", f"port={PORT}", "unix_socket_directories=",
                    "dynamic_shared_memory_type=mmap",
                    *self.settings]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                [*SETPRIV, "postgres", "-D", self.data, *(f"--{each}" for each in settings)],
                env={"PATH": PATH}, cwd=self.folder, stdout=log, stderr=log)
        while self.process.poll() is None:
            with contextlib.suppress(RuntimeError):
                self.sql("SELECT 1")
                return
            time.sleep(0.05)
        raise RuntimeError((self.folder / "log").read_text())

    def children(self) -> list[int]:
        assert self.process
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    def crash(self) -> None:
        """Kills all of its processes, with no chance to write anything."""
        if not self.process or self.process.poll() is not None:
            return
        self.process.send_signal(signal.SIGSTOP)
        for child in self.children():
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)
        self.process.send_signal(signal.SIGQUIT)  # so that it frees its shared memory
        self.process.send_signal(signal.SIGCONT)
        self.process.wait()

    def follow(self, primary: Postgres) -> None:
        """Starts afresh as the synchronous standby of `primary`."""
        shutil.rmtree(self.data, ignore_errors=True)
        self.run("pg_basebackup", "-h", primary.host, "-p", PORT, "-U", "admin", "-D", self.data,
                 "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
        self.settings = primary.settings
        with open(self.data / "postgresql.auto.conf", "a") as settings:
            settings.write("synchronous_standby_names = '*'\n")  # for when it is promoted
        self.start()
        primary.configure("synchronous_standby_names", "*")
        while primary.sql("SELECT sync_state FROM pg_stat_replication") != "sync":
            time.sleep(0.02)

    def promote(self) -> None:
        self.sql("SELECT pg_promote()")


class Link:
    """A path to a server that can go silent, as when a cable is pulled."""

    def __init__(self, server: Postgres) -> None:
        self.host = new_host()
        self.server = server
        self.is_up = threading.Event()
        self.is_up.set()

    def __enter__(self) -> Link:
        self.listener = socket.create_server((self.host, PORT))
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.mend()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def cut(self) -> None:
        self.is_up.clear()

    def mend(self) -> None:
        """What was sent in the meantime arrives late."""
        self.is_up.set()

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self.relay, args=(client,), daemon=True).start()

    def relay(self, client: socket.socket) -> None:
        with (contextlib.suppress(OSError), client,
              socket.create_connection((self.server.host, PORT)) as server):
            for end in client, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            poller = select.poll()
            poller.register(client, select.POLLIN)
            poller.register(server, select.POLLIN)
            while True:
                is_from_client = poller.poll()[0][0] == client.fileno()
                source, target = (client, server) if is_from_client else (server, client)
                self.is_up.wait()
                if not (data := source.recv(1 << 16)):
                    return
                target.sendall(data)


if __name__ == "__main__":
    with Postgres() as postgres:
        for _ in sys.stdin:
            print(postgres.new_database(), flush=True)
