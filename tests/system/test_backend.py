"""What a studio's backend does on the admin address."""

import contextlib
import http.client
import json
import signal
import sqlite3

import cluster
import harness
import openapi
from postgres import Postgres
from wreckon import Client, Refused

DUEL = {"map": "square", "cars": 2, "deadline_ms": 0, "pace_ms": 0,
        "entries": [{"player": "ann"}, {"player": "bob"}]}
ALL_AI = {"map": "square", "cars": 2, "turns": 2, "pace_ms": 0}


def account(server, name):
    return server.player(token=server.backend().token(name))


def results_of(server, count, after=None):
    harness.wait_until(lambda: len(server.act("results", after=after)["results"]) >= count)
    page = server.act("results", after=after)
    openapi.check_answer("/results", page)
    return page["results"]


class BackendTest(harness.ServerTest):
    def refusal(self, server, action, **arguments):
        status, answer = server.fetch("admin", "POST", f"/{action}", body=json.dumps(arguments),
                                      headers={"Authorization": f"Bearer {harness.ADMIN_KEY}"})
        openapi.check_answer(f"/{action}", json.loads(answer), status)
        return status, json.loads(answer)["error"]


class Seats(BackendTest):
    def test_only_its_player_takes_a_reserved_seat_wherever_it_is(self):
        server = self.serve()
        setup = {"map": "square", "cars": 4, "private": True, "deadline_ms": 0, "entries": [
            {"team": "red"}, {"player": "bob", "team": "red", "chassis": "light"}, {},
            {"player": "ann", "condition": {"armour": {"front": 3}, "health": {"engine": 0.5}}}]}
        openapi.check_request("/create", setup)
        created = server.act("create", **setup)
        openapi.check_answer("/create", created)
        match = created["match"]
        thief = server.player("ann")
        self.assertEqual(thief.refusal("join", match=match, invite=created["invite"]), "match_full")

        ann = account(server, "ann")
        self.assertEqual(ann.welcome["matches"], [match])
        self.assertEqual(ann.refusal("join", match=match, loadout={"chassis": "heavy"}),
                         "bad_loadout")
        self.assertEqual(ann.ask("join", match=match)["car"], "4")
        self.assertEqual(ann.refusal("start"), "forbidden")
        ann.ask("leave")
        self.assertEqual(thief.refusal("join", match=match, invite=created["invite"]), "match_full")
        bob = account(server, "bob")
        self.assertEqual(bob.ask("join", match=match)["state"]["phase"], "waiting")
        self.assertEqual(ann.ask("join", match=match)["state"]["phase"], "running")
        cars = ann.state["cars"]
        self.assertEqual((cars["4"]["armour"]["front"], cars["4"]["health"]["engine"]), (3, 0.5))
        self.assertEqual([cars[car]["team"] for car in "12"], ["red", "red"])

    def test_a_match_starts_without_one_who_is_late_and_keeps_their_seat(self):
        server = self.serve()
        match = server.backend().create(**DUEL)
        ann = account(server, "ann")
        ann.ask("join", match=match)
        for _ in range(2):
            openapi.check_answer("/start", server.act("start", match=match))
        ann.order(1)
        ann.expect("turn")
        cars = server.act("match", match=match)["cars"]
        self.assertEqual([(cars[car]["player"], cars[car]["absent"]) for car in "12"],
                         [("ann", False), ("bob", True)])
        self.assertEqual(account(server, "bob").ask("join", match=match)["car"], "2")

    def test_a_match_that_nobody_comes_to_starts_at_its_time(self):
        server = self.serve()
        server.backend().create(**DUEL, start_after_ms=50, turns=2)
        self.assertEqual(results_of(server, 1)[0]["reason"], "turn_limit")

    def test_a_player_cannot_reserve_seats_or_forge_meta(self):
        ann = self.serve().player()
        self.assertEqual(ann.refusal("create", **DUEL), "forbidden")
        self.assertEqual(ann.refusal("create", map="square", meta={"round": 1}), "forbidden")

    def test_a_backend_is_held_to_no_players_limits_and_a_retry_makes_no_second_match(self):
        flags = ("--max-matches-per-player", 1, "--max-matches-per-owner", 1)
        server = self.serve(*flags)
        created = [server.act("create", **DUEL, private=True, once=key) for key in "aba"]
        self.assertEqual(created[0], created[2])
        server.kill()
        server = self.serve(*flags)
        self.assertEqual(server.act("create", **DUEL, private=True, once="b"), created[1])
        self.assertEqual(len(server.act("list")["matches"]), 2)

    def test_retries_that_arrive_together_take_the_room_of_one_match(self):
        server = self.serve("--max-matches", 1, "--max-matches-per-owner", 1)
        calls = [http.client.HTTPConnection("127.0.0.1", server.ports["admin"], harness.TIME_OUT_S)
                 for _ in range(8)]
        server.process.send_signal(signal.SIGSTOP)
        self.addCleanup(server.process.send_signal, signal.SIGCONT)
        for call in calls:
            self.addCleanup(call.close)
            call.request("POST", "/create", json.dumps(DUEL | {"private": True, "once": "a"}),
                         {"Authorization": f"Bearer {harness.ADMIN_KEY}"})
        server.process.send_signal(signal.SIGCONT)
        answers = [json.load(call.getresponse()) for call in calls]
        self.assertEqual(set(answers[0]), {"match", "invite"})
        self.assertEqual(answers, [answers[0]] * len(calls))

    def test_a_slip_is_refused_with_its_cause(self):
        server = self.serve()
        match = server.backend().create(**DUEL)
        for status, cause, action, arguments in [
                (400, "nowhere", "create", {"map": "nowhere"}),
                (400, "entries[0].player", "create", DUEL | {"entries": [{"player": "a b"}]}),
                (400, '"armour"', "create", DUEL | {"entries": [{"condition": {"armor": {}}}]}),
                (400, "engine", "create",
                 DUEL | {"entries": [{"condition": {"health": {"engine": 2}}}]}),
                (400, "paused", "create", ALL_AI | {"paused": True}),
                (400, "one team", "create", DUEL | {"teams": 2, "entries": [{"player": "a"}] * 2}),
                (400, "meta", "create", DUEL | {"meta": "final"}),
                (400, "bytes long", "create", DUEL | {"meta": {"notes": "x" * 20_000}}),
                (400, 'no car "3"', "end", {"match": match, "winners": ["3"]}),
                (400, "ids of cars", "end", {"match": match, "winners": ["ann"]}),
                (400, '"next"', "results", {"after": "yesterday"}),
                (400, "1 to 1000", "results", {"limit": 0}),
                (404, "no match", "match", {"match": "nothing"})]:
            with self.subTest(cause):
                answer = self.refusal(server, action, **arguments)
                self.assertEqual(answer[0], status)
                self.assertIn(cause, answer[1])
        self.assertEqual(server.act("match", match=match)["state"]["phase"], "waiting")


