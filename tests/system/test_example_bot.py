"""examples/bot.py, run as its reader would run it."""

import json
import subprocess
import sys

import cluster
import harness
from postgres import Postgres


class ExampleBot(harness.ServerTest):
    def serve_shipped_maps(self, *arguments):
        return self.serve("--paths", harness.ROOT / "data/paths", *arguments)

    def start_bot(self, ports, *arguments, **setup):
        addresses = [f"127.0.0.1:{port}" for port in ports]
        bot = self.enterContext(subprocess.Popen(
            [sys.executable, harness.ROOT / "examples/bot.py", "--server", *addresses, *arguments,
             "--setup", json.dumps({"seed": 1, "pace_ms": 0, "deadline_ms": 0} | setup)],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=harness.environment()))
        self.addCleanup(bot.kill)
        return bot

    def result_of(self, bot):
        output, errors = bot.communicate(timeout=harness.TIME_OUT_S)
        self.assertEqual(bot.returncode, 0, errors)
        return json.loads(output)

    def test_it_finishes_a_race(self):
        server = self.serve_shipped_maps("--state", "none")
        result = self.result_of(self.start_bot([server.ports["tcp"]], "--create", "oval",
                                               cars=1, laps=1))
        self.assertEqual((result["reason"], result["winners"]), ("finished", ["1"]))

    def test_it_hunts_down_and_shoots_a_parked_car(self):
        server = self.serve("--state", "none")
        ann = server.player("ann")
        match = ann.create(players=2, armed=True, damage=True, seed=1,
                           entries=[{"chassis": "light", "weapons": []}, {"chassis": "heavy"}])
        ann.ask("join", match=match)
        bot = self.start_bot([server.ports["tcp"]], "--join", match)
        ann.expect("update")
        events, turn = [], 1
        while ann.state["phase"] != "finished":
            ann.order(turn, throttle=0)
            events += ann.expect("turn")["events"]
            turn += 1
        self.assertEqual(self.result_of(bot)["winners"], ["2"])
        self.assertIn("hit", [event["type"] for event in events])

    def test_it_plays_the_other_modes_with_a_squad(self):
        server = self.serve_shipped_maps("--state", "none")
        for name in "grid", "wilderness":
            bot = self.start_bot([server.ports["tcp"]], "--create", name,
                                 cars=4, cars_per_player=2, turns=12)
            result = self.result_of(bot)
            self.assertEqual(result["cars"], ["1", "2"])
            self.assertGreater(result["turn"], 5)

    def test_it_follows_a_redirect_and_outlives_its_node(self):
        url = self.enterContext(Postgres()).new_database()
        fleet = self.enterContext(cluster.Fleet(self.folder, [url] * 2))
        ann = fleet.nodes[0].player("ann")
        match = ann.create(players=2, turns=4)
        reply = ann.ask("join", match=match)
        owner = fleet.node_at(reply["address"]) if reply["type"] == "redirect" else fleet.nodes[0]
        [other] = [node for node in fleet.nodes if node is not owner]

        def play(node, turns):
            client = node.player("ann", token=ann.welcome["token"])
            harness.wait_until(lambda: client.request("join", match=match)["type"] == "snapshot")
            if client.state["phase"] == "waiting":
                client.expect("update")
            for turn in turns:
                client.order(turn)
                client.expect("turn")

        bot = self.start_bot([other.ports["tcp"]], "--join", match)
        play(owner, [1, 2])
        owner.kill()
        play(other, [3, 4])
        self.assertEqual(self.result_of(bot)["reason"], "turn_limit")

    def test_a_refusal_ends_it_with_the_cause(self):
        bot = self.start_bot([self.serve().ports["tcp"]], "--create", "nowhere")
        _, errors = bot.communicate(timeout=harness.TIME_OUT_S)
        self.assertEqual(bot.returncode, 1)
        self.assertIn("unknown_map", errors)
