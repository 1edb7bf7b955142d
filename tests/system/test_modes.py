"""Modes in Lua, through `simulate` and `check`."""

import json
import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import ROOT, SQUARE, run
from wreckon import merge_patch

YARD = SQUARE | {
    "zones": {"hill": {"circle": [0, 0, 15]},
              "pen": {"rectangle": [60, 60, 90, 90], "meta": {"n": 3}}},
    "spawns": [{"x": -50, "y": 0, "heading": 0}, {"x": 50, "y": -50, "heading": 3}]}


def each_turn(body):
    return f"return {{ turn = function(match, events)\n{body}\nend }}"


class Scripted(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.map = self.folder / "yard.json"
        self.map.write_text(json.dumps(YARD))
        self.script = self.folder / "own.lua"

    def simulate(self, source, *arguments, turns=1):
        self.script.write_text(source)
        return run("simulate", self.map, "--mode", "own", "--turns", turns, "--json", *arguments)

    def play(self, source, *arguments, turns=1):
        done = self.simulate(source, *arguments, turns=turns)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def printed(self, source, *arguments, turns=1):
        done = self.simulate(source, *arguments, turns=turns)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [line for line in done.stderr.splitlines() if not line.startswith("match 1 of")]

    def watch(self, source, *arguments, turns=1):
        """The last state, and every event."""
        self.play(source, "--record", self.folder / "match.jsonl", *arguments, turns=turns)
        state, events = {}, []
        for line in map(json.loads, (self.folder / "match.jsonl").read_text().splitlines()):
            state = merge_patch(state, line.get("state") or line.get("patch") or {})
            events += line.get("events", [])
        return state, events


class Rules(Scripted):
    def test_the_annotations_name_what_a_script_can_read(self):
        annotations = (ROOT / "schemas/mode.lua").read_text()
        fields = {name: re.findall(r"@field (\w+)", body) for name, body
                  in re.findall(r"@class (?:\(exact\) )?(\w+)\n((?:---.*\n)*)", annotations)}
        fields["Match"] += re.findall(r"function Match:(\w+)", annotations)
        things = {"Match": "match", "Car": "match.cars[1]", "Zone": "match.zones.hill",
                  "Object": "match:place { kind = 'a', at = 'hill' }"}
        reads = [f"print(({things[name]}).{field})" for name in things for field in fields[name]]
        self.assertEqual(len(self.printed(each_turn("\n".join(reads)))), len(reads))
        page = (ROOT / "docs/modes.md").read_text()
        for method in re.findall(r"^\| `(\w+)(?:\(| \{)", page, re.M):
            self.assertIn(method, fields["Match"] + ["start", "goal", "reload"])

    def test_the_top_score_wins_unless_winners_are_named(self):
        for ending, reason, winners in (
                ("match:score('2', 1) match:finish()", "score", ["2"]),
                ("match:finish() match:score(1, 0.5)", "score", ["1"]),
                ("match:finish()", "score", []),
                ("match:score('2', 9)", "turn_limit", ["2"]),
                ("match:score('2', 9) match:finish('1', 'escaped')", "escaped", ["1"]),
                ("match:finish(match.cars)", "finished", ["1", "2"]),
                ("match:score('2', 9) match:finish({}, 'lost')", "lost", [])):
            with self.subTest(ending):
                result = self.play(each_turn(ending))
                self.assertEqual((result["reason"], result["winners"]), (reason, winners))
                if winners:
                    self.assertEqual(result["cars"][winners[0]]["place"], 1)

    def test_memory_keeps_plain_data_and_nothing_else_lasts(self):
        lines = self.printed("""local upvalue, list = 0, {}
            return { turn = function(match)
              upvalue, global = upvalue + 1, (global or 0) + 1
              list[#list + 1], string.mark = 1, (string.mark or 0) + 1
              local m = match.memory
              print(upvalue, global, #list, string.mark, m.n, m.deep and m.deep[2].x,
                    m[match.cars[2]], m.big)
              m.n, m.deep = (m.n or 0) + 1, { 1, { x = 2.0 } }
              m[match.cars[2]], m.big = match.cars[1], math.mininteger
            end }""", turns=3)
        self.assertEqual(lines,
                         ["1 1 1 1 nil nil nil nil", "1 1 1 1 1 2.0 car 1 -9223372036854775808",
                          "1 1 1 1 2 2.0 car 1 -9223372036854775808"])

    def test_what_differs_between_runs_of_plain_lua_does_not_here(self):
        source = each_turn("""
            local t, keys, items = { [true] = 1, [2.5] = 1, [match.cars[1]] = 1, 1 }, {}, {}
            for _, name in ipairs { "pear", "fig", "apple", "date" } do t[name] = 1 end
            for key in pairs(t) do keys[#keys + 1] = tostring(key) end
            print(table.concat(keys, " "), (next(t, "date")), {}, ("%s"):format(print))
            for i = 1, 500 do items[i] = { rank = i % 2, i = i } end
            table.sort(items, function(a, b) return a.rank < b.rank end)
            print(items[1].i, items[250].i, items[251].i)
            print(math.random(1000000), math.random())""")
        lines = self.printed(source)
        self.assertEqual(lines[:2],
                         ["true 1 2.5 apple date fig pear car 1 fig a table a function", "2 500 1"])
        self.assertEqual(lines, self.printed(source))
        self.assertNotEqual(lines, self.printed(source, "--seed", 2))

    def test_the_standard_library_works_on_everyday_input(self):
        lines = self.printed(each_turn("""
            local list = { 3, 1 } table.insert(list, 2) table.insert(list, 1, 9) table.sort(list)
            print(table.remove(list), table.concat(list, ","),
                  select("#", table.unpack(list)), "1" + 1)
            print(("base_12"):match("^(%a+)_(%d+)$"))
            print(("a b"):gsub("%w", "<%0>"), ("x"):rep(3), utf8.len("é"))
            for word in ("one two"):gmatch("%a+") do print(word:upper()) end
            print(pcall(error, "caught"))
            print(match.zones.pen.meta.n, match.zones.pen.x, match.map)"""))
        self.assertEqual(lines, ["9 1,2,3 3 2", "base 12", "<a> <b> xxx 1", "ONE", "TWO",
                                 "false caught", "3 75.0 yard"])

    def test_options_have_defaults_types_and_ranges(self):
        source = """return {
            options = { laps = { default = 2, min = 1, max = 9 }, name = "x", hard = false },
            start = function(match)
              print(match.options.laps, match.options.name, match.options.hard)
            end }"""
        self.assertEqual(self.printed(source, "--option", "name=7", "--option", "hard=true"),
                         ["2 7 true"])
        for option, message in (("laps=10", "must be a number from 1 to 9"),
                                ("hard=1", "true or false"),
                                ("lpas=3", 'did you mean "laps"')):
            self.assertIn(message, self.simulate(source, "--option", option).stderr)
        self.assertIn("takes no options", run("simulate", "arena", "--option", "a=1").stderr)

    def test_cars_are_wrecked_respawned_and_spawned(self):
        state, events = self.watch(each_turn("""
            local car = match.cars[1]
            if match.turn == 1 then match:damage(car, 1e5) end
            if car.out_turns == 2 then
              assert(match:respawn(car, "pen", 1))
              assert(car.condition == 1 and match:inside(car, "pen"))
              local new = match:spawn { at = car, team = "guards", chassis = "heavy", weapons = {} }
              match:score(new, 2)
              assert(#match.cars == 3 and match.scores.guards == 2 and match:distance(car, new) > 2)
            end"""), turns=3)
        self.assertEqual([(event["type"], event["car"], event.get("reason")) for event in events
                          if event["type"] in ("kill", "spawn")],
                         [("kill", "1", None), ("spawn", "1", "respawn"), ("spawn", "3", None)])
        self.assertEqual([state["cars"]["1"][key] for key in ("status", "x", "y", "heading")],
                         ["active", 75, 75, 1])
        self.assertEqual((state["scores"], state["result"]["winners"]),
                         ({"1": 0, "2": 0, "guards": 2}, ["3"]))

    def test_objects_are_touched_carried_and_used_up(self):
        state, events = self.watch("""return {
            start = function(match)
              match:place { kind = "ball", at = { -30, 0 }, team = "2" }
              match:place { kind = "coin", at = { -15, 0 }, radius = 4, single_use = true }
              match:remove(match:place { weapon = "mines", at = { -40, 0 } })
            end,
            turn = function(match, events)
              for _, event in ipairs(events) do
                if event.type == "touch" then
                  match:carry(event.object, event.car)
                  local data = { left = event.object.exists }
                  match:emit(event.object.kind, { car = event.car, data = data })
                  match:say('<"' .. event.object.kind .. '">\\n')
                end
              end
            end,
            goal = function(match, car) return { hold = car.id == 1 and "hill" or "pen" } end }""",
                                   turns=12)
        self.assertEqual([(event["name"], event["car"], event["data"]) for event in events
                          if event["type"] == "script"],
                         [("ball", "1", {"left": True}), ("coin", "1", {"left": False})])
        [ball] = [thing for thing in state["objects"].values() if "weapon" not in thing]
        self.assertEqual((ball["carrier"], ball["team"], ball["x"]),
                         ("1", "2", state["cars"]["1"]["x"]))
        self.assertEqual(state["text"], '<"coin"> ')

    def test_drivers_carry_out_each_goal(self):
        def distances(goal):
            return [float(line) for line in self.printed(f"""return {{
                turn = function(match) print(match:distance(match.cars[1], match.cars[2])) end,
                goal = function(match, car)
                  local other = match.cars[2]
                  if car == other then return {{ hold = {{ 20, -20 }}, radius = 4 }} end
                  return {{ {goal} = other }}
                end }}""", "--unarmed", "--teams", 1 if goal == "escort" else 2, turns=25)]

        self.assertLess(min(distances("go_to")), 10)
        self.assertLess(min(distances("attack")), 10)
        self.assertLess(max(distances("escort")[15:]), 25)
        self.assertGreater(min(distances("flee")[10:]), 50)

    def test_a_holder_goes_round_a_wall_to_an_enemy_in_its_zone(self):
        self.map.write_text(json.dumps(SQUARE | {
            "zones": {"hill": {"circle": [0, 0, 60]}},
            "obstacles": [{"rectangle": [-2, -20, 2, 20]}],
            "spawns": [{"x": -15, "y": 0, "heading": 1.5}, {"x": 15, "y": 0, "heading": 1.5}]}))
        result = self.play("return { goal = function() return { hold = 'hill' } end }", turns=30)
        self.assertGreater(sum(car["shots"] for car in result["cars"].values()), 0)

    def test_aces_beat_a_team_that_only_fights(self):
        for mode, option in (("flag", "captures=1"), ("hill", "points=20")):
            shipped = (ROOT / f"data/paths/{mode}.lua").read_text()
            self.script.write_text(f"""local mode = (function() {shipped} end)()
                local goal = mode.goal
                mode.goal = function(match, car) return car.team == "2" and goal(match, car) end
                return mode""")
            done = run("simulate", mode, "--mode", self.script, "--driver", "ace", "--cars", 4,
                       "--option", option, "--matches", 3, "--json")
            ends = [(result["reason"], result["winners"])
                    for result in map(json.loads, done.stdout.splitlines())]
            self.assertGreaterEqual(ends.count(("score", ["2", "4"])), 2, mode)

    def test_a_tie_leaves_the_hill_with_its_holder(self):
        self.map.write_text(json.dumps(YARD | {"spawns": [{"x": 0, "y": 0},
                                                          {"x": 50, "y": 0, "heading": 3}]}))
        done = run("simulate", self.map, "--mode", "hill", "--unarmed", "--option", "points=12",
                   "--json")
        self.assertEqual(json.loads(done.stdout)["scores"], {"1": 12, "2": 0})

    def test_drivers_use_the_pickups(self):
        run("simulate", "deathmatch", "--turns", 90, "--record", self.folder / "match.jsonl")
        self.assertIn('"name":"pickup"', (self.folder / "match.jsonl").read_text())

    def test_the_shipped_modes_are_short_and_end_by_score(self):
        for mode, option in (("flag", "captures=1"), ("hill", "points=10"),
                             ("deathmatch", "kills=1")):
            self.assertLess(len((ROOT / f"data/paths/{mode}.lua").read_text().splitlines()), 100)
            picture = self.folder / "match.svg"
            done = run("simulate", mode, "--cars", 4, "--option", option, "--json", "--svg",
                       picture)
            self.assertEqual(json.loads(done.stdout)["reason"], "score", done.stderr)
            labels = "".join(ElementTree.parse(picture).getroot().itertext())
            self.assertRegex(labels, "base_1|hill|repair_north")


class Faults(Scripted):
    def test_a_fault_ends_the_match_with_its_file_line_and_cause(self):
        for code, cause in (
                ("local x = match.memory.none + 1", "arithmetic on a nil value"),
                ("while true do end", "steps"),
                ("while true do pcall(function() while true do end end) end", "steps"),
                ("local function f() return 1 + f() end f()", "steps|memory|overflow"),
                ("('a'):rep(5000):find('.-.-.-.-b')", "steps"),
                ("string.rep('', 1e15)", "steps"),
                ("pcall(string.rep, '', 0 / 0) for _ = 1, 1e7 do end", "steps"),
                ("pcall(table.insert, {}, 0 / 0, 1) for _ = 1, 1e7 do end", "steps"),
                ("pcall(table.unpack, {}, 1 / 0, 1 / 0) for _ = 1, 1e7 do end", "steps"),
                ("table.move({}, 1, math.maxinteger - 1, 2)", "steps"),
                ("local s = 'x' while true do s = s .. s end", "a string is longer"),
                ("local t, s = {}, ('x'):rep(9000) for i = 1, 1e4 do t[i] = s .. i end", "16 MB"),
                ("local function f(...) return f(1, ...) end f()", "1000 arguments"),
                ("pcall(function() local s = 'x' while true do s = s .. s end end)",
                 "a string is longer"),
                ("os.time()", "global 'os'"), ("io.open('x')", "global 'io'"),
                ("require 'x'", "'require'"),
                ("load('return 1')", "'load'"), ("('%p'):format({})", "%p"),
                ("error({})", "a table"),
                ("match:inside(match.cars[1], 'hil')", 'did you mean "hill"'),
                ("match.score('1', 1)", "with a colon"),
                ("match:score('red', 1)", 'unknown team "red"'),
                ("match:score('1', 0 / 0)", "must be a number"),
                ("print(match.cars[1].staus)", 'did you mean "status"'),
                ("match.cars[1].x = 0", "read only"), ("match.left = 1", "match.memory"),
                ("match:respawn(match.cars[1], { 1e300, 0 })", "nowhere near"),
                ("match:spawn { at = 'hill', chassis = 'hevy' }", "heavy"),
                ("match:place { kind = 'a', at = 'hill', raduis = 1 }", 'did you mean "radius"'),
                ("match:place { kind = 'a', at = 'hill', effects = { { effect = 'x' } } }",
                 "effects"),
                ("while true do match:place { kind = 'a', at = 'hill' } end", "objects"),
                ("while true do match:spawn { at = 'hill' } end", "cars"),
                ("while true do match:emit('a') end", "events")):
            with self.subTest(code):
                done = self.simulate(each_turn(code), turns=5)
                result = json.loads(done.stdout)
                self.assertEqual((done.returncode, result["reason"], result["turns"]),
                                 (1, "script_error", 1))
                self.assertRegex(result["error"], f"^own.lua:2: .*({cause})")

    def test_memory_that_is_not_plain_data_is_named(self):
        for code, cause in (("match.memory.a = { f = print }", "match.memory.a.f is a function"),
                            ("match.memory.me = match.memory", "hold itself"),
                            ("match.memory = 1", "must be a table"),
                            ("for i = 1, 1e4 do match.memory[i] = i end", "larger than")):
            with self.subTest(code):
                self.assertRegex(self.simulate(each_turn(code)).stderr, f"own.lua:1: .*{cause}")

    def test_a_script_that_cannot_load_or_start_is_refused(self):
        for source, message in (
                ("return {\nturn = function( end }", "own.lua:2: "), ("", "must end by returning"),
                ("while true do end", "own.lua:1: the script took more"), ("\x1bLua", "binary"),
                ("return {\ntrun = print }",
                 'own.lua:2: unknown key "trun" (did you mean "turn"?)'),
                ("return { turn = 300 }", "must be a function"), ("return { teams = 0 }", "teams"),
                ("return { cars = 0,\nturn = function(m) my_cars = #m.cars == 2 end }",
                 "own.lua:1: "),
                ("math.random()", "no match yet"),
                ("return { zones = { 'moat' } }", 'no zone "moat"'),
                ("return { start = function()\nerror('no') end }", "own.lua:2: no"),
                ("return { goal = function() return { hodl = 'hill' } end }",
                 'did you mean "hold"'),
                ("return { goal = function(match) match:finish() end }", "do that in turn")):
            with self.subTest(source):
                done = self.simulate(source)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stderr)

    def test_a_file_as_windows_saves_it_loads(self):
        self.assertEqual(self.printed("\ufeff" + each_turn("print(1)").replace("\n", "\r\n")),
                         ["1"])


