import json
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import run
from wreckon import merge_patch


class Simulate(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *arguments):
        done = run("simulate", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def results(self, *arguments):
        return [json.loads(line) for line in self.output("--json", *arguments).splitlines()]

    def test_a_race_reports_each_cars_place_and_laps(self):
        [race] = self.results("--driver", "ace,rookie", "oval", "--cars", 3, "--laps", 2,
                              "--unarmed")
        cars = race["cars"]
        self.assertEqual([car["driver"] for car in cars.values()], ["ace", "rookie", "ace"])
        self.assertEqual(sorted(car["place"] for car in cars.values()), [1, 2, 3])
        self.assertEqual([cars[winner]["place"] for winner in race["winners"]], [1])
        for car in cars.values():
            self.assertEqual((len(car["laps"]), car["shots"], car["destroyed"]), (2, 0, False))

    def test_results_do_not_depend_on_the_number_of_threads(self):
        batch = ("arena", "--cars", 3, "--turns", 40, "--seed", 7, "--matches", 5)
        results = self.results(*batch, "--threads", 1)
        self.assertEqual([match["seed"] for match in results], [7, 8, 9, 10, 11])
        self.assertEqual(len({match["hash"] for match in results}), 5)
        self.assertEqual(results, self.results(*batch, "--threads", 3))

    def test_many_matches_end_with_a_row_for_each_driver_and_chassis(self):
        text = self.output("arena", "--cars", 2, "--turns", 5, "--matches", 3,
                           "--driver", "ace,rookie", "--chassis", "heavy")
        self.assertEqual([row.split()[:3] for row in text.splitlines()[-2:]],
                         [["ace", "heavy", "3"], ["rookie", "heavy", "3"]])

    def test_flags_override_a_setup_file(self):
        setup = self.folder / "setup.json"
        setup.write_text('{"map": "arena", "cars": 3, "turns": 50, "seed": 9, "chassis": "light"}')
        [match] = self.results("--setup", setup, "--turns", 2)
        self.assertEqual((match["seed"], match["turns"], len(match["cars"])), (9, 2, 3))
        self.assertEqual(match["cars"]["1"]["chassis"], "light")

    def test_a_recording_replays_to_the_same_result(self):
        recording = self.folder / "match.jsonl"
        [match] = self.results("arena", "--cars", 2, "--record", recording)
        messages = [json.loads(line) for line in recording.read_text().splitlines()]
        self.assertEqual(messages[0]["type"], "map")
        state = {}
        for message in messages:
            state = merge_patch(state, message.get("state") or message.get("patch", {}))
        self.assertEqual(state["result"]["winners"], match["winners"])
        self.assertEqual(messages[-1]["turn"], match["turns"])

    def test_explaining_and_drawing_leave_the_match_as_it_was(self):
        race = ("oval", "--turns", 6)
        picture = self.folder / "race.svg"
        done = run("simulate", "--json", *race, "--explain", 2, "--svg", picture)
        self.assertEqual(done.stdout, self.output("--json", *race))
        self.assertEqual(done.stderr.count("  chose  "), 6)
        words = " ".join(ElementTree.parse(picture).getroot().itertext())
        self.assertIn("car 8: regular in reference", words)
        self.assertIn("racing line", words)

    def test_cars_that_the_wilderness_cleared_away_are_still_listed(self):
        recording = self.folder / "match.jsonl"
        matches = self.results("wilderness", "--matches", 3, "--turns", 600)
        for match in matches:
            self.assertEqual(list(map(int, match["cars"])), list(range(1, len(match["cars"]) + 1)))
        busiest = max(matches, key=lambda match: match["turns"])
        self.results("wilderness", "--seed", busiest["seed"], "--turns", 600, "--record", recording)
        state = {}
        for message in map(json.loads, recording.read_text().splitlines()):
            state = merge_patch(state, message.get("state") or message.get("patch", {}))
        cleared = [car for id, car in busiest["cars"].items() if id not in state["cars"]]
        self.assertTrue(cleared)
        self.assertNotIn("active", [car["status"] for car in cleared])

    def test_a_car_that_the_catalogue_lacks_is_told_at_its_line(self):
        file = self.folder / "m.json"
        file.write_text('{"format": 1,\n"spawns": [{"x": 0, "y": 0, "chassis": "tank"}]}')
        self.assertIn("m.json:2: spawns[0].chassis", run("simulate", file).stderr)

    def test_leading_zeros_and_spaces_in_lists_change_nothing(self):
        self.assertEqual(
            self.results("oval", "--seed", "010", "--turns", "09", "--driver", "ace, rookie"),
            self.results("oval", "--seed", 10, "--turns", 9, "--driver", "ace,rookie"))
        self.assertEqual(self.results("oval", "--seed", "00", "--turns", 1)[0]["seed"], 0)

    def test_a_mistyped_command_gets_a_suggestion(self):
        done = run("simulat", "oval")
        self.assertEqual(done.returncode, 2)
        self.assertIn('did you mean "simulate"', done.stderr)

    def test_bad_usage_exits_with_2_and_bad_input_with_1(self):
        for status, cause, arguments in [
            (2, "MAP", []),
            (2, "--cars", ["oval", "--cars", 0]),
            (2, "whole number", ["oval", "--seed", -1]),
            (2, "whole number", ["oval", "--seed", 2 ** 64]),
            (2, "--mode", ["oval", "--mode", "rally"]),
            (1, "ovall", ["ovall"]),
            (1, "acee", ["oval", "--driver", "acee"]),
            (1, "no car 99", ["oval", "--explain", 99]),
            (1, "cannot write", ["oval", "--svg", self.folder / "missing/race.svg"]),
        ]:
            with self.subTest(arguments):
                done = run("simulate", *arguments)
                self.assertEqual((done.returncode, done.stdout), (status, ""))
                self.assertIn(cause, done.stderr)
