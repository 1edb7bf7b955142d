"""Before a match starts: picks, the right to start, and players who vanish."""

import harness

DAY_MS = 86_400_000
HEAVY = {"chassis": "heavy"}


def until(client, condition):
    while not condition(client.state):
        client.receive()


def seat_of(client):
    return client.state["seats"][client.state["you"]["seat"]]


def car_of(client):
    return client.state["cars"][client.state["you"]["cars"][0]]


class WaitingRoom(harness.ServerTest):
    def test_a_player_picks_a_name_a_car_and_a_team_and_keeps_them(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        match = ann.create(players=4, teams=2)
        stock = ann.ask("join", match=match)["state"]["cars"]["1"]["chassis"]
        ann.ask("join", match=match, name="Ännchen", loadout=HEAVY)
        ann.ask("join", match=match, team="2")
        self.assertEqual((seat_of(ann)["name"], car_of(ann)["team"], car_of(ann)["chassis"]),
                         ("Ännchen", "2", "heavy"))
        self.assertNotIn("player", ann.state["seats"]["1"])
        self.assertEqual(ann.state["cars"]["1"]["chassis"], stock)

        bob.ask("join", match=match, team="2")
        cat = server.player("cat")
        self.assertEqual(cat.ask("list", match=match)["matches"][0]["teams"], ["1"])
        self.assertEqual(cat.refusal("join", match=match, team="2"), "team_full")
        self.assertEqual(ann.refusal("join", match=match, team="1", loadout={"chassis": "no"}),
                         "bad_loadout")
        ann.ask("start")
        server.kill()

        ann = self.serve().player("ann", token=ann.welcome["token"])
        ann.ask("join", match=match, team="1", name="too late")
        self.assertEqual((seat_of(ann)["name"], car_of(ann)["team"]), ("Ännchen", "2"))

    def test_an_account_keeps_the_name_that_the_operator_gave_it(self):
        server = self.serve()
        ann = server.player(token=server.act("token", account="ann", name="Ann")["token"])
        ann.ask("join", match=ann.create(players=2), name="Bob")
        self.assertEqual(seat_of(ann)["name"], "Ann")

    def test_a_seat_that_is_left_gets_its_own_car_back(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        match = ann.create(players=2, armed=True)
        bob.ask("join", match=match, loadout={"weapons": []})
        bob.ask("leave")
        ann.ask("join", match=match)
        self.assertTrue(car_of(ann)["weapons"])

    def test_the_right_to_start_passes_on_when_the_creator_leaves_and_comes_back_with_them(self):
        server = self.serve()
        ann, bob, cat = (server.player(name) for name in ("ann", "bob", "cat"))
        match = ann.create(players=4)
        for player in (ann, bob, cat):
            player.ask("join", match=match)
        self.assertEqual(cat.state["starter"], ann.welcome["player"])
        self.assertEqual(bob.refusal("start"), "forbidden")
        ann.ask("leave")
        until(cat, lambda state: state["starter"] == bob.welcome["player"])
        self.assertEqual(cat.refusal("start"), "forbidden")
        ann.ask("watch", match=match)
        self.assertEqual(ann.state["starter"], ann.welcome["player"])
        ann.ask("leave")
        bob.ask("start")
        self.assertEqual(bob.state["phase"], "running")
        self.assertNotIn("starter", bob.state)

    def test_a_creator_who_vanishes_loses_the_seat_and_the_right_to_start(self):
        server = self.serve("--vanished-timeout-ms", 100)
        ann, bob = server.player("ann"), server.player("bob")
        match = ann.create(players=3)
        ann.ask("join", match=match)
        bob.ask("join", match=match)
        ann.close()
        until(bob, lambda state: "player" not in state["seats"]["1"]
              and state.get("starter") == bob.welcome["player"])
        self.assertEqual(bob.ask("list")["matches"][0]["open_seats"], 2)
        bob.ask("start")

    def test_a_slow_match_keeps_the_seat_of_one_who_is_away(self):
        server = self.serve("--vanished-timeout-ms", 20)
        ann, bob, cat, dan = (server.player(name) for name in ("ann", "bob", "cat", "dan"))
        slow, fast = ann.create(players=2, deadline_ms=DAY_MS), ann.create(players=3)
        ann.ask("join", match=slow)
        ann.close()
        cat.ask("join", match=fast)
        dan.ask("join", match=fast)
        cat.close()
        until(dan, lambda state: "player" not in state["seats"]["1"])
        bob.ask("join", match=slow)
        self.assertEqual((bob.state["phase"], bob.state["seats"]["1"]["name"]), ("running", "ann"))

    def test_a_private_match_shows_its_row_only_with_its_invite(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        created = ann.ask("create", map="square", players=2, private=True)
        self.assertEqual(bob.refusal("list", match=created["match"]), "not_invited")
        [row] = bob.ask("list", match=created["match"], invite=created["invite"])["matches"]
        self.assertEqual(row["open_seats"], 2)
        self.assertEqual(bob.refusal("list", match="none"), "unknown_match")
