"""`wreckon replay`."""

import contextlib
import json
import sqlite3

import harness
from wreckon import merge_patch


class Replay(harness.ServerTest):
    def replay(self, *arguments):
        return harness.run("replay", "--state", self.folder / "state", *arguments)

    def play(self, server, turns, **create):
        match, (ann,) = server.table(1, cars=4, turns=turns, **create)
        for turn in range(1, turns + 1):
            ann.order(turn)
        return match

    def test_a_recording_is_what_a_spectator_received_through_a_change_of_map(self):
        server = self.serve()
        match, (ann,) = server.table(1, cars=4, armed=True, turns=1000)
        watcher = server.player("watcher")
        first_map = watcher.ask("watch", match=match)["state"]["map"]["version"]
        seen = []

        def play_turn():
            ann.order(len(seen) + 1)
            seen.append(watcher.expect("turn"))
            return watcher.state["map"]["version"] != first_map

        for _ in range(20):
            play_turn()
        wider = harness.SQUARE | {"bounds": [-120, -120, 120, 120]}
        (server.paths / "square.json").write_text(json.dumps(wider))
        harness.wait_until(play_turn)
        play_turn()

        self.assertEqual(self.replay(match, "-o", self.folder / "match.jsonl").returncode, 0)
        recording = [json.loads(line)
                     for line in (self.folder / "match.jsonl").read_text().splitlines()]
        self.assertEqual([line["version"] for line in recording if line["type"] == "map"],
                         [first_map, watcher.state["map"]["version"]])
        self.assertEqual(recording[0]["type"], "map")
        self.assertEqual([line for line in recording if line["type"] == "turn"], seen)
        state = {}
        for line in recording:
            state = merge_patch(state, line.get("state") or line.get("patch") or {})
        self.assertEqual(state, watcher.state)
        self.assertEqual(self.replay(match, "--verify").stdout,
                         f"{match}: all {len(seen)} turns are the same; played by this build\n")

    def test_the_list_gives_each_match_with_the_hash_that_simulate_gives(self):
        server = self.serve()
        ann = server.player()
        waiting = ann.create(players=2)
        match = ann.create(players=0, cars=4, turns=25, seed=5, pace_ms=0, armed=True, damage=True)
        ann.ask("watch", match=match)
        while ann.state["phase"] != "finished":
            ann.expect("turn")
        rows = {row["match"]: row
                for row in map(json.loads, self.replay("--json").stdout.splitlines())}
        self.assertEqual(rows[waiting]["status"], "waiting")
        simulated = json.loads(harness.run("simulate", server.paths / "square.json", "--cars", 4,
                                           "--turns", 25, "--seed", 5, "--json").stdout)
        for key in ("turns", "winners", "hash"):
            self.assertEqual(rows[match][key], simulated[key])
        self.assertRegex(self.replay().stdout, rf"{match} .* finished +square +arena")

    def test_verify_names_the_first_turn_that_differs(self):
        with harness.Server(self.folder) as server:
            match = self.play(server, 3)
        muddy = self.folder / "other/paths/square.json"
        muddy.parent.mkdir(parents=True)
        muddy.write_text(json.dumps(harness.SQUARE | {"ground": "mud"}))
        with harness.Server(self.folder / "other") as server:
            self.play(server, 1)
        # The stored map becomes the muddy one, as if the physics had changed.
        with contextlib.closing(sqlite3.connect(self.folder / "state/journal.db")) as journal:
            journal.execute("ATTACH ? AS other", [str(self.folder / "other/state/journal.db")])
            journal.execute("UPDATE content SET packed = (SELECT packed FROM other.content"
                            " WHERE hash NOT IN (SELECT hash FROM main.content))"
                            " WHERE hash NOT IN (SELECT hash FROM other.content)")
            journal.commit()
        verified = self.replay(match, "--verify", "--json")
        self.assertEqual(verified.returncode, 1)
        self.assertEqual(json.loads(verified.stdout), {
            "match": match, "same": False, "turns": 0, "first_difference": 1, "other_build": False})

    def test_mistakes_are_named_and_leave_the_output_alone(self):
        self.assertIn("there is no journal in", self.replay().stderr)
        waiting = self.serve().player().create(players=2)
        output = self.folder / "kept"
        output.write_text("kept")
        for match, cause in [("absent", "has no match absent"), (waiting, "has not begun")]:
            result = self.replay(match, "-o", output)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)
        self.assertEqual(output.read_text(), "kept")
        self.assertEqual(self.replay("-o", output).returncode, 2)
