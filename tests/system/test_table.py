"""At the table: chat, who is awaited, resigning, a rematch, many previews, and pausing."""

import harness
from test_protocol_schema import check
from test_waiting_room import DAY_MS, HEAVY, car_of, seat_of, until

SHIPPED = ("--paths", harness.ROOT / "data/paths")
MODES = {"race": "oval", "arena": "arena", "trails": "grid", "wilderness": "wilderness"}


def heard(client):
    client.ask("sync")
    return [check(push)["text"] for push in client.pushes if push["type"] == "chat"]


class Chat(harness.ServerTest):
    def test_each_line_reaches_only_those_whom_it_is_for(self):
        server = self.serve()
        ann, bob, cat, eve, fay = (server.player(name, pushes=["chat"]) for name in "abcef")
        deaf = server.player("deaf")
        match = ann.create(players=4, teams=2)
        for player in (ann, bob, cat, deaf):
            player.ask("join", match=match)
        for spectator in (eve, fay):
            spectator.ask("watch", match=match)
        everyone = '<b>"hi"</b> \\ 😀'
        ann.ask("chat", text=everyone)
        ann.ask("chat", text="team", to="team")
        eve.ask("chat", text="behind you")
        self.assertEqual([heard(client) for client in (ann, bob, cat, deaf, fay)],
                         [[everyone, "team"], [everyone], [everyone, "team"], [],
                          [everyone, "behind you"]])
        self.assertEqual(eve.refusal("chat", text="x", to="team"), "not_seated")
        self.assertEqual(ann.refusal("chat", text="x", too="team"), "bad_request")

    def test_a_new_connection_gets_no_new_allowance_and_silences_nobody_else(self):
        server = self.serve("--max-chat-per-minute", 1)
        match, (ann, bob) = server.table(2)
        for _ in range(5):
            ann.ask("chat", text="again")
        ann = server.player(token=ann.welcome["token"])
        ann.ask("join", match=match)
        self.assertEqual(ann.refusal("chat", text="again"), "rate_limited")
        bob.ask("chat", text="enough")
        ann.order(1)

    def test_changing_seats_gives_no_new_allowance_and_shows_no_other_teams_lines(self):
        server = self.serve("--max-chat-per-minute", 1)
        ann, spy = server.player("ann"), server.player("spy")
        match = ann.create(players=4, teams=2, deadline_ms=DAY_MS)
        ann.ask("join", match=match, team="1")
        spy.ask("join", match=match, team="2")
        ann.ask("chat", text="the plan", to="team")
        for _ in range(5):
            spy.ask("chat", text="again")
        spy.ask("join", match=match, team="1")
        self.assertEqual({line["text"] for line in spy.ask("missed")["chat"]}, {"again"})
        self.assertEqual(spy.refusal("chat", text="again"), "rate_limited")

    def test_an_operator_can_turn_it_off(self):
        _, [ann] = self.serve("--max-chat-per-minute", 0).table(1)
        self.assertEqual(ann.refusal("chat", text="hi"), "forbidden")


