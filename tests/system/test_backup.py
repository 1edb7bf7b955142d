"""Backing up and restoring, on one node and on a fleet."""

import json
import shutil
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
