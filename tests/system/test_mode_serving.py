"""Modes in Lua, in a running server."""

import json

import harness
from cluster import Fleet
from postgres import Postgres

HILL = harness.SQUARE | {"zones": {"hill": {"circle": [0, 0, 15]}}}


def counter(word, keys=""):
    """Counts the turns in its memory, and says how many there have been."""
    return f"""return {{ {keys}
      turn = function(match)
        match.memory.n = (match.memory.n or 0) + 1
        match:say("{word} " .. match.memory.n)
      end }}"""


def save(server, client, name, source):
    """Returns once the server has judged it."""
    def row():
        return [mode for mode in client.ask("list")["modes"] if mode["name"] == name]

    before = row()
    (server.paths / ".new").write_text(source)
    (server.paths / ".new").rename(server.paths / f"{name}.lua")
    harness.wait_until(lambda: row() != before, f"the save of {name}")
    return row()[0]


def play(player, turns=1):
    for _ in range(turns):
        player.order(player.view.turn)
        player.expect("turn")
    return player.state.get("text")


class Serving(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()
        self.lobby = self.server.player("designer")

    def save(self, source, name="own"):
        return save(self.server, self.lobby, name, source)

    def table(self, **create):
        match, (player,) = self.server.table(1, **({"mode": "own"} | create))
        return match, player

    def test_saves_reach_a_running_match_and_its_replay(self):
        self.save(counter("first"))
        match, ann = self.table()
        self.assertEqual(play(ann, 2), "first 2")

        self.save(counter("second"))
        ann.expect("notice", code="mode_reloaded", mode="own")
        self.assertEqual(play(ann, 2), "second 4")

        self.assertRegex(self.save("return {\n  turn = = }")["error"], "^own.lua:2: ")
        self.assertRegex(ann.expect("notice", code="mode_error")["message"], "^own.lua:2: ")
        self.assertEqual(play(ann, 2), "second 6")
        self.assertEqual(play(self.table()[1]), "second 1")

        self.save("return { turn = function(match)\nmatch:say(match.memory.gone .. 'x') end }")
        ann.expect("notice", code="mode_reloaded")
        play(ann)
        self.assertIn("own.lua:2: ", ann.expect("notice", code="mode_refused")["message"])
        self.assertEqual(play(ann), "second 8")

        (self.server.paths / "own.lua").unlink()
        replay = harness.run("replay", "--state", self.folder / "state", match, "--verify")
        self.assertEqual(replay.returncode, 0, replay.stdout + replay.stderr)

    def test_a_script_that_needs_a_new_zone_waits_for_the_map(self):
        self.save(counter("first"))
        _, ann = self.table()
        self.save(counter("second", "zones = { 'hill' },"))
        self.assertIn('no zone "hill"', ann.expect("notice", code="mode_refused")["message"])
        self.assertEqual(play(ann, 2), "first 2")
        (self.server.paths / "square.json").write_text(json.dumps(HILL))
        ann.expect("notice", code="map_reloaded")
        self.assertEqual(play(ann, 2), "second 4")
        self.assertEqual([zone["name"] for zone in ann.ask("map")["zones"]], ["hill"])

    def test_a_match_goes_on_bit_for_bit_after_each_kill_with_no_file(self):
        self.save("""return { turn = function(match)
            match.memory[#match.memory + 1] = math.random(1000)
            match:score(match.cars[math.random(#match.cars)], match.memory[1])
          end, goal = function(match) return { go_to = { match.memory[1] or 0, 0 } } end }""")
        twin, bob = self.table(seed=5, turns=4, cars=3)
        play(bob, 4)
        match, ann = self.table(seed=5, turns=4, cars=3)
        (self.server.paths / "own.lua").unlink()
        for _ in range(4):
            self.server.kill()
            self.server = self.serve()
            ann = self.server.player(token=ann.welcome["token"])
            ann.ask("join", match=match)
            play(ann)
        self.assertEqual((ann.state["scores"], ann.state["cars"]),
                         (bob.state["scores"], bob.state["cars"]))
        listed = harness.run("replay", "--state", self.folder / "state", "--json").stdout
        hashes = {row["match"]: row["hash"] for row in map(json.loads, listed.splitlines())}
        self.assertEqual(hashes[match], hashes[twin])

    def test_a_fault_ends_only_its_own_match(self):
        self.save("return { options = { spin = false }, turn = function(match)\n"
                  "while match.options.spin do end end }")
        _, ann = self.table(options={"spin": True})
        _, bob = self.table()
        play(ann)
        self.assertEqual(ann.state["result"]["reason"], "script_error")
        self.assertRegex(ann.state["result"]["error"], "^own.lua:2: .* steps")
        self.assertIn("own.lua:2: ", self.server.log())
        play(bob, 3)
        self.assertEqual(bob.state["phase"], "running")

    def test_create_is_refused_with_the_cause(self):
        self.save("return { start = function()\nerror('no') end }")
        self.save("return 1", name="broken")
        for create, cause in (({"mode": "own", "players": 1}, "own.lua:2: no"),
                              ({"mode": "broken"}, "broken.lua: the file must end"),
                              ({"mode": "onw"}, 'did you mean "own"'),
                              ({"mode": "../own"}, "a mode's name"),
                              ({"mode": "hill"}, 'no zone "hill"'),
                              ({"mode": "deathmatch", "options": {"kills": 0}}, "from 1 to"),
                              ({"mode": "deathmatch", "options": {"kills": [1]}}, "options.kills"),
                              ({"options": {"kills": 1}}, "takes no options")):
            with self.subTest(create):
                refusal = self.lobby.request("create", map="square", **create)
                self.assertEqual(refusal.get("code"), "bad_setup")
                self.assertIn(cause, refusal["message"])

    def test_fog_hides_objects_and_events_but_not_scores(self):
        self.save("""return { sight_m = 30, objective = "Hide.",
          start = function(match)
            match:respawn(match.cars[1], { -80, 0 }) match:respawn(match.cars[2], { 80, 0 })
            match:carry(match:place { kind = "far", at = { 0, 0 } }, match.cars[2])
            match:place { kind = "near", at = { -70, 10 } }
          end,
          turn = function(match)
            match:emit("far", { car = match.cars[2] }) match:emit("far", { at = { 80, 0 } })
            match:emit("near", { car = match.cars[1], other = match.cars[2],
                                 object = match.objects[1] })
            match:emit("public") match:score("2", 1)
          end }""")
        _, ann = self.table()
        ann.order(1)
        events = ann.expect("turn")["events"]
        self.assertEqual(events, [{"type": "script", "t": 1, "car": "1", "name": "near"},
                                  {"type": "script", "t": 1, "name": "public"}])
        self.assertEqual([thing["kind"] for thing in ann.state["objects"].values()], ["near"])
        self.assertEqual((list(ann.state["cars"]), ann.state["scores"], ann.state["objective"]),
                         (["1"], {"1": 0, "2": 1}, "Hide."))

    def test_a_player_who_is_respawned_is_awaited_again(self):
        self.save("""return { turn = function(match)
            if match.turn == 1 then match:wreck(match.cars[1]) end
            if match.cars[1].out_turns == 2 then match:respawn(match.cars[1]) end end }""")
        _, ann = self.table(pace_ms=10)
        ann.ask("orders", turn=1, via=[[50, 50]])
        ann.expect("turn", turn=3)
        self.assertEqual((ann.state["cars"]["1"]["status"], ann.state["you"]["via"]),
                         ("active", {}))
        play(ann)
        self.assertEqual(ann.view.turn, 5)


class InAFleet(harness.ServerTest):
    def test_a_script_and_its_saves_reach_nodes_that_lack_the_file(self):
        url = self.enterContext(Postgres()).new_database()
        fleet = self.enterContext(Fleet(self.folder, [url] * 2))
        first = fleet.nodes[0]
        creator = first.player()
        save(first, creator, "own", counter("first"))
        seats = (fleet.seat(first, creator.create(mode="own", players=1)) for _ in range(20))
        ann = next(player for player, node in seats if node is not first)
        self.assertEqual(play(ann), "first 1")
        save(first, creator, "own", counter("second"))
        ann.expect("notice", code="mode_reloaded")
        self.assertEqual(play(ann, 2), "second 3")
