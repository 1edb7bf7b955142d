"""examples/bot.py, run as its reader would run it."""

import json
import socket
import subprocess
import sys

import harness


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

    def test_it_wrecks_an_unarmed_car(self):
        server = self.serve_shipped_maps("--state", "none")
        result = self.result_of(self.start_bot(
            [server.ports["tcp"]], "--create", "arena", cars=2, driver="rookie",
            entries=[{"chassis": "medium"}, {"chassis": "light", "weapons": []}]))
        self.assertEqual((result["reason"], result["winners"]), ("last_standing", ["1"]))

    def test_it_plays_the_other_modes_with_a_squad(self):
        server = self.serve_shipped_maps("--state", "none")
        for name in "grid", "wilderness":
            bot = self.start_bot([server.ports["tcp"]], "--create", name,
                                 cars=4, cars_per_player=2, turns=12)
            result = self.result_of(bot)
            self.assertEqual(result["cars"], ["1", "2"])
            self.assertGreater(result["turn"], 5)

    def test_it_finds_its_match_on_another_server_when_its_own_dies(self):
        first = self.serve()
        ann = first.player("ann")
        match = ann.create(players=2, turns=6)
        ann.ask("join", match=match)
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            spare_port = reserved.getsockname()[1]
        bot = self.start_bot([first.ports["tcp"], spare_port], "--join", match)
        ann.expect("update")
        ann.order(1)
        ann.expect("turn")
        first.kill()

        second = self.serve("--listen", f"127.0.0.1:{spare_port}")
        ann = second.player("ann", token=ann.welcome["token"])
        ann.ask("join", match=match)
        for turn in range(2, 7):
            ann.order(turn)
            ann.expect("turn")
        self.assertEqual(self.result_of(bot)["reason"], "turn_limit")

    def test_a_refusal_ends_it_with_the_cause(self):
        bot = self.start_bot([self.serve().ports["tcp"]], "--create", "nowhere")
        _, errors = bot.communicate(timeout=harness.TIME_OUT_S)
        self.assertEqual(bot.returncode, 1)
        self.assertIn("unknown_map", errors)