class Watching(BackendTest):
    def test_the_backend_sees_through_fog_and_no_player_does(self):
        server = self.serve("--paths", harness.ROOT / "data/paths", "--state", "none")
        backend = server.backend()
        match, other = [backend.create(map="wilderness", cars=12, private=True, deadline_ms=0,
                                       seed=1, entries=[{"player": "ann"}]) for _ in range(2)]
        ann = account(server, "ann")
        ann.ask("join", match=match)
        self.assertEqual(server.player(token=backend.token("bob")).refusal("watch", match=match),
                         "not_invited")
        observer = server.player(token=backend.watch(match))
        self.assertEqual(observer.refusal("watch", match=other), "not_invited")
        self.assertEqual(observer.refusal("join", match=match), "not_invited")
        observer.ask("watch", match=match)
        server.player(token=backend.watch()).ask("watch", match=other)
        ann.order(1)
        ann.expect("turn")
        observer.expect("turn")

        read = backend.match(match)
        openapi.check_answer("/match", read)
        self.assertEqual(read["turn"], 2)
        self.assertEqual(read["state"]["cars"], observer.state["cars"])
        self.assertEqual(len(read["cars"]), 12)
        self.assertLess(len(ann.state["cars"]), 12)


class Results(BackendTest):
    def test_a_result_has_the_players_the_tallies_and_a_condition_to_start_from(self):
        server = self.serve("--paths", harness.ROOT / "data/paths")
        meta = {"round": 3, "big": 2 ** 63, "text": "</script>\u2028\"é", "none": None}
        setup = {"map": "arena", "cars": 4, "seed": 1, "pace_ms": 0, "turns": 40, "meta": meta}
        match = server.backend().create(**setup, entries=[{}, {"player": "bob"}], start_after_ms=1)
        [result] = results_of(server, 1)
        self.assertEqual((result["match"], result["meta"]), (match, meta))
        self.assertEqual([car.get("player") for car in result["cars"].values()],
                         [None, "bob", None, None])
        self.assertEqual([result["cars"][car]["place"] for car in result["places"]][0], 1)
        tallies = [gun for car in result["cars"].values() for gun in car["tally"]["weapons"]]
        self.assertGreater(sum(gun["damage"] for gun in tallies), 0)

        entries = [{**car["loadout"], "condition": car["condition"], "player": f"p{number}"}
                   for number, car in result["cars"].items()]
        second = server.backend().match(server.backend().create(**setup, entries=entries))
        for number, car in result["cars"].items():
            self.assertEqual(second["cars"][number]["condition"], car["condition"])

    def test_every_ending_gives_one_result(self):
        for state in self.folder / "state", "none":
            server = self.serve("--state", state, "--abandoned-timeout-ms", 500)
            backend = server.backend()
            expected = {backend.create(**DUEL): "abandoned",
                        backend.create(**ALL_AI | {"pace_ms": 600}): "turn_limit"}
            ann = server.player()
            own = ann.create(players=1)
            ann.ask("join", match=own)
            backend.end(own)
            backend.end(own)
            ann.ask("leave")
            results = results_of(server, 3)
            self.assertEqual({each["match"]: each["reason"] for each in results},
                             expected | {own: "ended"})
            self.assertEqual([each.get("creator") for each in results if each["match"] == own],
                             [ann.welcome["player"]])
            self.assertEqual(len(results), 3)

    def test_a_player_who_was_kicked_still_answers_for_their_car(self):
        server = self.serve()
        waiting = server.backend().create(**DUEL)
        running, (_, cheat) = server.table(2)
        for match, player in (waiting, "bob"), (running, cheat.welcome["player"]):
            server.act("kick", player=player)
            car = server.backend().match(match)["cars"]["2"]
            self.assertEqual((car["player"], car["absent"]), (player, True))

    def test_a_match_that_a_fault_ends_gives_a_result_with_its_players(self):
        server = self.serve("--paths", harness.ROOT / "data/paths", "--max-turn-ms", 1)
        server.backend().create(map="wilderness", cars=400, full_physics=True, pace_ms=0,
                                meta={"round": 1}, entries=[{"player": "ann"}], start_after_ms=1)
        [result] = results_of(server, 1)
        self.assertEqual((result["reason"], result["meta"], result["cars"]["1"]["player"]),
                         ("match_failed", {"round": 1}, "ann"))

    def test_so_does_one_that_cannot_be_resumed(self):
        server = self.serve()
        match = server.backend().create(**DUEL, meta={"round": 1})
        server.stop()
        with contextlib.closing(sqlite3.connect(self.folder / "state/journal.db")) as journal:
            journal.executescript("UPDATE content SET packed = x'00'")
        server = self.serve()
        [result] = results_of(server, 1)
        self.assertEqual((result["reason"], result["meta"], result["cars"]["2"]["player"]),
                         ("match_failed", {"round": 1}, "bob"))
        self.assertEqual(server.backend().match(match), result)

    def test_the_backend_names_the_winner_once(self):
        server = self.serve("--finished-timeout-ms", 1)
        match = server.backend().create(**DUEL | {"cars": 3})
        self.assertEqual(server.admin("end", match, "--winner", 2).returncode, 0)
        server.kill()
        server = self.serve("--finished-timeout-ms", 1)
        [result] = results_of(server, 1)
        self.assertEqual((result["reason"], result["winners"]), ("ended", ["2"]))
        self.assertEqual([car["place"] for car in result["cars"].values()], [2, 1, 2])

        harness.wait_until(lambda: not server.act("list")["matches"], "it to be put away")
        server.backend().end(match, ["2"])
        self.assertEqual(self.refusal(server, "end", match=match, winners=["1"])[0], 409)
        self.assertEqual(server.backend().match(match)["state"]["result"]["winners"], ["2"])
        self.assertEqual(json.loads(server.admin("results").stdout)["results"], [result])


