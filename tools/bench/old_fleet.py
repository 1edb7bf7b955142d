#!/usr/bin/env python3
"""Moves a real 0.1.0 fleet with tools/move_fleet.py, and checks that every match plays on.

It needs the 0.1.0 program, and Debian's nats-server.
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system"), str(ROOT / "tools")]
from tests.system import cluster, harness, old_journals, postgres  # noqa: E402
import make_journal_fixture as fixture  # noqa: E402


@contextlib.contextmanager
def nats_cluster(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """Three servers. Gives their URLs and their process ids."""
    hosts = [postgres.new_host() for _ in range(3)]

    def is_healthy(host: str) -> bool:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with contextlib.suppress(OSError), opener.open(f"http://{host}:18222/healthz", timeout=5):
            return True
        return False

    with contextlib.ExitStack() as stack:
        pids = []
        for host in hosts:
            server = stack.enter_context(subprocess.Popen(
                ["/usr/sbin/nats-server", "--jetstream", f"--addr={host}", "--port=14222",
                 "--http_port=18222", f"--name={host.replace('.', '-')}", "--cluster_name=old",
                 f"--store_dir={folder / host}", f"--log={folder / host}.log",
                 f"--cluster=nats://{host}:16222",
                 "--routes=" + ",".join(f"nats://{each}:16222" for each in hosts)]))
            stack.callback(server.kill)
            pids.append(server.pid)
        harness.wait_until(lambda: all(map(is_healthy, hosts)), "NATS")
        yield ",".join(f"nats://{host}:14222" for host in hosts), pids


def old_node(program: str, folder: Path, url: str, *flags: object) -> harness.Server:
    with mock.patch.object(harness, "PROGRAM", program):
        return harness.Server(folder, "--nats", url, "--threads", 1, *flags)


def move(old_program: str, nats_url: str, url: str, backup: Path) -> bool:
    return subprocess.run([ROOT / "tools/move_fleet.py", backup, "--nats", nats_url, "--postgres",
                           url, "--old-program", old_program, "--program", harness.PROGRAM],
                          check=False).returncode == 0


def play_on_old_fleet(program: str, folder: Path, nats_url: str, url: str) -> harness.Message:
    """The matches are made on one node, and shared out as it stops. Then another is killed."""
    flags = ("--paths", ROOT / "data/paths", "--finished-timeout-ms", 1, "--keep-mb", 256)
    with contextlib.ExitStack() as stack:
        first = stack.enter_context(old_node(program, folder / "first", nats_url, *flags))
        closed, matches = fixture.play_matches(first, fixture.BUILT_IN)
        busy = first.player()
        busy_match = busy.create(map="arena", players=0, turns=1000, pace_ms=500)
        busy.ask("watch", match=busy_match)
        assert not move(program, nats_url, url, folder / "early.db"), "it moved a fleet in play"
        first.act("end", match=busy_match)
        heirs = [stack.enter_context(old_node(program, folder / name, nats_url, *flags))
                 for name in ["second", "third"]]
        harness.wait_until(lambda: len(first.player().welcome["nodes"]) == 3)
        first.stop()
        heirs[0].kill()
    with mock.patch.object(harness, "PROGRAM", program):
        return fixture.expectations([closed, busy_match], matches, "--nats", nats_url)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old_program")
    parser.add_argument("--fixture", type=Path, help="a new folder, in which to keep the backup")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, postgres.Postgres() as server:
        folder, url = Path(name), server.new_database()
        with nats_cluster(folder) as (nats_url, _):
            expected = play_on_old_fleet(options.old_program, folder, nats_url, url)
            assert move(options.old_program, nats_url, url, folder / "journal.db")
        old_journals.check_recordings(expected, "--postgres", url)
        with cluster.Fleet(folder, [url] * 3) as fleet:
            old_journals.check_play(expected, fleet.seat_anywhere)
        if options.fixture:
            options.fixture.mkdir()
            shutil.copyfile(folder / "journal.db", options.fixture / "journal.db")
            (options.fixture / "expected.json").write_text(json.dumps(expected) + "\n")
    print("every match exports as it did, resumes with its orders and tokens, and plays on")


if __name__ == "__main__":
    main()
