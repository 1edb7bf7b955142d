"""Playing matches through `wreckon serve`."""

import json
import os
import socket
import time
import unittest

import harness

RING = {"format": 1, "paths": {"main": {"loop": True, "width": 20, "smooth": True, "waypoints": [
    [0, 0], [120, 0], [170, 60], [120, 120], [0, 120], [-50, 60]]}}}


class Turns(harness.ServerTest):
    def test_eight_orders_at_the_same_instant_are_all_taken(self):
        _, players = self.serve("--threads", 3).table(8, turns=20)
        for turn in range(1, 21):
            for player in players:
                player.send("orders", turn=turn, id=turn, move={"steer": 0.3, "throttle": 0.2})
            for player in players:
                self.assertEqual(player.reply(), {"type": "ack", "id": turn, "turn": turn})
                player.expect("turn", turn=turn)
        for player in players:
            followed = player.state
            self.assertEqual(followed["phase"], "finished")
            self.assertEqual(player.ask("sync")["state"], followed)

    def test_an_ack_does_not_wait_for_the_others_and_orders_stay_secret(self):
        match, (ann, bob) = self.serve().table(2)
        ann.order(1, throttle=0.25)
        ann.order(1, throttle=0.75)
        snapshot = ann.ask("sync")
        self.assertEqual((snapshot["match"], snapshot["turn"]), (match, 1))
        self.assertEqual([orders["move"]["throttle"] for orders in snapshot["orders"]], [0.75])
        self.assertEqual(bob.ask("sync")["orders"], [])
        self.assertEqual(bob.pushes, [])

    def test_illegal_orders_change_nothing(self):
        server = self.serve()
        match, (ann, bob) = server.table(2)
        watcher = server.player("cat")
        self.assertEqual(watcher.refusal("orders", turn=1), "not_in_match")
        watcher.ask("watch", match=match)
        self.assertEqual(watcher.refusal("orders", turn=1), "not_seated")
        self.assertEqual(ann.refusal("orders", turn=2), "stale_turn")
        self.assertEqual(ann.refusal("orders", turn=1, car="2"), "not_your_car")
        self.assertEqual(ann.refusal("preview", car="2", move={}), "not_your_car")
        self.assertEqual(ann.refusal("orders", turn=1, move={"steer": 2}), "bad_order")
        self.assertEqual(ann.refusal("orders", turn=1, fire=[{"weapon": 3}]), "bad_order")
        for player in (ann, bob):
            snapshot = player.ask("sync")
            self.assertEqual((snapshot["turn"], snapshot["orders"]), (1, []))

    def test_the_ai_stands_in_at_the_deadline(self):
        _, (ann, _) = self.serve().table(2, deadline_ms=30, turns=3)
        self.assertEqual(ann.expect("turn", turn=1)["remaining_ms"], 30)
        ann.expect("turn", turn=3)
        self.assertEqual(ann.state["phase"], "finished")

    def test_a_turn_waits_for_every_car_of_a_squad(self):
        _, (ann,) = self.serve().table(1, cars=3, cars_per_player=2)
        first, second = ann.state["you"]["cars"]
        ann.order(1, car=second)
        self.assertEqual(ann.ask("sync")["turn"], 1)
        self.assertTrue(ann.ask("preview", car=first, move={"throttle": 1})["track"])
        ann.order(1)
        ann.expect("turn", turn=1)

    def test_a_player_who_left_delays_nobody_and_can_come_back(self):
        match, (ann, bob) = self.serve().table(2)
        ann.order(1)
        self.assertEqual(bob.ask("leave")["type"], "left")
        ann.expect("turn", turn=1)
        self.assertEqual(bob.ask("join", match=match)["turn"], 2)
        ann.order(2)
        self.assertEqual(ann.ask("sync")["turn"], 2)

    def test_a_finished_player_delays_nobody(self):
        server = self.serve()
        (server.paths / "ring.json").write_text(json.dumps(RING))
        lobby = server.player()
        harness.wait_until(lambda: len(lobby.ask("list")["maps"]) == 2)
        _, (ann, bob) = server.table(2, map="ring", laps=1)
        turn = 0
        # With no move the AI drives Ann's car round, while Bob stays on the grid.
        while ann.request("orders", turn=turn + 1)["type"] == "ack":
            turn += 1
            bob.order(turn, throttle=0)
            ann.expect("turn", turn=turn)
        self.assertEqual(ann.state["phase"], "running")
        bob.order(turn + 1, throttle=0)
        ann.expect("turn", turn=turn + 1)

    def test_via_points_count_as_orders(self):
        _, (ann,) = self.serve().table(1, pace_ms=1)
        car = ann.state["cars"]["1"]
        ann.ask("orders", turn=1, via=[[-car["x"], -car["y"]]])
        ann.expect("turn", turn=3)

    def test_results_do_not_depend_on_the_number_of_threads(self):
        def final_states(threads):
            server = self.serve("--threads", threads, "--state", "none")
            watchers = [server.player() for _ in range(4)]
            for seed, watcher in enumerate(watchers):
                match = watcher.create(cars=4, armed=True, damage=True, seed=seed, turns=15,
                                       pace_ms=0)
                watcher.ask("watch", match=match)
            for watcher in watchers:
                while watcher.state["phase"] != "finished":
                    watcher.receive()
            return [watcher.state for watcher in watchers]

        self.assertEqual(final_states(1), final_states(4))

    def test_a_spectator_follows_an_armed_race_to_its_end(self):
        watcher = self.serve("--paths", harness.ROOT / "data/paths").player()
        match = watcher.ask("create", map="oval", cars=8, laps=1, pace_ms=0, seed=1)["match"]
        watcher.ask("watch", match=match)
        while watcher.state["phase"] != "finished":
            watcher.receive()
        followed = watcher.state
        self.assertEqual(followed["result"]["reason"], "finished")
        self.assertEqual(watcher.ask("sync")["state"], followed)
        alone = harness.run("simulate", "oval", "--cars", 8, "--laps", 1, "--seed", 1, "--json")
        self.assertEqual(json.loads(alone.stdout)["winners"], followed["result"]["winners"])

    @unittest.skipIf("TSAN_OPTIONS" in os.environ, "ThreadSanitizer has a busy thread of its own")
    def test_an_idle_server_uses_no_cpu(self):
        server = self.serve()
        _, (ann, _) = server.table(2)
        ann.order(1)

        def is_still_for_a_while():
            before = server.cpu_s()
            time.sleep(0.5)
            return server.cpu_s() == before

        harness.wait_until(is_still_for_a_while, "the server to sleep")