class InAFleet(BackendTest):
    def test_any_node_acts_on_any_match_and_results_are_paged_with_no_gap(self):
        url = self.enterContext(Postgres()).new_database()
        fleet = self.enterContext(cluster.Fleet(self.folder, [url] * 3))
        first = fleet.nodes[0].backend()
        duels = [first.create(**DUEL, meta={"n": n}) for n in range(3)]
        self.assertGreater(len({row.get("node") for row in first.call("list")["matches"]}), 1)
        for number, match in enumerate(duels):
            with Client(f"127.0.0.1:{fleet.ports()[0]}", token=first.watch(match)) as observer:
                observer.watch(match)
                self.assertEqual(first.match(match)["meta"], {"n": number})
                with self.assertRaisesRegex(Refused, "no car"):
                    first.end(match, ["7"])
                first.end(match, ["1"])
                while observer.state["phase"] != "finished":
                    observer.wait()

        created, seen, cursor = list(duels), [], None
        while len(seen) < 63:
            node = fleet.nodes[len(seen) % 3].backend()
            if len(created) < 63:
                created += [node.create(**ALL_AI) for _ in range(3)]
            page = node.results(cursor, 2)
            seen, cursor = seen + [each["match"] for each in page["results"]], page["next"]
        self.assertCountEqual(seen, created)
        self.assertEqual(seen[:3], duels)
