#!/usr/bin/env python3
"""Writes a journal that every later release must open, and what players and `replay` saw of it.

Run it on the last commit of each release, and keep the earlier folders. It runs
build/release/wreckon, or the program that TESTED_PROGRAM names.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests/system")]
from tests.system import harness, old_journals  # noqa: E402

FIXTURES = ROOT / "tests/system/fixtures"
BUILT_IN: list[harness.Message] = [
    {"mode": "race", "map": "oval"}, {"mode": "arena", "map": "arena"},
    {"mode": "wilderness", "map": "wilderness"}, {"mode": "trails", "map": "grid"}]
# Each shipped script has a map of the same name.
SCRIPTED: list[harness.Message] = [{"mode": script.stem, "map": script.stem}
                                   for script in sorted((ROOT / "data/paths").glob("*.lua"))]
FORK_AND_STAGE: list[harness.Message] = [{"mode": "race", "map": name} for name in ("port", "pass")]
# No server will have this file, so the journal must hold it. It fails if anything else was lost.
OWN_SCRIPT = """return {
  options = { bonus = 1 },
  start = function(match)
    match.memory.turns = 0
    match.memory.prize = match:place { kind = "prize", at = match.cars[1] }
    match:carry(match.memory.prize, match.cars[1])
  end,
  turn = function(match)
    local carrier = match.memory.prize.carrier
    match.memory.turns = match.memory.turns + 1
    assert(match.memory.turns == match.turn and carrier == match.cars[1])
    assert(match:score(carrier.team, match.options.bonus) == 5 * match.turn)
  end,
}"""
OWN_MODE: harness.Message = {"mode": "own", "map": "arena", "options": {"bonus": 5}}


def play(server: harness.Server, setup: harness.Message) -> harness.Message:
    """Leaves a match in the middle of a turn, with one of its two orders accepted."""
    turns = 3 if setup["mode"] == "trails" else 12  # a car in trails cannot wait, and would crash
    match, players = server.table(2, **setup, cars=4, armed=True, damage=True, seed=1)
    for turn in range(1, turns + 1):
        for player in players:
            player.ask("orders", turn=turn)  # the AI drives, so that it has things to remember
    players[0].order(turns + 1)
    snapshot = players[0].ask("sync")
    assert snapshot["turn"] == turns + 1, snapshot
    del snapshot["state"]["seats"]  # who is connected does not last
    return {"match": match, "tokens": [player.welcome["token"] for player in players],
            "snapshot": snapshot}


def play_matches(server: harness.Server,
                 setups: list[harness.Message]) -> tuple[str, list[harness.Message]]:
    """Returns a match that has closed, and an open one for each setup."""
    watcher = server.player()
    closed = watcher.create(map="arena", players=0, turns=20, pace_ms=20)
    watcher.ask("watch", match=closed)
    watcher.expect("notice", code="match_closed")
    return closed, [play(server, setup) for setup in setups]


def expectations(closed: list[str], matches: list[harness.Message],
                 *journal: object) -> harness.Message:
    digests = {match: old_journals.digest_of_turns(harness.run("replay", match, *journal).stdout)
               for match in [*closed, *(entry["match"] for entry in matches)]}
    return {"open": matches, "digests": digests}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="if this version has one already")
    replace = parser.parse_args().replace
    folder = FIXTURES / harness.run("--version").stdout.strip()
    if folder.exists() and not replace:
        sys.exit(f"{folder} exists: raise the version, or give --replace if it is not released")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copytree(ROOT / "data/paths", scratch / "paths")
        (scratch / "paths/own.lua").write_text(OWN_SCRIPT)
        with harness.Server(scratch, "--finished-timeout-ms", 1) as server:
            setups = [*BUILT_IN, *FORK_AND_STAGE, *SCRIPTED, OWN_MODE]
            closed, matches = play_matches(server, setups)
            server.admin("backup", scratch / "journal.db").check_returncode()
            expected = expectations([closed], matches, "--state", scratch / "state")
            expected["results"] = server.act("results")["results"]
        folder.mkdir(exist_ok=True)
        shutil.copyfile(scratch / "journal.db", folder / "journal.db")
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    print(f"{folder}: {len(matches)} open matches")


if __name__ == "__main__":
    main()