class Check(Scripted):
    def problems(self):
        return [(Path(problem["file"]).name, problem.get("line"), problem["code"])
                for problem in json.loads(run("check", self.folder, "--json").stdout)["problems"]]

    def test_a_script_is_played_and_its_lost_changes_are_named(self):
        self.map.write_text(json.dumps(YARD | {"mode": "own"}))
        self.script.write_text(each_turn("match:inside(match.cars[1], 'hill')"))
        self.assertEqual(self.problems(), [])
        self.script.write_text(each_turn("if match.turn == 9 then error('late') end"))
        self.assertEqual(self.problems(), [("own.lua", 2, "script_error")])
        self.script.write_text("local seen = {}\n" + each_turn("seen[1] = true total = 1"))
        self.assertEqual(re.findall(r'"(\w+)" is changed', run("check", self.script).stdout),
                         ["seen", "total"])

    def test_a_map_needs_its_script_and_zones_that_can_be_reached(self):
        self.map.write_text(json.dumps(YARD | {"mode": "hil"}))
        self.assertIn('did you mean "hill"', run("check", self.map).stdout)
        self.map.write_text(json.dumps(YARD | {"mode": "flag"}))
        self.assertIn('no zone "base_1"', run("check", self.map).stdout)
        self.map.write_text(json.dumps(YARD | {"mode": "hill",
                                               "obstacles": [{"circle": [0, 0, 20]}]}))
        self.assertEqual(self.problems(), [("yard.json", 1, "blocked_zone")])

    def test_zones_can_be_drawn_in_tiled_and_geojson(self):
        (self.folder / "drawn.tmx").write_text(
            '<map width="10" height="10" tilewidth="10" tileheight="10"><objectgroup>'
            '<object id="1" name="hill" type="zone" x="10" y="10" width="20" height="20"/>'
            '<object id="2" type="zone" x="50" y="50"><point/></object>'
            '<object id="3" type="spawn" x="70" y="70"><point/></object></objectgroup></map>')
        ring = [[0, 0], [0.001, 0], [0.001, 0.001], [0, 0.001], [0, 0]]
        features = [{"type": "Feature", "properties": {},
                     "geometry": {"type": "LineString", "coordinates": ring}},
                    {"type": "Feature", "properties": {"class": "zone", "name": "hill"},
                     "geometry": {"type": "Polygon", "coordinates": [ring]}}]
        (self.folder / "drawn.geojson").write_text(
            json.dumps({"type": "FeatureCollection", "features": features}))
        zones = {}
        for kind in ("tmx", "geojson"):
            done = run("convert", self.folder / f"drawn.{kind}", "-o", self.map)
            self.assertEqual(done.returncode, 0, done.stderr)
            zones[kind] = json.loads(self.map.read_text())["zones"]
            self.map.unlink()
        self.assertEqual(sorted(zones["tmx"]["hill"]["polygon"]),
                         [[10, -30], [10, -10], [30, -30], [30, -10]])
        self.assertEqual(zones["tmx"]["zone-2"], {"circle": [50, -50, 5]})
        self.assertEqual(len(zones["geojson"]["hill"]["polygon"]), 4)
