"""A turn a day: stepping out, a player's own matches, and the turns that they missed."""

import harness
import wreckon
from test_protocol_schema import check
from test_waiting_room import DAY_MS, until


def own(client):
    return {row["match"]: row for row in check(client.ask("matches"))["matches"]}


def awaited(row):
    return [seat["name"] for seat in row["awaited"]]


class SlowMatches(harness.ServerTest):
    def test_a_player_steps_out_of_several_and_sees_whose_turn_it_is(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        secret = ann.ask("create", map="square", players=2, deadline_ms=DAY_MS, private=True)
        slow, fast, left, unjoined = secret["match"], *(ann.create(players=2) for _ in range(3))
        for match in (slow, fast, left):
            for player in (ann, bob):
                player.ask("join", match=match, invite=secret["invite"])
            if match == slow:
                ann.order(1)
            ann.ask("leave" if match == left else "step_out")
            bob.ask("step_out")
        server.kill()

        server = self.serve()
        ann, bob = (server.player(name, token=player.welcome["token"])
                    for name, player in (("ann", ann), ("bob", bob)))
        rows = own(ann)
        self.assertEqual({match: row["role"] for match, row in rows.items()},
                         {slow: "seated", fast: "seated", left: "left", unjoined: "creator"})
        self.assertEqual([awaited(rows[match]) for match in (slow, fast, left)],
                         [["bob"], ["ann", "bob"], ["bob"]])
        self.assertAlmostEqual(rows[slow]["remaining_ms"], DAY_MS, delta=600_000)
        self.assertEqual((rows[slow]["invite"], rows[slow]["turn"]), (secret["invite"], 1))
        self.assertNotIn("invite", own(bob)[slow])
        self.assertEqual(own(server.player("eve")), {})

        bob.ask("join", match=slow)
        bob.order(1)
        bob.expect("turn")
        self.assertEqual((own(ann)[slow]["turn"], awaited(own(ann)[slow])), (2, ["ann", "bob"]))
        first = ann.ask("matches", limit=3)
        rest = ann.ask("matches", after=first["next"])
        self.assertEqual([row["match"] for row in first["matches"] + rest["matches"]], sorted(rows))

    def test_missed_turns_are_those_that_the_seat_would_have_been_sent_even_in_fog(self):
        server = self.serve("--paths", harness.ROOT / "data/paths")
        setup = {"map": "wilderness", "deadline_ms": DAY_MS, "seed": 4, "armed": True}
        seen = {}
        for steps_out in (False, True):
            match, (ann, bob) = server.table(2, **setup)
            ann.ask("orders", turn=1, via=[[400, 300]])
            if steps_out:
                ann.ask("step_out")
            bob.ask("chat", text="your move")
            for turn in range(1, 4):
                bob.order(turn)
                bob.expect("turn")
            if not steps_out:
                seen = [ann.expect("turn") for _ in range(3)]
        server.kill()

        ann = self.serve("--paths", harness.ROOT / "data/paths").player(token=ann.welcome["token"])
        self.assertEqual(ann.ask("join", match=match)["missed"], 3)
        missed = check(ann.ask("missed"))
        self.assertEqual(missed["messages"][1::2], seen)
        self.assertEqual([line["text"] for line in missed["chat"]], ["your move"])
        before, last = missed["messages"][-2:]
        after = wreckon.merge_patch(before["state"], last["patch"])
        self.assertEqual((after["cars"], after["you"]), (ann.state["cars"], ann.state["you"]))
        self.assertEqual(ann.ask("missed"), missed)

    def test_only_the_latest_turns_are_kept_and_none_is_given_twice(self):
        server = self.serve()
        match, (ann, bob) = server.table(2, cars=40, deadline_ms=DAY_MS, driver="rookie")
        ann.ask("leave")

        def play(turns):
            for turn in turns:
                bob.order(turn)
                bob.expect("turn")
            ann.ask("join", match=match)
            missed = [message["turn"] for message in ann.ask("missed")["messages"][1::2]]
            ann.ask("leave")
            return missed

        missed = play(range(1, 26))
        self.assertTrue(5 < len(missed) < 25)
        self.assertEqual(missed, list(range(26 - len(missed), 26)))
        self.assertEqual(play([26, 27]), [26, 27])

    def test_a_turn_that_is_played_just_after_a_player_is_back_takes_none_away(self):
        match, (ann, bob) = self.serve().table(2, deadline_ms=DAY_MS)
        ann.order(1)
        ann.ask("step_out")
        bob.order(1)
        bob.order(2)
        ann.ask("join", match=match)
        ann.order(2)
        ann.expect("turn", turn=2)
        self.assertEqual([each["turn"] for each in ann.ask("missed")["messages"]], [1, 1])

    def test_a_match_with_no_deadline_is_kept_for_one_who_steps_out_and_not_for_one_who_goes(self):
        server = self.serve("--abandoned-timeout-ms", 1000)
        (kept, [ann]), (dropped, [bob]) = server.table(1), server.table(1)
        ann.ask("step_out")
        bob.close()
        [result] = harness.wait_until(lambda: server.act("results")["results"])
        self.assertEqual((result["match"], own(ann)[kept]["phase"]), (dropped, "running"))

    def test_a_finished_match_is_kept_until_the_absent_player_has_seen_the_end(self):
        server = self.serve("--finished-timeout-ms", 200)
        match, (ann, bob) = server.table(2, deadline_ms=DAY_MS, turns=1)
        ann.order(1)
        ann.ask("step_out")
        bob.order(1)
        until(bob, lambda state: "result" in state)
        _, [cat] = server.table(1, turns=1)
        cat.order(1)
        cat.expect("notice", code="match_closed")

        self.assertEqual(own(ann)[match]["phase"], "finished")
        ann.ask("join", match=match)
        self.assertIn("result", ann.ask("missed")["messages"][1]["patch"])
        ann.ask("rematch")
        ann.expect("notice", code="match_closed")
