#!/usr/bin/env python3
"""Measures good players' turn latency with and without bad clients on the same server.

Quiet and noisy rounds alternate, so that the machine's own noise falls on both.
"""

import argparse
import contextlib
import json
import os
import random
import socket
import statistics
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.system import harness  # noqa: E402

SLOW_READERS = 20
GARBAGE_SENDERS = 20
HALF_OPEN = 500
COSTLY_MATCHES = 40
MOST_RATIO = 2.0
Pests = list[tuple[socket.socket, bytes]]


def pester(pests: Pests, stop: threading.Event) -> None:
    """Each offers its bytes 100 times a second, and never reads. A dropped one comes back."""
    os.nice(19)  # the bad clients' own CPU would be on other machines
    port = pests[0][0].getpeername()[1]
    while not stop.wait(0.01):
        for index, (connection, text) in enumerate(pests):
            try:
                connection.send(text, socket.MSG_DONTWAIT)
            except BlockingIOError:
                pass
            except ConnectionError:
                connection.close()
                pests[index] = (connect(port), text)


def connect(port: int) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall(b'{"type":"hello","protocol":1}\n')
    return connection


@contextlib.contextmanager
def bad_clients(server: harness.Server) -> Iterator[None]:
    port = server.ports["tcp"]
    match = server.player().create(cars=8, pace_ms=100, turns=600)
    greedy = f'{{"type":"watch","match":"{match}"}}\n{{"type":"catalogue"}}\n'.encode()
    dice = random.Random(1)
    pests = [(connect(port), greedy) for _ in range(SLOW_READERS)]
    pests += [(connect(port), dice.randbytes(4096)) for _ in range(GARBAGE_SENDERS)]
    silent = [socket.create_connection(("127.0.0.1", port)) for _ in range(HALF_OPEN)]
    for connection in silent:
        connection.send(b'{"type":"hel')
    stop = threading.Event()
    thread = threading.Thread(target=pester, args=(pests, stop))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        for connection in silent + [connection for connection, _ in pests]:
            connection.close()
        server.admin("end", match)


def start_costly_matches(server: harness.Server) -> None:
    hog = server.player()
    for _ in range(COSTLY_MATCHES):
        hog.create(cars=40, pace_ms=0, damage=False, turns=100_000)


def p99_ms(server: harness.Server, matches: int) -> float:
    result = harness.run("loadtest", f"127.0.0.1:{server.ports['tcp']}", "--map", "square",
                         "--matches", matches, "--players", 8, "--no-damage", "--pace-ms", 250,
                         "--turns", 20, "--warm-up", 2, "--sample", 0, "--json")
    result.check_returncode()
    return float(json.loads(result.stdout)["latency_ms"]["p99"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-journal", action="store_true")
    options = parser.parse_args()
    flags = ["--state", "none"] if options.no_journal else []
    quiet, noisy = [], []
    with tempfile.TemporaryDirectory() as folder, harness.Server(Path(folder), *flags) as server:
        for _ in range(options.rounds):
            quiet.append(p99_ms(server, options.matches))
            with bad_clients(server):
                noisy.append(p99_ms(server, options.matches))
            print(f"p99 {quiet[-1]:.2f} ms alone, {noisy[-1]:.2f} ms with bad clients", flush=True)
        start_costly_matches(server)
        print(f"p99 {p99_ms(server, options.matches):.2f} ms beside {COSTLY_MATCHES} AI matches "
              "of 40 cars, running flat out")
    ratio = statistics.median(noisy) / statistics.median(quiet)
    print(f"ratio of the medians: {ratio:.2f}x (at most {MOST_RATIO}x)")
    return 0 if ratio <= MOST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
