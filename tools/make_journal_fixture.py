#!/usr/bin/env python3
"""Writes a journal that every later release must open, and what players and `replay` saw of it.

Run it once for each release that changes what is stored, and keep the earlier folders.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness, old_journals  # noqa: E402

MAPS = {"race": "oval", "arena": "arena", "wilderness": "wilderness", "trails": "grid"}
TURNS = 3


def play(server: harness.Server, mode: str) -> harness.Message:
    """Leaves a match in the middle of a turn, with one of its two orders accepted."""
    match, players = server.table(2, map=MAPS[mode], mode=mode, cars=4, armed=True, damage=True)
    for turn in range(1, TURNS + 1):
        for player in players:
            player.order(turn, steer=0, throttle=0.2)
    players[0].order(TURNS + 1)
    snapshot = players[0].ask("sync")
    del snapshot["state"]["seats"]  # who is connected does not last
    return {"match": match, "tokens": [player.welcome["token"] for player in players],
            "snapshot": snapshot}


def play_every_mode(server: harness.Server) -> tuple[str, list[harness.Message]]:
    """Returns a match that has closed, and those that are open."""
    watcher = server.player()
    closed = watcher.create(map="arena", players=0, turns=20, pace_ms=20)
    watcher.ask("watch", match=closed)
    watcher.expect("notice", code="match_closed")
    return closed, [play(server, mode) for mode in MAPS]


def expectations(closed: list[str], matches: list[harness.Message],
                 *journal: object) -> harness.Message:
    digests = {match: old_journals.digest_of_turns(harness.run("replay", match, *journal).stdout)
               for match in [*closed, *(entry["match"] for entry in matches)]}
    return {"open": matches, "digests": digests}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as tests/system/fixtures/0.1.0")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, harness.Server(
            Path(scratch), "--paths", ROOT / "data/paths", "--finished-timeout-ms", 1) as server:
        closed, matches = play_every_mode(server)
        backup = server.admin("backup", folder / "journal.db")
        assert backup.returncode == 0, backup.stderr
        expected = expectations([closed], matches, "--state", Path(scratch) / "state")
    (folder / "journal.db").chmod(0o644)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
