"""`wreckon tournament`, with our drivers and with outside programs."""

import json
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import harness

EXAMPLE = [sys.executable, str(harness.ROOT / "examples/entrant.py")]
GREETING = """echo '{"type":"hello"}'; echo '{"type":"join","match":"last"}'"""
GUN = {"weapon": "light_gun"}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


class Tournament(harness.ServerTest):
    def play(self, entrants, *flags, map="pit"):
        (self.folder / "entrants.json").write_text(json.dumps(entrants))
        return harness.run("tournament", map, self.folder / "entrants.json", *flags)

    def results(self, *arguments, **options):
        result = self.play(*arguments, "--json", **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def record_of(self, command, *flags):
        entrants = {"program": {"command": command}, "ours": {"driver": "rookie"}}
        rows = self.results(entrants_file(entrants, turns=25), *flags)["entrants"]
        return next(row for row in rows if row["name"] == "program")

    def test_the_table_the_matrix_and_the_picture_agree(self):
        entrants = [{"name": "<b>&unarmed", "weapons": []}, {"chassis": "heavy"},
                    {"loadout": {"weapons": [GUN]}, "driver": "rookie"}]
        picture = self.folder / "matrix.svg"
        results = self.results(entrants, "--matches", 9, "--threads", 1, "--svg", picture)
        self.assertEqual(results, self.results(entrants, "--matches", 10, "--threads", 3))
        self.assertEqual(results["entrants"][0]["name"], "stock heavy")
        for a, (row, cells) in enumerate(zip(results["entrants"], results["matrix"])):
            self.assertEqual(row["matches"], 20)
            self.assertEqual(row["wins"], sum(cell["wins"] for cell in cells if cell))
            self.assertLess(row["interval"][0], row["share"] + 1e-9)
            for b, cell in enumerate(cells):
                self.assertEqual(cell and cell["wins"], cell and results["matrix"][b][a]["losses"])
        self.assertIn("<b>&unarmed", "".join(ElementTree.parse(picture).getroot().itertext()))

    def test_twins_draw_level_because_seats_are_swapped(self):
        for map, setup in (("pit", {}), ("oval", {"laps": 1}), ("forts", {"turns": 12})):
            with self.subTest(map):
                twins = entrants_file({"a": {}, "b": {}}, **setup)
                row = self.results(twins, "--matches", 4, map=map)["entrants"][0]
                self.assertEqual(row["share"], 0.5)
                self.assertAlmostEqual(row["interval"][0], 0.15004, places=4)

    def test_a_script_is_played_with_its_options_and_its_own_cars(self):
        script = self.folder / "heaviest.lua"
        script.write_text('''return { options = { wins = "heavy" },
            start = function(match) match:spawn { at = { 30, 30 }, team = "guards" } end,
            turn = function(match)
              for _, car in ipairs(match.cars) do
                if car.chassis == match.options.wins then return match:finish(car) end
              end
              error("no such car")
            end }''')
        entrants = [{"chassis": "heavy"}, {"chassis": "light"}]
        best = self.results(entrants, "--mode", script, "--option", "wins=light")["entrants"][0]
        self.assertEqual((best["name"], best["wins"]), ("stock light", 100))
        failed = self.play(entrants, "--mode", script, "--option", "wins=none")
        self.assertEqual(failed.returncode, 1)
        self.assertIn("heaviest.lua:7: no such car", failed.stderr)

    def test_a_program_plays_a_shipped_mode_and_is_not_told_the_seed(self):
        entrants = {"program": {"command": f"tee -a told | {shlex.join(EXAMPLE)}"}, "ours": {}}
        rows = self.results(entrants_file(entrants, turns=12, cars=2, seed=7), "--matches", 2,
                            "--threads", 1, "--deadline-ms", 60_000, map="hill")["entrants"]
        self.assertEqual([row["forfeits"] for row in rows], [0, 0])
        self.assertIn('"scores"', (self.folder / "told").read_text())
        self.assertNotIn('"seed"', (self.folder / "told").read_text())

    def test_a_program_cannot_guess_the_seed(self):
        def seeds(entrant):
            entrants = entrants_file({"one": entrant, "ours": {}}, turns=1)
            return {self.results(entrants, "--matches", 2)["seed"] for _ in range(3)}

        self.assertEqual(seeds({}), {1})
        self.assertGreater(len(seeds({"command": "true"})), 1)

    def test_a_program_plays_by_the_ordinary_protocol(self):
        record = self.record_of(EXAMPLE, "--matches", 2, "--deadline-ms", 60_000)
        self.assertEqual((record["matches"], record["forfeits"]), (2, 0))

    def test_two_programs_play_each_other_in_squads(self):
        entrants = entrants_file({name: {"command": EXAMPLE} for name in "ab"}, turns=5, cars=4)
        rows = self.results(entrants, "--matches", 2, "--deadline-ms", 60_000)["entrants"]
        self.assertEqual([row["forfeits"] for row in rows], [0, 0])

    def test_a_program_that_dies_forfeits(self):
        for command, reason in ((["./absent"], "could not be started"),
                                (f"{GREETING}; exit 3", "exited with status 3"),
                                (f"{GREETING}; kill -9 $$", "was killed by signal 9"),
                                ("head -c 100000 /dev/zero; sleep 60", "wrote a line of over")):
            with self.subTest(command):
                record = self.record_of(command, "--matches", 2, "--deadline-ms", 60_000)
                self.assertEqual((record["losses"], record["forfeits"]), (2, 2))
                self.assertIn(reason, *record["forfeit_reasons"])

    def test_a_program_that_hangs_forfeits_and_is_not_left_running(self):
        for command in (f"sleep 600 & echo $! >> pids; {GREETING}; wait", "yes '{}'"):
            record = self.record_of(command, "--matches", 40, "--deadline-ms", 200, "--threads", 2)
            self.assertEqual(record["forfeits"], 40)
        pids = self.folder / "pids"
        for pid in pids.read_text().split() if pids.exists() else []:
            harness.wait_until(lambda: not is_running(pid), "the program's child to end")

    def test_a_program_cannot_bring_more_than_the_budget(self):
        join = {"type": "join", "match": "last",
                "loadout": {"chassis": "heavy", "weapons": [GUN] * 8}}
        command = f"""echo '{{"type":"hello"}}'; echo '{json.dumps(join)}'; head -n 2 > told"""
        self.record_of(command, "--matches", 2, "--threads", 1, "--deadline-ms", 60_000)
        self.assertIn("bad_loadout", (self.folder / "told").read_text())

    def test_a_search_reports_legal_loadouts(self):
        results = self.results({"budget": 900, "setup": {"turns": 3}}, "--candidates", 2,
                               "--matches", 2)
        self.assertEqual(sum(row["leader"] for row in results["entrants"]), 4)
        leaders = [i for i, row in enumerate(results["entrants"]) if row["leader"]]
        self.assertEqual(results["over_leaders"]["share"], max(
            min(results["matrix"][a][b]["share"] for b in leaders if b != a) for a in leaders))
        found = results["entrants"] + list(results["weapons"].values())
        entrants = {row["name"]: row["loadout"] for row in found}
        self.results({"budget": 900, **entrants_file(entrants, turns=1)}, "--matches", 1)

    def test_each_weapon_is_shown_in_the_best_measured_loadout_that_has_it(self):
        rows = self.results({"budget": 900, "setup": {"turns": 12}}, "--candidates", 2,
                            "--matches", 2)["weapons"]
        self.assertGreater(len({row["share"] for row in rows.values()}), 1)
        for row in rows.values():
            for mounting in row["loadout"]["weapons"]:
                self.assertGreaterEqual(rows[mounting["weapon"]]["share"], row["share"], mounting)

    def test_the_dearest_stock_car_holds_its_own_against_the_strongest_loadouts(self):
        def car(chassis, *weapons):
            return {"chassis": chassis, "weapons": [
                dict(zip(("weapon", "mount"), weapon.split())) for weapon in weapons]}

        leaders = [car("light", "light_gun", "light_gun", "flamethrower"),
                   car("reference", "light_gun", "flamethrower", "turret roof"),
                   car("medium", "rocket", "flamethrower", "mines rear"),
                   car("heavy", "rocket", "flamethrower left", "flamethrower right")]
        shares = []
        for seed, leader in enumerate(leaders):
            rows = self.results({"budget": "default", "entrants": [leader, {"chassis": "heavy"}]},
                                "--matches", 16, "--seed", 10 * seed, map="arena")["entrants"]
            shares += [row["share"] for row in rows if row["name"] == "stock heavy"]
        self.assertGreater(sum(shares) / len(leaders), 0.25)
        too_strong = car("medium", "rocket", "flamethrower", "light_gun left")
        self.assertIn("costs", self.play([too_strong, {}], "--budget", "default").stderr)

    def test_mistakes_are_named(self):
        for entrants, cause in (([{}], "at least two"), ([{}, {}], 'its own "name"'),
                                ([{}, {"chasis": "heavy"}], 'did you mean "chassis"'),
                                ([{}, {"driver": "acee"}], 'did you mean "ace"'),
                                ({}, '"budget" to search'), ({"budget": 1}, "no car fits"),
                                ({"budget": 700, "entrants": [{}, {"chassis": "heavy"}]}, "costs"),
                                ({"budget": 900, "setup": {"teams": 3, "cars": 6}}, "two sides")):
            with self.subTest(entrants):
                result = self.play(entrants)
                self.assertEqual(result.returncode, 1)
                self.assertIn(cause, result.stderr)


def entrants_file(entrants, **setup):
    return {"entrants": entrants, "setup": setup}
