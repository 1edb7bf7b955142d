"""Quick play on one node and on a fleet."""

import json

import harness
import wreckon
from cluster import Fleet
from crowd import ask_at_once, seated_once
from postgres import Postgres
from test_protocol_schema import check
from test_waiting_room import HEAVY, car_of, seat_of, until

PAIR = {"map": "square", "players": 2, "cars": 3, "deadline_ms": 0, "wait_ms": 600_000}


class QuickPlayTest(harness.ServerTest):
    def save(self, **setups):
        self.file = self.folder / "quick-play.json"
        self.file.write_text(json.dumps({"format": 1, "setups": setups}))
        return "--quick-play", self.file


class OneNode(QuickPlayTest):
    def test_players_fill_one_match_and_then_the_next(self):
        server = self.serve(*self.save(pair=PAIR | {"title": "Two"}), "--creators", "accounts")
        ann, bob, cat = (server.player(name) for name in ("ann", "bob", "cat"))
        self.assertEqual(check(ann.ask("list"))["quick_play"], [
            {"setup": "pair", "title": "Two", "map": "square", "mode": "arena", "players": 2,
             "wait_ms": 600_000}])
        first = check(ann.ask("quick_play", setup="pair", name="Annie", loadout=HEAVY))
        self.assertEqual((seat_of(ann)["name"], car_of(ann)["chassis"]), ("Annie", "heavy"))
        self.assertGreater(first["remaining_ms"], 500_000)
        self.assertEqual(bob.refusal("quick_play", setup="pair", loadout={"chassis": "no"}),
                         "bad_loadout")
        self.assertEqual(cat.ask("quick_play", setup="pair")["match"], first["match"])
        self.assertEqual(cat.state["phase"], "running")
        self.assertNotEqual(bob.ask("quick_play", setup="pair")["match"], first["match"])
        self.assertEqual(bob.refusal("quick_play", setup="par"), "unknown_setup")
        server.kill()

        server = self.serve("--quick-play", self.file)
        ann = server.player(token=ann.welcome["token"])
        self.assertEqual(ann.ask("quick_play", setup="pair")["match"], first["match"])
        ann.ask("leave")
        ann.ask("quick_play", setup="pair")
        self.assertEqual(ann.state["seats"]["1"]["name"], "bob")

    def test_the_ai_fills_what_is_empty_after_the_wait(self):
        ann = self.serve(*self.save(pair=PAIR | {"wait_ms": 0})).player()
        ann.ask("quick_play", setup="pair")
        until(ann, lambda state: state["phase"] == "running")
        self.assertEqual([seat["ai"] for seat in ann.state["seats"].values()], [False, True])

    def test_only_a_player_who_is_alone_may_cut_the_wait_short(self):
        server = self.serve(*self.save(three=PAIR | {"players": 3}))
        ann, bob = server.player("ann"), server.player("bob")
        for player in (ann, bob):
            player.ask("quick_play", setup="three")
        self.assertEqual(ann.refusal("start"), "forbidden")
        bob.ask("leave")
        ann.ask("start")

    def test_one_address_cannot_use_up_the_matches_of_the_rest(self):
        server = self.serve(*self.save(solo=PAIR | {"players": 1}), *harness.BEHIND_PROXY,
                            "--max-matches-per-owner", 3)
        greedy = server.player(address="192.0.2.1")
        for _ in range(3):
            greedy.ask("quick_play", setup="solo")
            greedy.ask("leave")
        self.assertEqual(greedy.refusal("quick_play", setup="solo"), "too_many_matches")
        server.player(address="192.0.2.2").ask("quick_play", setup="solo")

    def test_the_file_is_watched_and_a_broken_save_changes_nothing(self):
        server = self.serve(*self.save(pair=PAIR))
        ann = server.player()

        def offered():
            return [setup["setup"] for setup in ann.ask("list")["quick_play"]]

        self.save(pair=PAIR | {"plyers": 2})
        harness.wait_until(lambda: "plyers" in server.log())
        self.assertEqual(offered(), ["pair"])
        self.save(other=PAIR, lost=PAIR | {"map": "nowhere"})
        harness.wait_until(lambda: offered() == ["other"])
        self.assertIn('setup "lost" cannot be played now', server.log())

    def test_a_file_that_does_not_load_stops_the_start_and_says_why(self):
        for setup, cause in (({"map": "square"}, '"players" must be 1 or more'), (5, "an object"),
                             (PAIR | {"private": True}, "do not suit quick play")):
            with self.assertRaisesRegex(RuntimeError, f"quick-play.json:1: setups.x: .*{cause}"):
                self.serve(*self.save(x=setup))

    def test_every_shipped_setup_can_be_played(self):
        server = self.serve("--paths", "")
        setups = server.player().ask("list")["quick_play"]
        self.assertGreater(len(setups), 2)
        for setup in setups:
            server.player().ask("quick_play", setup=setup["setup"])


class ThreeNodes(QuickPlayTest):
    def test_players_meet_across_nodes_and_a_crowd_is_seated_once_each(self):
        url = self.enterContext(Postgres()).new_database()
        flags = self.save(four=PAIR | {"players": 4, "cars": 4},
                          slow=PAIR | {"players": 3, "deadline_ms": 86_400_000})
        fleet = self.enterContext(Fleet(self.folder, [url] * 3, *flags))

        crowd = ask_at_once(fleet, "four", 1000)
        tables = seated_once(fleet, crowd)
        self.assertLessEqual(len(tables), 250 + len(fleet.nodes))
        self.assertLessEqual(max(asker.redirects for asker in crowd), len(fleet.nodes) + 1)

        players = [self.enterContext(wreckon.Client(f"127.0.0.1:{port}")) for port in fleet.ports()]
        [match] = {player.quick_play("slow")["match"] for player in players}
        players[0].step_out()
        for node in fleet.nodes:
            [row] = node.player(token=players[0].token).ask("matches")["matches"]
            self.assertEqual((row["match"], len(row["awaited"])), (match, 3))

        # Each rematch may be on another node than the match before it.
        players[0] = self.enterContext(wreckon.Client(f"127.0.0.1:{fleet.ports()[0]}",
                                                      token=players[0].token))
        players[0].join(match)
        for _ in range(3):
            fleet.nodes[0].backend().end(match, ["1"])
            for player in players:
                while player.state["phase"] != "finished":
                    player.wait()
            [match] = {player.rematch()["match"] for player in players}
            self.assertEqual(players[-1].state["phase"], "running")
