"""Journals and backups that earlier releases wrote.

tools/make_journal_fixture.py adds one. tools/bench/old_fleet.py made that of the fleet on NATS.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import harness
from cluster import Fleet
from old_journals import check_play, check_recordings, like
from postgres import Postgres

FIXTURES = Path(__file__).parent / "fixtures"


def expected_of(fixture):
    return json.loads((fixture / "expected.json").read_text())


class OldJournals(harness.ServerTest):
    def fixtures(self):
        copies = sorted(shutil.copytree(FIXTURES, self.folder / "fixtures").iterdir())
        self.assertGreaterEqual(len(copies), 2)
        return copies

    def check_server(self, state, expected):
        server = self.serve("--state", state)
        check_recordings(expected, "--state", state)
        results = {result["match"]: result for result in server.act("results")["results"]}
        for result in expected.get("results", []):
            self.assertEqual(like(results[result["match"]], result), result)

        def seat(match, token):
            player = server.player(token=token)
            player.ask("join", match=match)
            return player

        check_play(expected, seat)

    def test_this_release_has_one_with_a_match_in_every_mode(self):
        expected = expected_of(FIXTURES / harness.run("--version").stdout.strip())
        modes = {entry["snapshot"]["state"]["mode"] for entry in expected["open"]}
        shipped = {"race", "arena", "trails", "wilderness", "flag", "hill", "deathmatch"}
        self.assertEqual(shipped - modes, set())
        self.assertTrue(expected["results"])

    def test_a_server_migrates_one_in_place(self):
        for fixture in self.fixtures():
            with self.subTest(fixture.name):
                self.check_server(fixture, expected_of(fixture))

    def test_replay_and_backup_leave_one_untouched(self):
        for fixture in self.fixtures():
            with self.subTest(fixture.name):
                before = (fixture / "journal.db").read_bytes()
                check_recordings(expected_of(fixture), "--state", fixture)
                backup, restored = fixture / "backup.db", fixture / "restored"
                harness.run("backup", backup, "--state", fixture).check_returncode()
                self.assertEqual((fixture / "journal.db").read_bytes(), before)
                harness.run("restore", backup, "--state", restored).check_returncode()
                self.check_server(restored, expected_of(fixture))

    def test_one_restores_into_a_fleet(self):
        postgres = self.enterContext(Postgres())
        for fixture in self.fixtures():
            with self.subTest(fixture.name):
                url = postgres.new_database()
                harness.run("restore", fixture / "journal.db", "--postgres", url).check_returncode()
                check_recordings(expected_of(fixture), "--postgres", url)
                with Fleet(fixture, [url] * 2) as fleet:
                    check_play(expected_of(fixture), fleet.seat_anywhere)


class MoveFleet(harness.ServerTest):
    """A script stands in for 0.1.0, and gives the backup that 0.1.0 took of a real fleet."""

    fixture = FIXTURES / "0.1.0-fleet"

    def move(self, url, *flags, later_backup=fixture):
        old_program, config = self.folder / "old", self.folder / "wreckon.conf"
        config.write_text('Nats = "nats://127.0.0.1:1"\r\n')
        old_program.write_text(f"""#!/bin/sh -e
            test "$1 $WRECKON_CONFIG $WRECKON_NATS_FLEET" = "backup {config} old"
            case $2 in */first.db) from={self.fixture};; *) from={later_backup};; esac
            cp "$from/journal.db" "$2"
            echo '{{"open_matches":4,"closed_matches":2,"tokens":11}}'""")
        old_program.chmod(0o755)
        return subprocess.run(
            [sys.executable, harness.ROOT / "tools/move_fleet.py", self.folder / "fleet.db",
             "--postgres", url, "--old-program", old_program, "--program", harness.PROGRAM, *flags],
            env=harness.environment({"WRECKON_NATS_FLEET": "old"}), capture_output=True, text=True)

    def test_it_moves_a_fleet_that_is_at_rest_and_no_other(self):
        url = self.enterContext(Postgres()).new_database()
        config = ("--config", self.folder / "wreckon.conf")
        self.assertIn("give --nats", self.move(url).stderr)
        in_play = self.move(url, *config, later_backup=FIXTURES / "0.1.0")
        self.assertIn("still being played", in_play.stderr)

        result = self.move(url, *config)
        self.assertEqual(result.returncode, 0, result.stderr)
        check_recordings(expected_of(self.fixture), "--postgres", url)
        check_recordings(expected_of(self.fixture), "--state", self.folder / "fleet.db")
