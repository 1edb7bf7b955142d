"""Nodes that share a PostgreSQL database."""

import json
import unittest
from concurrent.futures import ThreadPoolExecutor

import harness
from cluster import Fleet
from postgres import Postgres


def setUpModule():
    global postgres
    postgres = unittest.enterModuleContext(Postgres())


class Playing(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.url = postgres.new_database()
        self.fleet = self.enterContext(Fleet(self.folder, [self.url] * 3))

    def test_matches_spread_and_any_node_lists_them_and_redirects(self):
        first, second, _ = self.fleet.nodes
        ann = first.player()
        matches = {ann.create(players=2) for _ in range(9)}
        listed = second.player(token=ann.welcome["token"]).ask("list")["matches"]
        self.assertEqual({row["match"] for row in listed}, matches)
        owners = {self.fleet.seat(second, match)[1] for match in matches}
        self.assertEqual(owners, set(self.fleet.nodes))

    def test_a_survivor_goes_on_with_the_orders_and_a_map_that_it_never_had(self):
        first = self.fleet.nodes[0]
        (first.paths / "own.json").write_text(json.dumps(harness.SQUARE | {"ground": "mud"}))
        creator = first.player()
        harness.wait_until(lambda: len(creator.ask("list")["maps"]) == 2)
        match = creator.create(map="own", players=2)
        ann, owner = self.fleet.seat(first, match)
        self.fleet.seat(first, match)
        ann.order(1, steer=0.25)
        version = ann.state["map"]["version"]
        first.kill()
        owner.kill()

        survivor = next(node for node in self.fleet.nodes if node not in (first, owner))

        def rejoin():
            try:
                return self.fleet.seat(survivor, match, token=ann.welcome["token"])[0]
            except ConnectionRefusedError:
                return None

        ann = harness.wait_until(rejoin)
        self.assertEqual(ann.welcome["matches"], [match])
        self.assertEqual(ann.ask("sync")["orders"][0]["move"]["steer"], 0.25)
        self.assertEqual(ann.ask("map")["version"], version)

    def test_a_rolling_upgrade_drops_no_match(self):
        with ThreadPoolExecutor() as pool:
            load = pool.submit(harness.run, "loadtest", self.fleet.ports()[0], "--map", "square",
                               "--matches", 6, "--players", 2, "--no-damage", "--turns", 100,
                               "--pace-ms", 50, "--json")
            harness.wait_until(lambda: self.fleet.nodes[0].metric("turns_total") > 4)
            for number in range(3):
                self.fleet.nodes[number].stop()
                self.fleet.restart(number)
            result = load.result()
        self.assertEqual(result.returncode, 0, result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual((report["matches"], report["turns"], report["faults"]), (6, 600, 0))
        self.assertGreater(report["redirects"], 0)
        self.assertGreaterEqual(report["reconnections"], 12)

    def test_rebalancing_fills_a_new_node_and_loses_nothing(self):
        first = self.fleet.nodes[0]
        with ThreadPoolExecutor() as pool:
            load = pool.submit(harness.run, "loadtest", self.fleet.ports()[0], "--map", "square",
                               "--matches", 60, "--players", 1, "--cars", 2, "--no-damage",
                               "--turns", 60, "--pace-ms", 100, "--json")
            harness.wait_until(lambda: len(first.act("list")["matches"]) == 60)
            newcomer = self.fleet.start(3)
            harness.wait_until(lambda: len(first.act("rebalance")["rebalancing"]) == 4)
            result = load.result()
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads(result.stdout)["turns"], 3600)
        self.assertGreater(newcomer.metric("turns_total"), 0)
        harness.run("replay", "--verify", "--postgres", self.url).check_returncode()

    def test_any_node_shows_the_operator_every_private_match(self):
        ann = self.fleet.nodes[0].player()
        matches = {ann.create(players=1, private=True) for _ in range(3)}
        for node in self.fleet.nodes:
            self.assertEqual({row["match"] for row in node.act("list")["matches"]}, matches)
            self.assertEqual(node.player().ask("list")["matches"], [])