class Lobby(harness.ServerTest):
    def test_a_match_waits_for_its_seats_or_its_creator(self):
        server = self.serve()
        ann, bob, cat = (server.player(name) for name in ("ann", "bob", "cat"))
        match = ann.create(players=3)
        self.assertEqual(ann.ask("join", match=match)["state"]["phase"], "waiting")
        self.assertEqual(ann.refusal("orders", turn=1), "not_running")
        bob.ask("join", match=match)
        self.assertEqual(cat.ask("list")["matches"][0]["open_seats"], 1)
        self.assertEqual(bob.refusal("start"), "forbidden")
        self.assertEqual(ann.ask("start")["type"], "started")
        self.assertEqual(ann.refusal("start"), "already_started")
        self.assertEqual(cat.refusal("join", match=match), "match_full")
        ann.order(1)
        bob.order(1)
        bob.expect("turn", turn=1)

    def test_leaving_before_the_start_frees_the_seat(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        match = ann.create(players=2)
        ann.ask("join", match=match)
        ann.ask("leave")
        self.assertEqual(bob.ask("join", match=match)["car"], "1")
        ann.ask("start")
        self.assertEqual(bob.ask("sync")["state"]["phase"], "running")

    def test_a_refused_move_leaves_a_connection_where_it_was(self):
        server = self.serve("--threads", 2)
        first, (ann,) = server.table(1)
        second, _ = server.table(1)
        self.assertEqual(ann.refusal("watch", match=second), "already_in_match")
        watcher = server.player("cat")
        watcher.ask("watch", match=first)
        self.assertEqual(watcher.refusal("join", match=second), "match_full")
        self.assertEqual(watcher.refusal("watch", match="nowhere"), "unknown_match")
        self.assertEqual(watcher.ask("sync")["match"], first)
        self.assertEqual(watcher.ask("watch", match=second)["match"], second)

    def test_many_refusals_from_a_match_on_another_thread_all_arrive_whole(self):
        server = self.serve("--threads", 2)
        first, _ = server.table(1)
        second, _ = server.table(1)
        errors = []
        for number in range(400):
            watcher = server.player(f"watcher {number}")
            watcher.ask("watch", match=first)
            errors += [watcher.request("join", match=second) for _ in range(5)]
            watcher.close()
        self.assertEqual(errors[0]["code"], "match_full")
        self.assertEqual(errors, [errors[0]] * 2000)

    def test_requests_sent_together_are_answered_in_order(self):
        server = self.serve("--threads", 3)
        matches = [server.player().create(players=2) for _ in range(3)]
        requests = [{"type": "hello", "protocol": 1}]
        for match in matches:
            requests += [{"type": "join", "match": match}, {"type": "map"}, {"type": "ping"},
                         {"type": "nonsense"}, {"type": "leave"}, {"type": "list"}]
        client = server.connect()
        client.socket.sendall("\r\n".join(json.dumps(request | {"id": number})
                                          for number, request in enumerate(requests)).encode())
        client.socket.shutdown(socket.SHUT_WR)
        replies = client.until_closed()
        self.assertEqual([reply["id"] for reply in replies], list(range(len(requests))))
        self.assertEqual([reply["type"] for reply in replies[1:]],
                         ["snapshot", "map", "pong", "error", "left", "list"] * 3)

    def test_a_retried_create_makes_one_match(self):
        ann = self.serve().player()
        wish = {"map": "square", "players": 1, "once": "first", "private": True}
        self.assertEqual(ann.ask("create", **wish), ann.ask("create", **wish))
        self.assertNotEqual(ann.create(once="second"), ann.create(once="third"))

    def test_the_list_comes_in_pages(self):
        ann = self.serve().player()
        created = sorted(ann.create(players=1) for _ in range(5))
        page = ann.ask("list", limit=3)
        rest = ann.ask("list", limit=3, after=page["next"])
        self.assertEqual([row["match"] for row in page["matches"] + rest["matches"]], created)
        self.assertNotIn("next", rest)

    def test_a_token_brings_a_player_back_and_closes_the_old_connection(self):
        server = self.serve("--threads", 2)
        match, (ann, bob) = server.table(2)
        ann.order(1)
        again = server.player("ann", token=ann.welcome["token"])
        self.assertEqual(again.welcome["player"], ann.welcome["player"])
        self.assertEqual(again.welcome["matches"], [match])
        self.assertEqual(ann.until_closed()[-1]["code"], "replaced")
        self.assertEqual(len(again.ask("join", match=match)["orders"]), 1)
        bob.order(1)
        again.expect("turn", turn=1)

    def test_abandoned_and_finished_matches_go_away(self):
        server = self.serve("--abandoned-timeout-ms", 1000, "--finished-timeout-ms", 50)
        kept, (ann,) = server.table(1)
        ann.create(players=2)
        _, (bob,) = server.table(1)
        bob.close()
        _, (cat,) = server.table(1, turns=1)
        cat.order(1)
        cat.expect("notice", code="match_closed")
        harness.wait_until(lambda: [row["match"] for row in ann.ask("list")["matches"]] == [kept])

    def test_a_match_with_a_long_deadline_waits_for_players_who_are_away(self):
        server = self.serve("--abandoned-timeout-ms", 300)
        day = {"deadline_ms": 86_400_000}
        hung_up, (ann,) = server.table(1, **day)
        ann.send("orders", turn=1)
        ann.close()
        creator, bob, cat = (server.player(name) for name in ("creator", "bob", "cat"))
        waiting, started = creator.create(players=2, **day), creator.create(players=2, **day)
        for player, match in ((bob, waiting), (cat, started)):
            player.ask("join", match=match)
            player.close()
        creator.ask("start")
        quick = creator.create(players=1)
        harness.wait_until(lambda: f"{quick} was abandoned" in server.log())
        time.sleep(0.3)
        phases = {row["match"]: row["phase"] for row in creator.ask("list")["matches"]}
        self.assertEqual(phases, {hung_up: "running", waiting: "waiting", started: "running"})

    def test_last_and_start_find_the_players_newest_match_on_a_new_connection(self):
        server = self.serve("--threads", 3)
        ann = server.player()
        self.assertEqual(ann.refusal("join", match="last"), "unknown_match")
        newest = [ann.create(players=2) for _ in range(4)][-1]
        again = server.player(token=ann.welcome["token"])
        self.assertEqual(again.ask("start")["type"], "started")
        snapshot = again.ask("watch", match="last")
        self.assertEqual((snapshot["match"], snapshot["state"]["phase"]), (newest, "running"))

    def test_a_loadout_is_fitted_or_refused_whole(self):
        server = self.serve("--threads", 2)
        ann = server.player()
        watched, match = ann.create(players=1), ann.create(players=2)
        ann.ask("watch", match=watched)
        self.assertEqual(ann.refusal("join", match=match, loadout={"chassis": "?"}), "bad_loadout")
        self.assertEqual(ann.ask("sync")["match"], watched)
        state = ann.ask("join", match=match, loadout={"chassis": "heavy"})["state"]
        self.assertEqual(state["cars"]["1"]["chassis"], "heavy")

    def test_the_demo_has_a_race_to_watch_and_always_a_seat(self):
        server = self.serve("--demo", "--pace-ms", 100, "--paths", harness.ROOT / "data/paths")
        pasted = [line[line.index("{"):] for line in server.log().splitlines() if "{" in line]
        hello, watch, join, orders = (line.encode() for line in pasted)
        for lines in ([hello, watch], [hello, join, orders]):
            client = server.connect()
            for line in lines:
                client.write(line)
                self.assertNotEqual(client.reply()["type"], "error")
            client.expect("turn")
        late = server.player()
        harness.wait_until(lambda: late.request("join", match="play")["type"] == "snapshot")


class Reloading(harness.ServerTest):
    def test_a_saved_map_reaches_a_match_and_a_broken_one_does_not(self):
        server = self.serve()
        _, (ann,) = server.table(1)
        first = ann.state["map"]["version"]
        file = server.paths / "square.json"
        file.write_text('{"format": 1,\n "bonds": []}')
        while "square.json:2" not in ann.expect("notice", code="map_error")["message"]:
            pass
        self.assertIn("error", ann.ask("list")["maps"][0])
        ann.order(1)
        ann.expect("turn", turn=1)
        self.assertEqual(ann.state["map"]["version"], first)

        file.write_text(json.dumps({"format": 1, "bounds": [-150, -150, 150, 150]}))
        ann.expect("notice", code="map_reloaded")
        ann.order(2)
        ann.expect("turn", turn=2)
        self.assertNotEqual(ann.state["map"]["version"], first)
        self.assertEqual(ann.ask("map")["version"], ann.state["map"]["version"])
        self.assertGreaterEqual(server.metric('reloads_total{outcome="failed"}'), 1)

        server.kill()
        file.unlink()
        again = self.serve().player("player 0", token=ann.welcome["token"])
        again.ask("join", match=again.welcome["matches"][0])
        self.assertEqual(again.state, ann.state)

    def test_a_race_whose_circuit_is_gone_stays_on_the_old_map(self):
        (self.folder / "paths").mkdir()
        (self.folder / "paths/ring.json").write_text(json.dumps(RING))
        server = self.serve()
        _, (ann,) = server.table(1, map="ring")
        first = ann.state["map"]["version"]
        (server.paths / "ring.json").write_text(json.dumps(harness.SQUARE))
        ann.expect("notice", code="map_refused")
        ann.order(1)
        ann.expect("turn", turn=1)
        self.assertEqual(ann.state["map"]["version"], first)
