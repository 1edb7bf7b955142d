"""What one address or account may take, and that others get theirs.

tools/bench/worst_address.py measures the waits. These tests need no clock.
"""

import json
import select

import cluster
import harness
import postgres

ONE, OTHER = "192.0.2.1", "192.0.2.2"
WEEK_MS = 7 * 86_400_000
LONG_TURNS = {"map": "field", "cars": 4000, "driver": "ace", "damage": False, "pace_ms": 0}


class Shares(harness.ServerTest):
    def serve(self, *flags, **options):
        server = super().serve(*harness.BEHIND_PROXY, "--threads", 1, *flags, **options)
        (server.paths / "field.json").write_text('{"format": 1, "bounds": [-900, -900, 900, 900]}')
        lobby = server.player(address=OTHER)
        harness.wait_until(lambda: len(lobby.ask("list")["maps"]) == 2)
        return server

    def bystander(self, server):
        player = server.player("bob", OTHER)
        player.ask("join", match=player.create(players=1))
        return player

    def test_a_long_turn_delays_no_other_match_and_no_shutdown(self):
        server = self.serve("--max-cars", 4000)
        bob, hog = self.bystander(server), server.player("hog", ONE)
        # First, since a `create` can have to wait for its own owner's long turn.
        hog.ask("join", match=hog.create(players=1))
        match = hog.create(**LONG_TURNS)
        for turn in range(1, 31):
            for player in (bob, hog):
                player.order(turn)
                player.expect("turn", turn=turn)
        # Had each of those waited for a long turn, there would have been 60 of them.
        turns = {row["match"]: row["turn"] for row in bob.ask("list")["matches"]}
        self.assertLess(turns[match], 30)
        server.terminate()
        self.assertEqual(bob.until_closed()[-1]["code"], "shutdown")

    def test_a_turn_that_takes_too_long_ends_its_match(self):
        server = self.serve("--max-cars", 4000, "--max-turn-ms", 1)
        hog = server.player("hog", ONE)
        hog.ask("join", match=hog.create(players=1, **LONG_TURNS))
        hog.send("orders", turn=1)
        hog.expect("notice", code="match_failed")
        hog.expect("notice", code="match_closed")
        self.assertIn("--max-turn-ms", server.log())

    def test_orders_sent_ahead_are_all_played_and_no_faster_than_the_least_pace(self):
        server = self.serve("--min-pace-ms", 3_600_000, "--deadline-ms", 0)
        ann = server.player("ann", ONE)
        ann.ask("join", match=ann.create(players=1))
        ann.order(1)
        self.assertEqual(select.select([ann.socket], [], [], 0.3)[0], [])
        server.stop()

        ann = self.serve().player("ann", ONE)
        ann.ask("join", match=ann.create(players=1))
        for turn in range(1, 41):
            ann.send("orders", turn=turn, move={})
        self.assertEqual([ann.reply().get("turn") for _ in range(40)], list(range(1, 41)))

    def test_match_slots_belong_to_the_address_however_often_it_says_hello(self):
        server = self.serve("--max-matches-per-owner", 4, "--max-matches", 6)
        for _ in range(4):
            server.player("hog", ONE).create(players=1, deadline_ms=WEEK_MS)
        hog = server.player("hog", ONE)
        self.assertEqual(hog.refusal("create", map="square"), "too_many_matches")
        self.bystander(server)
        account = server.player(address=ONE, token=server.act("token", account="ann")["token"])
        account.create(players=1)
        server.kill()

        server = self.serve("--max-matches-per-owner", 4)
        hog = server.player("hog", ONE)
        self.assertEqual(hog.refusal("create", map="square"), "too_many_matches")
        self.assertEqual(sorted(row["owner"] for row in server.act("list")["matches"]),
                         ["account:ann"] + [f"address:{ONE}"] * 4 + [f"address:{OTHER}"])
        ended = server.admin("end", "--owner", f"address:{ONE}")
        self.assertEqual(json.loads(ended.stdout)["matches"], 4)
        phases = [row["phase"] for row in server.act("list")["matches"]]
        self.assertEqual(phases.count("finished"), 4)
        hog.create()

    def test_the_last_slots_are_for_owners_who_have_few(self):
        server = self.serve("--max-matches", 10)
        hog = server.player("hog", ONE)
        for _ in range(9):
            hog.create(players=1)
        self.assertEqual(hog.refusal("create", map="square"), "server_full")
        self.bystander(server)

    def test_an_owners_matches_count_on_whichever_node_they_are(self):
        url = self.enterContext(postgres.Postgres()).new_database()
        fleet = self.enterContext(cluster.Fleet(
            self.folder, [url] * 2, "--trusted-proxy", "127.0.0.1", "--max-matches-per-owner", 4))

        def guest(node):
            client = node.websocket(**{"X-Forwarded-For": ONE})
            client.hello()
            return client

        for node in fleet.nodes * 2:
            guest(node).create(players=1)
        for node in fleet.nodes:
            self.assertEqual(guest(node).refusal("create", map="square"), "too_many_matches")

    def test_an_owners_matches_have_only_so_much_memory_and_finished_ones_make_way(self):
        server = self.serve("--max-match-mb-per-owner", 1)
        hog = server.player("hog", ONE)
        large = {"map": "field", "cars": 100, "driver": "rookie"}
        match = hog.create(players=1, **large)
        self.assertEqual(hog.refusal("create", **large), "too_many_matches")
        server.player("bob", OTHER).create(players=1, **large)
        server.act("end", match=match)
        harness.wait_until(lambda: hog.request("create", **large)["type"] == "created")

    def test_too_many_cars_are_refused_before_any_is_built(self):
        ann = self.serve().player("ann", ONE)
        # Building would have found first that there is no such driver.
        for wish in ({"players": 4000}, {"players": 2, "cars_per_player": 300},
                     {"entries": [{}] * 600}):
            self.assertEqual(ann.refusal("create", map="square", driver="nobody", **wish),
                             "over_limit")

    def test_an_address_has_only_so_many_new_guests(self):
        server = self.serve("--max-guests-per-address", 2)
        token = [server.player(address=ONE) for _ in range(2)][0].welcome["token"]
        late = server.connect(address=ONE)
        self.assertEqual(late.refusal("hello"), "rate_limited")
        late.hello(token=token)
        server.player(address=OTHER)

    def test_an_owners_slow_readers_share_one_queue(self):
        server = self.serve("--max-queue-mb-per-owner", 1, "--max-queue-bytes", 1 << 30)
        bob = self.bystander(server)
        match = server.player("hog", ONE).create(map="field", players=1, cars=100)
        for _ in range(5):
            slow = server.player("slow", ONE)
            slow.ask("watch", match=match)
            slow.socket.sendall(b'{"type":"sync"}\n' * 500)
        harness.wait_until(
            lambda: server.metric('dropped_connections_total{reason="slow_reader"}') == 5)
        bob.order(1)
        bob.expect("turn", turn=1)

    def test_many_large_replays_push_out_only_their_owners(self):
        server = self.serve("--keep-mb", 1, "--finished-timeout-ms", 1)
        bob, hog = server.player("bob", OTHER), server.player("hog", ONE)

        def play_out(player, **wish):
            match = player.create(players=1, turns=1, **wish)
            player.ask("join", match=match)
            player.ask("orders", turn=1)
            player.expect("notice", code="match_closed")
            return match

        def stored():
            return harness.run("replay", "--state", self.folder / "state").stdout

        kept = play_out(bob)
        large = {"map": "field", "cars": 300, "driver": "rookie"}
        first = play_out(hog, **large)
        harness.wait_until(lambda: play_out(hog, **large) and first not in stored())
        self.assertIn(kept, stored())

    def test_a_turns_first_order_is_free_after_any_number_of_previews(self):
        ann = self.serve("--max-rate", 5).player("ann", ONE)
        ann.ask("join", match=ann.create(players=1))
        for turn in (1, 2, 3):
            for _ in range(40):
                ann.send("preview", move={})
            ann.send("orders", turn=turn)
            replies = [ann.reply() for _ in range(41)]
            self.assertIn("rate_limited", [reply.get("code") for reply in replies])
            self.assertEqual(replies[-1]["type"], "ack")
