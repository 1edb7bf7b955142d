"""`wreckon route`, as a designer runs it."""

import json
import math
import xml.etree.ElementTree as ElementTree

import harness

WALLED = {"format": 1, "bounds": [-50, -50, 50, 50],
          "obstacles": [{"rectangle": [-1, -50, 1, 20]}]}
MAZE = "type octile\nheight 3\nwidth 5\nmap\n.@.@.\n.T.@.\n...@.\n"
CAR = {"length": 4.7, "width": 1.9, "rear_overhang": 0.9, "turn_radius": 3.0}


class Route(harness.ServerTest):
    def write(self, name, text):
        file = self.folder / name
        file.write_bytes(text.encode())
        return file

    def walled(self):
        return self.write("walled.json", json.dumps(WALLED))

    def answers(self, map_file, *queries):
        text = "".join(json.dumps(query) + "\n" for query in queries)
        result = harness.run("route", map_file, "--queries", self.write("queries.jsonl", text))
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def test_grid_queries_on_a_map_file_count_cells_from_the_top_left(self):
        found, cut_off, blocked, outside = self.answers(
            self.write("maze.map", MAZE),
            *({"from": [0, 0], "to": to} for to in ([2, 0], [4, 0], [1, 0], [9, -1])))
        self.assertEqual((found["found"], found["length"]), (True, 6))
        self.assertEqual([pose[:2] for pose in found["poses"]],
                         [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0]])
        self.assertEqual((cut_off["found"], cut_off["reason"]), (False, "unreachable"))
        self.assertEqual(cut_off["poses"][-1][:2], [2, 0])
        self.assertEqual([blocked["reason"], outside["reason"]], ["blocked_goal"] * 2)

    def test_grid_queries_on_other_maps_are_in_metres(self):
        [answer] = self.answers(self.walled(), {"from": [-20, 0], "to": [20, 0]})
        self.assertAlmostEqual(answer["length"], 59, delta=2)
        self.assertEqual(answer["poses"][-1][:2], [20, 0])

    def test_poses_are_the_bodys_centre_and_length_is_the_rear_axles(self):
        # A quarter turn of the axle about (-20, 3), with the centre 1.45 m ahead of it.
        start, goal = [-18.55, 0, 0], [-17, 4.45, math.pi / 2]
        [answer] = self.answers(self.walled(), {"from": start, "to": goal, "car": CAR})
        self.assertAlmostEqual(answer["length"], 3 * math.pi / 2, places=5)
        poses = answer["poses"]
        self.assertLess(math.dist(poses[0], start) + math.dist(poses[-1], goal), 1e-5)
        self.assertLessEqual(max(math.dist(a[:2], b[:2]) for a, b in zip(poses, poses[1:])), 0.1)

    def test_a_car_may_arrive_with_any_heading(self):
        [answer] = self.answers(self.walled(), {"from": [-20, 0, 0], "to": [20, 0], "car": "heavy"})
        self.assertLess(math.dist(answer["poses"][-1][:2], [20, 0]), 0.05)

    def test_one_query_is_answered_in_words_and_drawn(self):
        picture = self.folder / "route.svg"
        result = harness.run("route", "--from", "-20,0,0", "--to", "20,-5,3", self.walled(),
                             "--svg", picture)
        self.assertRegex(result.stdout, r"^Found a route of \d+")
        captions = "".join(ElementTree.parse(picture).getroot().itertext())
        for caption in ("Found a route", "Searched cells", "Flow field", "Clearance"):
            self.assertIn(caption, captions)

    def test_a_bad_line_is_named_and_the_rest_are_answered(self):
        good = '{"from":[-20,0],"to":[-10,0]}'
        text = "\r\n".join(["\ufeff" + good, "", '{"from":[0],"too":[1,2]}', "nonsense", good])
        result = harness.run("route", self.walled(), "--queries", self.write("q.jsonl", text))
        self.assertEqual(result.returncode, 1)
        self.assertEqual([json.loads(line)["found"] for line in result.stdout.splitlines()],
                         [True, False, False, True])
        self.assertIn("q.jsonl:3: from: must be [x, y] or [x, y, heading]", result.stderr)
        self.assertIn('did you mean "to"', result.stderr)

    def test_queries_may_have_any_line_ending_and_comments(self):
        good = '{"from":[-20,0],"to":[-10,0]}'
        for ending in ("\n", "\r", "\r\n"):
            text = ending.join(["# two of them", good, "// and then", good, "["])
            result = harness.run("route", self.walled(), "--queries", self.write("q.jsonl", text))
            answers = map(json.loads, result.stdout.splitlines())
            self.assertEqual([answer.get("length") for answer in answers], [10, 10, None])
            self.assertIn("q.jsonl:5: each query must be an object on a line", result.stderr)

    def test_queries_that_cannot_be_read_are_refused(self):
        for file, cause in ((self.folder / "none", "No such file"), (self.folder, "directory"),
                            (self.write("long", "x" * 70_000), "long:1: the line is longer")):
            result = harness.run("route", self.walled(), "--queries", file)
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(cause, result.stderr)

    def test_bad_usage_exits_with_2(self):
        for flags in ([], ["--from", "0,0"], ["--from", "0", "--to", "1,1"],
                      ["--from", "nan,0", "--to", "1,1"], ["--from", "5,0", "--to", "9,1,0"],
                      ["--from", "5,0", "--to", "1e9,0"]):
            with self.subTest(flags):
                self.assertEqual(harness.run("route", self.walled(), *flags).returncode, 2)
