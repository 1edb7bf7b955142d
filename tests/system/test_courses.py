"""Races on road networks, as their players see them."""

import json
import shutil
from pathlib import Path

import harness

COURSES = harness.ROOT / "tests/game/courses"


class Courses(harness.ServerTest):
    def race(self, name, **create):
        server = self.serve("--paths", COURSES)
        _, (ann,) = server.table(1, map=name, armed=False, laps=1, **create)
        return ann

    def play(self, players, first_turn=1, **first_orders):
        """Leaves the cars to their routes or to the AI, and gives each turn's events."""
        for turn in range(first_turn, 400):
            for player in players:
                player.request("orders", turn=turn, **(first_orders if turn == first_turn else {}))
            pushed = players[0].expect("turn", turn=turn)
            yield pushed["events"]
            if "result" in pushed["patch"]:
                return

    def test_a_player_who_follows_the_checkpoints_gets_a_lap_by_any_road(self):
        ann = self.race("side-road", cars=2)
        checkpoints = ann.ask("map", name="side-road")["checkpoints"]
        self.assertEqual(len(checkpoints[-1]["gates"]), 2)
        car = ann.ask("sync")["state"]["cars"]["2"]
        self.assertEqual((car["next_checkpoint"], car["gap_m"]), (len(checkpoints) - 1, 7))

        via = [[100, 0], [165, 30], [200, 90], [0, 120], [-200, 60],
               [-150, 0], [-60, -22], [60, -22]]
        own = [(event["type"], event.get("number")) for events in self.play([ann], via=via)
               for event in events if event["car"] == "1" and event["type"] != "route"]
        self.assertEqual(own, [("lap", 1), ("finish", 2)])

    def test_a_player_who_cuts_the_hairpins_is_told_within_seconds(self):
        ann = self.race("switchbacks", cars=1)
        for events in self.play([ann], via=[[150, -2], [195, 40], [195, 170], [0, 200]]):
            if any(event["type"] == "missed" for event in events):
                break
        self.assertLess(ann.ask("sync")["state"]["cars"]["1"]["y"], 80)

    def test_races_that_0_1_0_stored_go_on_from_their_second_lap(self):
        fixture = self.folder / "old"
        shutil.copytree(Path(__file__).parent / "fixtures/0.1.0-races", fixture)
        server = self.serve("--state", fixture)
        for entry in json.loads((fixture / "expected.json").read_text())["open"]:
            players = [server.player(token=token) for token in entry["tokens"]]
            for player in players:
                player.ask("join", match=entry["match"])
            events = [event for events in self.play(players, entry["snapshot"]["turn"])
                      for event in events]
            self.assertNotIn("missed", [event["type"] for event in events])
            for car, stored in entry["snapshot"]["state"]["cars"].items():
                laps = [e for e in events if e["type"] == "lap" and e["car"] == car]
                self.assertEqual([lap["number"] for lap in laps], [1, 2][stored["laps_done"]:])
                self.assertTrue(all(30 < lap["seconds"] < 100 for lap in laps), laps)
