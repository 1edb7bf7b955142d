"""Journals that earlier releases wrote. tools/make_journal_fixture.py adds one."""

import hashlib
import json
import shutil
from pathlib import Path

import harness

FIXTURES = sorted((Path(__file__).parent / "fixtures").iterdir())
FOR_EVER = ("--token-days", 36500, "--keep-days", 36500)


def like(actual, expected):
    """`actual`, less the members that later releases have added."""
    if not isinstance(actual, dict) or not isinstance(expected, dict):
        return actual
    return {key: like(value, expected[key]) for key, value in actual.items() if key in expected}


class OldJournals(harness.ServerTest):
    def test_every_match_exports_resumes_and_plays_on(self):
        self.assertTrue(FIXTURES)
        for fixture in FIXTURES:
            with self.subTest(fixture.name):
                state = self.folder / fixture.name
                shutil.copytree(fixture, state)
                expected = json.loads((fixture / "expected.json").read_text())
                server = self.serve("--state", state, *FOR_EVER)
                for match, digest in expected["digests"].items():
                    self.check_recording(state, match, digest)
                for match in expected["open"]:
                    self.check_resumed(server, **match)

    def check_recording(self, state, match, digest):
        lines = harness.run("replay", match, "--state", state).stdout.splitlines()
        turns = "\n".join(line for line in lines if json.loads(line)["type"] == "turn")
        self.assertEqual(hashlib.sha256(turns.encode()).hexdigest(), digest)

    def check_resumed(self, server, match, tokens, snapshot):
        ann, bob = (server.player(token=token) for token in tokens)
        self.assertEqual(like(ann.ask("join", match=match), snapshot), snapshot)
        bob.ask("join", match=match)
        bob.order(snapshot["turn"])
        ann.expect("turn", turn=snapshot["turn"])