class Turns(harness.ServerTest):
    def test_those_who_ask_are_told_who_is_awaited(self):
        server = self.serve()
        match, (ann, bob) = server.table(2)
        eve = server.player("eve", pushes=["awaited"])
        self.assertEqual(eve.ask("watch", match=match)["awaited"], ["1", "2"])
        ann.order(1)
        check(eve.expect("awaited", turn=1, seats=["2"]))
        bob.order(1)
        eve.expect("awaited", turn=2, seats=["1", "2"])
        bob.ask("leave")
        eve.expect("awaited", turn=2, seats=["1"])
        self.assertTrue(eve.state["seats"]["2"]["left"])
        ann.ask("sync")
        self.assertNotIn("awaited", [push["type"] for push in ann.pushes])

    def test_turns_stop_waiting_for_a_player_who_has_vanished_until_they_are_back(self):
        server = self.serve("--vanished-timeout-ms", 50)
        match, (ann, bob) = server.table(2, deadline_ms=60_000)
        bob.close()
        for turn in (1, 2, 3):
            ann.order(turn)
            ann.expect("turn", turn=turn)
        bob = server.player(token=bob.welcome["token"])
        self.assertEqual(bob.welcome["matches"], [match])
        self.assertEqual(bob.ask("join", match=match)["awaited"], ["1", "2"])

    def test_many_moves_in_one_preview_are_what_each_gives_alone(self):
        server = self.serve(*SHIPPED)
        moves = [{"steer": steer / 3, "throttle": throttle / 2}
                 for steer in range(-3, 4) for throttle in range(-2, 3)]
        contacts = shots = 0
        for map_name in ("pit", "grid"):
            _, [ann] = server.table(1, map=map_name, cars=4, armed=True, seed=3)
            for turn in range(1, 9):
                if car_of(ann)["status"] != "active":
                    break
                together = ann.ask("preview", moves=moves)["previews"]
                for move, tried in list(zip(moves, together, strict=True))[turn % 3::3]:
                    self.assertEqual({"type": "preview", "car": "1"} | tried,
                                     ann.ask("preview", move=move))
                contacts += sum(len(tried["contacts"]) for tried in together)
                shots += len({str(tried["shots"]) for tried in together}) - 1
                ann.order(turn, steer=0, throttle=1)
                ann.expect("turn")
        self.assertTrue(contacts and shots)

    def test_one_preview_a_turn_is_free_of_the_rate_limit(self):
        _, [ann] = self.serve("--max-rate", 3).table(1)
        moves = [{"steer": number / 129, "throttle": 1 / 3} for number in range(128)]
        for turn in range(1, 30):
            check(ann.ask("preview", moves=moves[:2]))
            ann.order(turn)
        self.assertEqual(len(ann.ask("preview", moves=moves)["previews"]), 128)
        replies = [ann.request("preview", moves=moves) for _ in range(20)]
        self.assertIn("rate_limited", [reply.get("code") for reply in replies])

    def test_the_creator_pauses_and_steps_a_match_with_no_players(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        match = ann.create(paused=True, pace_ms=1)
        self.assertTrue(check(ann.ask("watch", match=match))["state"]["paused"])
        bob.ask("watch", match=match)
        self.assertEqual(bob.refusal("resume"), "forbidden")
        for _ in range(3):
            ann.ask("step")
        self.assertEqual([push["turn"] for push in ann.pushes if push["type"] == "turn"], [1, 2, 3])
        server.kill()

        ann = self.serve().player(token=ann.welcome["token"])
        self.assertEqual(ann.ask("watch", match=match)["turn"], 4)
        ann.ask("resume")
        ann.expect("turn", turn=6)
        self.assertNotIn("paused", ann.state)
        ann.ask("join", match=ann.create(players=1))
        self.assertEqual(ann.refusal("pause"), "forbidden")
        self.assertEqual(ann.refusal("create", map="square", players=1, paused=True), "bad_setup")


class TheEnd(harness.ServerTest):
    def test_a_player_who_resigns_is_placed_last_in_every_mode_and_the_table_plays_again(self):
        server = self.serve(*SHIPPED)
        for mode, map_name in MODES.items():
            with self.subTest(mode):
                match, (ann, bob) = server.table(2, map=map_name, turns=2, pace_ms=1)
                ann.order(1)
                ann.ask("resign")
                ann.ask("resign")
                self.assertEqual(ann.refusal("orders", turn=1), "bad_order")
                self.assertEqual(bob.refusal("rematch"), "not_finished")
                bob.order(1)
                events = check(ann.expect("turn"))["events"]
                self.assertIn(("1", "resigned"), [(e.get("car"), e.get("reason")) for e in events])
                bob.request("orders", turn=2)
                until(bob, lambda state: "result" in state)
                self.assertEqual(bob.state["result"]["places"][0], "2")
                self.assertTrue(bob.state["seats"]["1"]["resigned"])

                again = bob.ask("rematch")["match"]
                until(ann, lambda state: state.get("rematch") == again)
                self.assertEqual(ann.ask("rematch")["match"], again)
                for player in (bob, ann):
                    player.ask("join", match=again)
                self.assertEqual((ann.state["mode"], ann.state["phase"], ann.state["you"]["seat"]),
                                 (mode, "running", "1"))
                self.assertEqual(server.act("end", match=again)["ended"], again)
        verified = harness.run("replay", match, "--verify", "--state", self.folder / "state")
        self.assertEqual(verified.returncode, 0, verified.stdout)

    def test_a_rematch_keeps_seats_names_and_cars_and_takes_nobody_who_does_not_come(self):
        server = self.serve()
        ann, bob, eve = (server.player(name) for name in ("ann", "bob", "eve"))
        match = ann.create(players=2, turns=1)
        ann.ask("join", match=match)
        bob.ask("join", match=match, name="Robert", loadout=HEAVY)
        eve.ask("watch", match=match)
        for player in (ann, bob):
            player.order(1)
        until(eve, lambda state: "result" in state)
        self.assertEqual(eve.refusal("rematch"), "not_seated")
        again = bob.ask("rematch")["match"]
        self.assertEqual(eve.refusal("join", match=again), "match_full")
        bob.ask("join", match=again)
        self.assertEqual((seat_of(bob)["name"], car_of(bob)["chassis"], bob.state["phase"]),
                         ("Robert", "heavy", "waiting"))
        bob.ask("start")
        self.assertEqual(bob.state["seats"]["1"], {"cars": ["1"], "connected": False, "ai": True})
        self.assertEqual([row["match"] for row in ann.ask("matches")["matches"]], [match])

    def test_a_designer_runs_a_match_again_with_its_seed(self):
        ann = self.serve().player()
        first = ann.ask("watch", match=ann.create(seed=7, pace_ms=60_000))
        second = ann.ask("watch", match=ann.ask("rematch")["match"])
        self.assertNotEqual(first["match"], second["match"])
        self.assertEqual(first["state"]["cars"], second["state"]["cars"])
