"""`wreckon check` and `wreckon convert`, as a designer runs them."""

import json
import math
import subprocess
import xml.etree.ElementTree as ElementTree

import harness

RING = {"loop": True, "width": 14, "walls": True,
        "waypoints": [[0, 0], [150, 0], [150, 100], [0, 100]]}


def model_circuit():
    angles = (2 * math.pi * i / 200 for i in range(200))
    return "# x_m; y_m; w_tr_right_m; w_tr_left_m\n" + "".join(
        f"{9 * math.cos(a):.4f};{6 * math.sin(a):.4f};0.6;0.6\n" for a in angles)


class Designer(harness.ServerTest):
    def write(self, name, text):
        file = self.folder / name
        file.write_text(text)
        return file

    def problems(self, *flags, **keys):
        file = self.write("m.json", json.dumps({"format": 1, **keys}, indent=1))
        result = harness.run("check", "--json", *flags, file)
        report = json.loads(result.stdout)
        self.assertEqual(result.returncode, 0 if report["ok"] else 1)
        return report["problems"]

    def codes(self, *flags, **keys):
        return [problem["code"] for problem in self.problems(*flags, **keys)]


class Check(Designer):
    def test_shipped_content_has_no_problems(self):
        data = harness.ROOT / "data"
        result = harness.run("check", data / "paths", data / "catalogue.json")
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_every_kind_of_mistake_is_told_at_once_with_its_line(self):
        file = self.write("m.json", """{"format": 1, "paths": {
            "main": {"loop": true, "walls": true, "width": 14, "waypoints": [
              [0, 0], [150, 0], [150, 100], [0, 100]]},
            "lost": {"widht": 4, "waypoints": [[300, 0], [400, 0]]},
            "hook": {"width": 4, "waypoints": [[0, 50], [-60, 50],
              [-62, 52], [-60, 54], [-30, 54]]}},
            "obstacles": [{"circle": [75, 0, 8]},
              {"rectangle": [70, 90, 80, 99.5]}, {"rectangle": [70, 100.5, 80, 110]}],
            "spawns": [{"x": 150, "y": 50}, {"x": 75, "y": 0, "driver": "acee"}]}""")
        result = harness.run("check", "--json", file)
        found = sorted((p["line"], p["code"]) for p in json.loads(result.stdout)["problems"])
        self.assertEqual(found, [(3, "narrow_gap"), (3, "no_route"), (3, "path_blocked"),
                                 (4, "invalid"),
                                 (4, "unconnected_road"), (5, "tight_corner"),
                                 (9, "blocked_spawn"), (9, "invalid"), (9, "unfair_grid")])
        self.assertIn(f"{file}:3: paths.main.waypoints[0]: at (67.0, 0.0), the path runs through "
                      "an obstacle (obstacles[0], line 7)", harness.run("check", file).stdout)

    def test_a_gap_is_a_mistake_only_if_it_looks_like_a_way_through(self):
        def between(gap):
            walls = [{"rectangle": [10, 10, 30, 30]}, {"rectangle": [30 + gap, 10, 50, 30]}]
            return self.codes(bounds=[0, 0, 90, 90], obstacles=walls)

        self.assertEqual([between(gap) for gap in (0, 1.5, 2)], [[], ["narrow_gap"], []])
        posts = [{"circle": [x, 20, 0.4]} for x in (20, 22, 24)]
        self.assertEqual(self.codes(bounds=[0, 0, 90, 90], obstacles=posts), [])

    def test_an_outline_that_crosses_itself_is_pointed_out(self):
        found = self.problems(obstacles=[{"polygon": [[0, 0], [8, 8], [8, 0], [0, 8]]}])
        self.assertEqual([(p["code"], p["at"]) for p in found], [("crossed_outline", [4, 4])])

    def test_the_car_that_must_fit_can_be_chosen(self):
        lane = {"lane": {"width": 2.1, "waypoints": [[0, 0], [90, 0]]}}
        self.assertEqual(self.codes(paths=lane), [])
        self.assertEqual(self.codes("--chassis", "heavy", paths=lane), ["narrow_gap"])

    def test_spawns_must_be_apart_and_on_the_circuit(self):
        spawns = [{"x": 50, "y": 0}, {"x": 52, "y": 1}, {"x": 70, "y": 50}, {"x": 90, "y": 6.5}]
        found = self.problems(paths={"main": RING}, spawns=spawns)
        self.assertEqual([p["where"] for p in found], ["spawns[1]", "spawns[2]", "spawns[3]"])

    def test_a_heading_in_degrees_or_against_the_race_is_pointed_out(self):
        spawns = [{"x": 20 + 10 * i, "y": 0, "heading": heading}
                  for i, heading in enumerate((0, 1, 6.3, 90, 3.14))]
        found = self.problems(paths={"main": RING}, spawns=spawns)
        self.assertEqual([p["where"] for p in found], ["spawns[3].heading", "spawns[4].heading"])
        self.assertIn("90 degrees is 1.5708", found[0]["message"])

    def test_a_circuit_that_is_closed_by_hand_needs_to_be_a_loop(self):
        closed = {"main": {"walls": True, "waypoints": RING["waypoints"] + [[0, 0]]}}
        self.assertEqual(self.codes(paths=closed), ["open_loop"])
        self.assertEqual(self.codes(paths=closed, mode="arena"), [])

    def test_a_tiled_object_that_was_meant_to_count_is_pointed_out(self):
        box = {"x": 0, "y": 0, "width": 20, "height": 20}
        objects = [{"type": "obstacle"}, {"type": "tree"}, {"type": "obstacel"}, {"name": "Spawn"}]
        file = self.write("m.tmj", json.dumps({"layers": [
            {"objects": [box | more for more in objects]},
            {"class": "surface", "objects": [box]}]}))
        found = json.loads(harness.run("check", "--json", file).stdout)["problems"]
        self.assertEqual([(p["code"], p["where"]) for p in found],
                         [("ignored_object", f"layers[{layer}].objects[{index}]")
                          for layer, index in ((0, 2), (0, 3), (1, 0))])
        self.assertEqual(harness.run("convert", file).returncode, 0)

    def test_an_island_is_no_problem_but_a_closed_road_is(self):
        def with_a_rock(radius):
            return self.codes(paths={"main": RING}, obstacles=[{"circle": [75, 0, radius]}])

        self.assertEqual([with_a_rock(4), with_a_rock(6.9)], [[], ["path_blocked", "no_route"]])

    def test_each_branch_is_listed_with_its_time(self):
        def branches(name):
            file = harness.ROOT / f"tests/game/courses/{name}.json"
            result = harness.run("check", "--json", file)
            return {each["paths"][0]: each for each in json.loads(result.stdout)["branches"]}

        found = branches("side-road")
        self.assertTrue(-6 < found["cut"]["seconds"] < -1 < 0 < found["pit"]["seconds"] < 4, found)
        self.assertNotIn("seconds", branches("detour")["detour"])
        self.assertRegex(harness.run("check", "port").stdout, r'"pit lane", .*: costs \d')

    def test_spawns_must_reach_each_other(self):
        def across(wall, **keys):
            spawns = [{"x": -40, "y": 0}, {"x": 40, "y": 0}]
            return self.codes(mode="arena", obstacles=[{"polygon": wall}], spawns=spawns, **keys)

        bounds = [-100, -60, 100, 60]
        self.assertEqual(across([[-5, -60], [5, -60], [5, 60], [-5, 60]], bounds=bounds),
                         ["cut_off_spawn"])
        self.assertEqual(across([[-5, -60], [5, -60], [5, 55], [-5, 55]], bounds=bounds), [])
        pen = [[20, -20], [60, -20], [60, 20], [20, 20], [20, 0], [24, 0], [24, 16], [56, 16],
               [56, -16], [24, -16], [24, -0.1], [20, -0.1]]
        self.assertEqual(across(pen), ["cut_off_spawn"])

    def test_a_grid_must_be_fair_wherever_it_stands(self):
        def grid(*xs):
            return self.codes(paths={"main": RING}, spawns=[{"x": x, "y": 100} for x in xs])

        self.assertEqual([grid(130, 140, 120), grid(20, 30, 120)], [[], ["unfair_grid"]])

    def test_keys_that_the_mode_ignores_are_pointed_out(self):
        hinted = RING | {"waypoints": [{"x": 0, "y": 0, "speed": 9}, *RING["waypoints"][1:]]}
        keys = {"paths": {"main": hinted}, "checkpoints": [[150, 50]], "wilderness": {},
                "stations": [{"x": 50, "y": 0, "offers": {"trade": 1}}]}
        ignored = {mode: sorted(p["where"] for p in self.problems(mode=mode, **keys))
                   for mode in ("race", "wilderness")}
        self.assertEqual(ignored, {"race": ["stations[0].offers.trade", "wilderness"],
                                   "wilderness": ["checkpoints", "paths.main.waypoints[0].speed"]})

    def test_trails_serves_a_car_at_a_station_and_ignores_only_its_offers(self):
        station = {"x": 5, "y": 0, "offers": {"repair": 1, "ammunition": 1}}
        spawns = [{"x": 0, "y": 0, "heading": 0}, {"x": 0, "y": 60, "heading": 0}]
        problems = self.problems(**harness.SQUARE, mode="trails", stations=[station], spawns=spawns)
        self.assertEqual(sorted(problem["where"] for problem in problems),
                         ["stations[0].offers.ammunition", "stations[0].offers.repair"])
        recording = self.folder / "m.jsonl"
        harness.run("simulate", self.folder / "m.json", "--turns", 3, "--record", recording)
        self.assertIn('"type":"service"', recording.read_text())

    def test_checkpoints_must_be_on_a_road_that_leads_on_and_in_order(self):
        paths = {"main": RING, "spur": {"walls": True, "waypoints": [[75, 0], [75, -80]]}}
        for checkpoints, count in (([[150, 50], [0, 50]], 0), ([[0, 50], [150, 50]], 1),
                                   ([[75, -60]], 1), ([[120, 50]], 1)):
            self.assertEqual(self.codes(paths=paths, checkpoints=checkpoints),
                             ["odd_checkpoint"] * count)

    def test_a_folder_is_told_of_files_that_look_like_maps_and_are_not_read(self):
        self.write("a.json", json.dumps({"format": 1, "paths": {"main": RING}}))
        self.write("b.gpx", "<gpx/>")
        self.write("tiles.json", '{"type": "tileset"}')
        found = json.loads(harness.run("check", "--json", self.folder).stdout)["problems"]
        self.assertEqual([(p["code"], p["file"][-5:]) for p in found], [("unread_file", "b.gpx")])

    def test_watching_checks_again_at_each_save_of_the_map_or_its_template(self):
        file = self.write("m.tmx", "<map")
        command = [harness.PROGRAM, "check", "--watch", "--json", file]
        watcher = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(watcher.terminate)

        def after_saving(name, text):
            self.write("draft", text).rename(self.folder / name)
            return json.loads(watcher.stdout.readline())["problems"]

        self.assertIn("bad XML", watcher.stdout.readline())
        found = after_saving("m.tmx",
                             '<map><objectgroup><object template="a.tx"/></objectgroup></map>')
        self.assertIn('"a.tx"', found[0]["message"])
        rock = '<template><object type="obstacle" width="9" height="9"/></template>'
        self.assertEqual(after_saving("a.tx", rock), [])

    def test_a_heap_of_obstacles_is_not_passed_as_checked(self):
        heap = [{"circle": [i / 1000, 0, 10]} for i in range(1500)]
        self.assertEqual(self.codes(obstacles=heap), ["heaped_obstacles"])

    def test_a_buried_station_and_a_hint_for_unknown_tyres_are_found(self):
        road = {"waypoints": [[0, 0], {"x": 90, "y": 0, "speed": {"ofroad": 9}}]}
        self.assertEqual(self.codes(paths={"a": road}, obstacles=[{"circle": [0, 90, 40]}],
                                    stations=[{"x": 0, "y": 90}]),
                         ["unknown_tyres", "ignored_key", "blocked_stop"])

    def test_a_drive_reports_where_cars_get_no_further(self):
        self.assertEqual(self.codes("--drive", paths={"main": RING}), [])
        found = self.problems("--drive", paths={"main": RING},
                              obstacles=[{"rectangle": [140, 48, 160, 52]}])
        stalls = [p["at"] for p in found if p["code"] == "stall"]
        self.assertTrue(stalls, found)
        self.assertLess(min(math.dist(at, (150, 50)) for at in stalls), 40)

    def test_a_bad_catalogue_and_two_files_with_one_name_are_told(self):
        text = (harness.ROOT / "data/catalogue.json").read_text().replace('"grip"', '"grp"', 1)
        result = harness.run("check", self.write("cars.json", text))
        self.assertIn('unknown key "grp" (did you mean "grip"?)', result.stdout)
        result = harness.run("check", self.write("a.json", json.dumps(harness.SQUARE)),
                             self.write("a.csv", "# scale: 10\n" + model_circuit()))
        self.assertEqual(result.returncode, 1)
        self.assertIn("have one map name", result.stdout)


