"""Nodes that share a PostgreSQL database."""

import contextlib
import json
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import harness
from cluster import Fleet
from postgres import Link, Postgres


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


class AcrossNodes(harness.ServerTest):
    """The second node reaches the database by a link that can be cut."""

    def setUp(self):
        super().setUp()
        self.link = self.enterContext(Link(postgres))
        url = postgres.new_database()
        urls = [url, url.replace(postgres.host, self.link.host)]
        self.fleet = self.enterContext(Fleet(self.folder, urls))
        self.near, self.far = self.fleet.nodes
        self.addCleanup(self.link.mend)

    def create_on_far_node(self, creator, **setup):
        """By way of the near node."""
        for _ in range(4):
            match = creator.create(**setup)
            (row,) = [row for row in self.near.act("list")["matches"] if row["match"] == match]
            if row.get("node", "").endswith(f":{self.far.ports['tcp']}"):
                return match
        self.fail("no match was placed on the other node")

    def seat_account_on_far_node(self):
        token = self.near.act("token", account="bob")["token"]
        match = self.create_on_far_node(self.near.player(), players=2)
        bob, _ = self.fleet.seat(self.far, match, token=token)
        self.fleet.seat(self.far, match)
        return bob, token, match

    def players_of(self, match):
        (row,) = [row for row in self.near.act("list")["matches"] if row["match"] == match]
        return row["players"]

    def test_a_revocation_holds_on_a_node_that_was_cut_off(self):
        for outage_s in 0.5, None:
            bob, token, match = self.seat_account_on_far_node()
            self.link.cut()
            if outage_s:
                threading.Timer(outage_s, self.link.mend).start()
            self.near.act("revoke", account="bob")
            with contextlib.suppress(OSError):
                bob.send("create", map="square")
            self.link.mend()
            self.assertNotIn("created", [message["type"] for message in bob.until_closed()])

            self.fleet.wait_until_whole()
            self.assertNotIn("bob", self.players_of(match))
            self.assertNotIn("bob", [row["creator"] for row in self.near.act("list")["matches"]])
            self.assertEqual(self.far.connect().refusal("hello", protocol=1, token=token),
                             "bad_token")

    def test_a_kick_reaches_the_match_of_a_node_that_is_dead(self):
        _, token, match = self.seat_account_on_far_node()
        self.far.kill()
        self.near.act("kick", player="bob")
        bob = self.near.player(token=token)
        harness.wait_until(lambda: "bob" not in self.players_of(match), "the kick")
        self.assertEqual(bob.request("join", match=match)["type"], "error")

    def test_ending_a_match_outlasts_every_node(self):
        _, _, match = self.seat_account_on_far_node()
        self.far.kill()
        with ThreadPoolExecutor() as pool:
            pool.submit(self.near.act, "end", match=match)
            harness.wait_until(lambda: postgres.sql("SELECT 1 FROM wreckon.messages WHERE kind = 0",
                                                    self.fleet.urls[0].rpartition("/")[2]))
            self.near.kill()
        self.fleet.start(0)

        def reason():
            rows = harness.run("replay", "--json", "--postgres", self.fleet.urls[0]).stdout
            return {row["match"]: row.get("reason") for row in map(json.loads, rows.splitlines())}

        harness.wait_until(lambda: reason()[match] == "ended", "the match to end")

    def test_a_second_hello_closes_the_first_connection(self):
        first = self.near.player()
        token = first.welcome["token"]
        for node in self.far, self.near:
            second = node.player(token=token)
            self.assertEqual(first.until_closed()[-1]["code"], "replaced")
            first = second
        # What the far node asks for now is out of date by the time that it arrives.
        self.far.player(token=token)
        last = self.near.player(token=token)
        self.far.act("kick", player="nobody")  # answered when the near node has read its messages
        last.ask("ping")

    def test_the_last_match_is_joined_after_a_redirect(self):
        ann = self.near.player()
        match = self.create_on_far_node(ann, players=1)
        self.far.player().create(players=1)
        self.assertEqual(ann.ask("join", match="last")["type"], "redirect")
        ann = self.far.player(token=ann.welcome["token"])
        self.assertEqual(ann.ask("join", match="last")["match"], match)

    def test_a_match_on_another_node_is_started_from_the_lobby(self):
        ann = self.near.player()
        match = self.create_on_far_node(ann, players=2)
        bob, _ = self.fleet.seat(self.far, match)
        self.assertEqual(ann.ask("start")["type"], "redirect")
        ann = self.far.player(token=ann.welcome["token"])
        self.assertEqual(ann.ask("start")["type"], "started")
        self.assertEqual(bob.ask("sync")["state"]["phase"], "running")

    def test_a_designers_save_reaches_a_match_on_another_node(self):
        own = self.near.paths / "own.json"
        own.write_text(json.dumps(harness.SQUARE))
        designer = self.near.player()
        harness.wait_until(lambda: len(designer.ask("list")["maps"]) == 2)
        ann, _ = self.fleet.seat(self.far, self.create_on_far_node(designer, map="own", players=1))
        for turn, ground in enumerate(["mud", "ice"], 1):
            version = ann.state["map"]["version"]
            own.write_text(json.dumps(harness.SQUARE | {"ground": ground}))
            ann.expect("notice", code="map_reloaded")
            ann.order(turn)
            ann.expect("turn", turn=turn)
            self.assertNotEqual(ann.state["map"]["version"], version)
