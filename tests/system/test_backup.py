"""Backing up and restoring, on one node and on a fleet."""

import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import harness
from cluster import Fleet
from postgres import Postgres


class OneNode(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.match, (self.ann,) = self.server.table(1)
        self.ann.order(1)
        self.backup, self.restored = self.folder / "backup.db", self.folder / "restored"

    def turn_after_restoring(self):
        ann = self.serve("--state", self.restored).player(token=self.ann.welcome["token"])
        return ann.ask("join", match=self.match)["turn"]

    def test_a_backup_that_the_server_wrote_is_a_journal(self):
        self.assertEqual(self.server.admin("backup", self.backup).returncode, 0)
        self.assertEqual(self.server.admin("backup", self.backup).returncode, 1)
        self.assertIn("already exists", self.server.log())
        self.ann.order(2)
        listed = json.loads(harness.run("replay", "--json", "--state", self.backup).stdout)
        self.assertEqual((listed["match"], listed["turns"]), (self.match, 1))
        over_it = harness.run("replay", self.match, "--state", self.backup, "-o", self.backup)
        self.assertEqual(over_it.returncode, 2)
        self.restored.mkdir()
        shutil.copy(self.backup, self.restored / "journal.db")
        self.assertEqual(self.turn_after_restoring(), 2)

    def test_a_config_file_that_names_no_journal_is_not_guessed_at(self):
        config = self.folder / "wreckon.conf"
        config.write_text("threads = 1")
        result = harness.run("backup", self.backup, "--config", config)
        self.assertIn("sets neither `state` nor `postgres`", result.stderr)

    def test_a_restore_replaces_only_a_journal_that_was_never_used(self):
        state = self.folder / "state"
        taken = harness.run("backup", self.backup, "--state", state)
        self.assertEqual(json.loads(taken.stdout),
                         {"open_matches": 1, "closed_matches": 0, "tokens": 1})
        self.assertIn("in use", harness.run("restore", self.backup, "--state", state).stderr)
        self.server.kill()
        self.assertIn("already", harness.run("restore", self.backup, "--state", state).stderr)

        self.serve("--state", self.restored).kill()
        harness.run("restore", self.backup, "--state", self.restored).check_returncode()
        self.assertEqual(self.turn_after_restoring(), 2)

    def run_under(self, wrapper, *arguments):
        return subprocess.run([*wrapper, harness.PROGRAM, *arguments], capture_output=True,
                              text=True, env=harness.environment())

    def test_a_backup_that_is_killed_leaves_nothing(self):
        self.restored.mkdir()
        killed = self.run_under(["prlimit", "--fsize=40960", "--core=0"], "backup",
                                self.restored / "backup.db", "--state", self.folder / "state")
        self.assertEqual(killed.returncode, -signal.SIGXFSZ)
        self.assertEqual(list(self.restored.iterdir()), [])

    def test_a_stopped_journal_is_read_on_a_disk_that_is_full_or_read_only(self):
        state = self.folder / "state"
        full = ["env", "--ignore-signal=XFSZ", "prlimit", "--fsize=0"]
        without_rights = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        for end in self.server.kill, lambda: self.serve().stop():
            end()
            (state / "journal.db-shm").unlink(missing_ok=True)
            state.chmod(0o500)
            result = self.run_under(without_rights, "backup", self.backup, "--state", state)
            state.chmod(0o700)
            self.assertIn('"open_matches":1', result.stdout, result.stderr)
            self.backup.unlink()
            result = self.run_under(full, "replay", "--verify", "--state", state)
            self.assertIn("all 1 turns are the same", result.stdout, result.stderr)


class OnAFleet(harness.ServerTest):
    def test_a_backup_taken_under_load_goes_on_in_another_fleet(self):
        postgres = self.enterContext(Postgres())
        fleet = self.enterContext(Fleet(self.folder, [postgres.new_database()] * 2))
        first, backup = fleet.nodes[0], self.folder / "backup.db"
        match = first.player().create(players=1)
        ann, _ = fleet.seat(first, match)
        ann.order(1)
        with ThreadPoolExecutor() as pool:
            load = pool.submit(harness.run, "loadtest", fleet.ports()[0], "--map", "square",
                               "--matches", 6, "--players", 2, "--no-damage", "--turns", 150)
            harness.wait_until(lambda: first.metric("turns_total") > 100)
            first.admin("backup", backup).check_returncode()
            load.result().check_returncode()
        ann.order(2)

        there = ("--postgres", postgres.new_database())
        heirs = self.enterContext(Fleet(self.folder / "heirs", [there[1]] * 2))
        harness.run("restore", backup, *there).check_returncode()
        ann, _ = heirs.seat(heirs.nodes[0], match, token=ann.welcome["token"])
        ann.order(2)
        for journal in [("--state", backup), there]:
            verdicts = harness.run("replay", "--verify", *journal)
            self.assertEqual((verdicts.returncode, len(verdicts.stdout.splitlines())), (0, 7))