class Convert(Designer):
    def test_a_converted_map_gives_the_same_match(self):
        def match_on(file):
            result = harness.run("simulate", file, "--cars", 2, "--turns", 15, "--json")
            return json.loads(result.stdout)

        (self.folder / "out").mkdir()
        for file in (harness.ROOT / "data/paths/quarry.tmj",
                     self.write("ring.csv", "# scale: 10\n" + model_circuit()),
                     self.write("room.txt", "5 5\n#####\n#1  #\n#   #\n#  2#\n#####\n"),
                     self.write("yard.map", "type octile\nheight 20\nwidth 20\nmap\n"
                                + ("." * 19 + "@\n") * 20)):
            with self.subTest(file.name):
                native = self.folder / "out" / f"{file.stem}.json"
                self.assertEqual(harness.run("convert", file, "-o", native).returncode, 0)
                self.assertEqual(match_on(native), match_on(file))

    def test_a_model_needs_a_scale_and_a_failure_writes_nothing(self):
        file, native = self.write("model.csv", model_circuit()), self.folder / "full.json"
        result = harness.run("convert", file, "-o", native)
        self.assertEqual((result.returncode, native.exists()), (1, False))
        self.assertIn("--scale", result.stderr)
        harness.run("convert", file, "-o", native, "--scale", 10)
        self.assertEqual(json.loads(native.read_text())["paths"]["main"]["waypoints"][0],
                         {"x": 90, "y": 0, "right": 6, "left": 6})

    def test_the_original_is_never_overwritten(self):
        file = self.write("a.json", "// mine\n" + json.dumps(harness.SQUARE))
        alias = self.folder / "alias"
        alias.symlink_to(file)
        for command in (["convert", file, "-o"], ["simulate", file, "--svg"],
                        ["simulate", file, "--record"],
                        ["simulate", "oval", "--catalogue", file, "--svg"],
                        ["route", file, "--from", "0,0", "--to", "9,9", "--svg"]):
            with self.subTest(command):
                self.assertEqual(harness.run(*command, alias).returncode, 2)
                self.assertTrue(file.read_text().startswith("// mine"))


