"""Weapons, objects and the rules for loadouts, as clients meet them."""

import json
import re
import shutil

import harness

GUN = {"weapon": "light_gun", "mount": "front"}
FACING = harness.SQUARE | {"spawns": [{"x": x, "y": 0, "heading": 0} for x in (0, -20)]}


class Loadouts(harness.ServerTest):
    def test_a_joiner_is_told_the_rules_and_held_to_them(self):
        ann = self.serve().player()
        match = ann.create(players=2, armed=True, chassis="light")
        rules = ann.ask("watch", match=match)["state"]["seats"]["1"]["loadout_rules"]
        self.assertEqual(rules["locked"], ["chassis"])
        self.assertEqual(rules["budget"], ann.ask("catalogue")["budget"])
        ann.ask("leave")
        for loadout in ({"chassis": "heavy", "weapons": [GUN] * 8}, {"chassis": "medium"},
                        {"weapons": [GUN | {"mount": "left"}] * 2}):
            self.assertEqual(ann.refusal("join", match=match, loadout=loadout), "bad_loadout")
        car = ann.ask("join", match=match, loadout={"weapons": [GUN] * 2})["state"]["cars"]["1"]
        self.assertEqual((car["chassis"], car["weapons"]), ("light", [GUN] * 2))

    def test_a_freed_seat_gets_its_car_back(self):
        server = self.serve()
        ann, bob = server.player(), server.player("bob")
        match = ann.create(players=2, armed=True)
        stock = ann.ask("watch", match=match)["state"]["cars"]["1"]
        bob.ask("join", match=match, loadout={"chassis": "light", "weapons": []})
        bob.ask("leave")
        self.assertEqual(ann.ask("join", match=match)["state"]["cars"]["1"], stock)


class Objects(harness.ServerTest):
    def test_smoke_and_fire_outlast_a_killed_server(self):
        (self.folder / "maps").mkdir()
        (self.folder / "maps/facing.json").write_text(json.dumps(FACING))
        server = self.serve("--paths", self.folder / "maps")
        entries = [{"weapons": [{"weapon": "smoke", "mount": "rear"}]},
                   {"weapons": [{"weapon": "flamethrower"}] * 7, "chassis": "heavy"}]
        match, (ann, bob) = server.table(2, map="facing", cars=2, armed=True, damage=True,
                                         entries=entries, seed=3)
        flames = [{"weapon": weapon, "target": "1"} for weapon in range(7)]
        ann.order(1, 0, 0, fire=[{"weapon": 0}])
        bob.order(1, 0, 0, fire=flames)
        state = bob.ask("sync")["state"]
        self.assertEqual((state["objects"]["1"]["effects"], state["hazards"]), (["smoke"], {}))
        self.assertGreater(state["cars"]["1"]["burning"], 1)

        server.kill()
        server = self.serve("--paths", self.folder / "maps")
        ann, bob = (server.player(token=player.welcome["token"]) for player in (ann, bob))
        for player in (ann, bob):
            player.ask("join", match=match)
        self.assertIn("smoke", bob.request("orders", turn=2, fire=flames)["message"])
        for player in (ann, bob):
            player.order(2, 0, 0)
        self.assertEqual([event["reason"] for event in bob.expect("turn")["events"]], ["burn"])

    def test_hazards_that_0_1_0_stored_do_what_they_did_there(self):
        """`later` is what 0.1.0 told the follower, as it drove over oil, spikes and mines."""
        fixture = harness.ROOT / "tests/system/fixtures/0.1.0-hazards"
        expected = json.loads((fixture / "expected.json").read_text())
        server = self.serve("--state", shutil.copytree(fixture, self.folder / "old"))
        stored, = expected["open"]
        leader, follower = (server.player(token=token) for token in stored["tokens"])
        for player in (leader, follower):
            player.ask("join", match=stored["match"])
        first = stored["snapshot"]["turn"]
        for turn, then in enumerate(expected["later"], first):
            if turn > first:
                leader.order(turn, 0, 0)
            follower.order(turn, 0, 1)
            events = follower.expect("turn", turn=turn)["events"]
            for event in events:
                self.assertEqual(event.pop("object", None), event.get("hazard"))
            state = follower.ask("sync")["state"]
            now = {"events": events, "hazards": state["hazards"], "follower": state["cars"]["2"]}
            self.assertEqual(now, then)

    def test_the_manuals_weapons_load_and_the_ai_uses_them(self):
        page = (harness.ROOT / "docs/catalogue.md").read_text()
        catalogue = json.loads((harness.ROOT / "data/catalogue.json").read_text())
        weapons = {}
        for example in re.findall(r"^```json\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
            weapons |= json.loads("{" + example + "}")
        catalogue["weapons"] |= weapons
        (self.folder / "catalogue.json").write_text(json.dumps(catalogue))
        self.assertGreaterEqual(len(weapons), 2)
        for name, weapon in weapons.items():
            mount = weapon.get("mounts", ["front" if weapon["delivery"] == "aimed" else "rear"])[0]
            entry = {"chassis": "heavy", "weapons": [{"weapon": name, "mount": mount}]}
            (self.folder / "setup.json").write_text(json.dumps({"entries": [entry] * 6, "laps": 1}))
            result = harness.run("simulate", "oval", "--cars", 6, "--setup",
                                 self.folder / "setup.json",
                                 "--catalogue", self.folder / "catalogue.json", "--json")
            self.assertIn(f'"{name}"', result.stdout, result.stderr)
