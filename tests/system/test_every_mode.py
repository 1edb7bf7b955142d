"""A backend's match in every mode, with squads and teams, whose players do anything at random."""

import os
import random

import harness
import openapi
import wreckon
from test_protocol_schema import check
from test_waiting_room import DAY_MS, until

MAPS = ("oval", "arena", "grid", "wilderness", "flag", "hill", "deathmatch")
SEEDS = range(int(os.environ.get("EVERY_MODE_SEEDS", 1)))
SQUADS = {"ann": ["1", "4"], "bob": ["2"], "cat": ["3"]}
ENTRIES = [{"player": "ann", "team": "1", "condition": {"health": {"tyres": 0.5}}},
           {"player": "bob", "team": "2", "chassis": "light"},
           {"player": "cat", "team": "2"},
           {"player": "ann", "team": "1"}]


class CheckedClient(harness.Client):
    def receive(self):
        return check(super().receive())


class EveryMode(harness.ServerTest):
    def start_server(self):
        self.server = self.serve("--paths", harness.ROOT / "data/paths")

    def come(self, name):
        player = CheckedClient(self.server.ports["tcp"])
        self.addCleanup(player.close)
        player.hello(token=self.server.backend().token(name))
        self.catch_up(player)
        return player

    def catch_up(self, player):
        """The turns that it missed lead to the cars that it sees now."""
        missed = player.ask("join", match=self.match).get("missed", 0)
        view, messages = wreckon.MatchView(), player.ask("missed")["messages"]
        self.assertEqual(len(messages), 2 * missed)
        for message in messages:
            view.apply(message)
        if messages and view.turn == player.view.turn:
            self.assertEqual(view.state["cars"], player.state["cars"])

    def give_orders(self, player, dice):
        turn = player.ask("sync")["turn"]
        for car in player.state["you"]["cars"]:
            moves = [{"steer": dice.uniform(-1, 1), "throttle": dice.choice([1, 1, -1])}]
            for preview in player.request("preview", car=car, moves=moves).get("previews", []):
                player.request("orders", turn=turn, car=car, move=moves[0],
                               fire=preview["shots"][:1])

    def play_a_little(self, players, dice, resigned):
        for name, player in players.items():
            self.give_orders(player, dice)
            kind = dice.choice(["chat", "matches", "leave", "step_out", "step_out", "resign"])
            if kind == "chat":
                player.request("chat", text="hi", to=dice.choice(["all", "team"]))
            elif kind != "resign":
                player.ask(kind)
            elif dice.random() < 0.3 and player.request(kind)["type"] == "done":
                resigned.add(name)
        for player in players.values():
            self.catch_up(player)

    def play(self, map_name, seed):
        dice = random.Random(f"{map_name} {seed}")
        setup = {"map": map_name, "seed": seed, "deadline_ms": DAY_MS, "pace_ms": 1, "turns": 40,
                 "cars": 6, "teams": 2}
        self.match = self.server.backend().create(**setup, entries=ENTRIES)
        players, resigned = {name: self.come(name) for name in SQUADS}, set()
        for round_number in range(4):
            self.play_a_little(players, dice, resigned)
            if round_number == 1 and dice.random() < 0.3:
                self.server.kill()
                self.start_server()
                players = {name: self.come(name) for name in SQUADS}
        backend = self.server.backend()
        backend.end(self.match)
        for player in players.values():
            until(player, lambda state: "result" in state)

        page = backend.results()
        openapi.check_answer("/results", page)
        [result] = [each for each in page["results"] if each["match"] == self.match]
        state = backend.match(self.match)["state"]
        self.assertEqual(result.get("scores"), state.get("scores"))
        self.assertEqual(result["places"], state["result"]["places"])
        places = [result["cars"][car]["place"] for car in result["places"]]
        self.assertEqual(places, sorted(places))
        for name, cars in SQUADS.items():
            for car in map(result["cars"].get, cars):
                self.assertEqual((car["player"], "resigned" in car), (name, name in resigned))
        if map_name == "wilderness":
            self.assertCountEqual(result["places"], "1234")

        kept = [result["cars"][car] for car in "1234"]
        next_round = backend.match(backend.create(**setup, entries=[
            {key: car[key] for key in ("player", "team", "condition")} | car["loadout"]
            for car in kept]))
        self.assertEqual([next_round["cars"][car]["condition"] for car in "1234"],
                         [car["condition"] for car in kept])
        backend.end(next_round["match"], ["3"])
        self.assertEqual(backend.match(next_round["match"])["state"]["result"]["places"][0], "3")

    def test_every_message_fits_the_schema_and_the_result_starts_the_next_round(self):
        self.start_server()
        for seed in SEEDS:
            for map_name in MAPS:
                with self.subTest(map=map_name, seed=seed):
                    self.play(map_name, seed)

    def test_the_ai_fills_the_teams_that_a_backend_has_named(self):
        self.start_server()
        backend = self.server.backend()
        cars = backend.match(backend.create(map="flag", cars=6, entries=[
            {"player": "ann", "team": "red"}, {"player": "ann"}, {"player": "bob", "team": "blue"}
        ]))["cars"]
        self.assertEqual([car["team"] for car in cars.values()],
                         ["red", "red", "blue", "blue", "blue", "red"])

    def test_a_wreck_that_will_come_back_keeps_its_teams_place_when_the_backend_ends_it(self):
        server = self.serve()
        (server.paths / "lead.lua").write_text(
            "return { start = function(match) match:score('2', 3) end }")
        harness.wait_until(lambda: any(
            mode["name"] == "lead" for mode in server.player().ask("list")["modes"]))
        backend = server.backend()
        match = backend.create(map="square", mode="lead", cars=2, pace_ms=60_000,
                               entries=[{}, {"condition": {"health": {"engine": 0}}}])
        backend.end(match)
        [result] = backend.results()["results"]
        self.assertEqual((result["places"], result["scores"], result["cars"]["2"]["status"]),
                         (["2", "1"], {"1": 0, "2": 3}, "wrecked"))