class Pictures(Designer):
    def test_names_stay_text_and_survey_coordinates_stay_small(self):
        x, y, name = 512_000, 5_400_000, "<script>alert(1)</script>&"
        file = self.write("m.json", json.dumps({
            "format": 1, "bounds": [x, y, x + 200, y + 200],
            "stations": [{"name": name + "\u0001", "x": x + 50, "y": y + 150}]}))
        harness.run("simulate", file, "--turns", 1, "--svg", self.folder / "m.svg")
        texts = ElementTree.parse(self.folder / "m.svg").iterfind(".//{*}text")
        label = next(text for text in texts if text.text == name)
        self.assertTrue(0 < float(label.get("x")) < 700 and 0 < float(label.get("y")) < 700)

    def test_a_place_can_be_read_off_the_rulers(self):
        file = self.write("m.json", json.dumps(
            harness.SQUARE | {"stations": [{"name": "here", "x": 40, "y": -60}]}))
        harness.run("simulate", file, "--turns", 1, "--svg", self.folder / "m.svg")
        texts = {text.text: text for text in
                 ElementTree.parse(self.folder / "m.svg").iterfind(".//{*}text")}
        for ruler, axis in (("x 40", "x"), ("y -60", "y")):
            self.assertAlmostEqual(float(texts[ruler].get(axis)), float(texts["here"].get(axis)),
                                   delta=15)
