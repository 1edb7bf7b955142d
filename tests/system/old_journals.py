"""What players and `replay` saw of a journal, and the check that a later release shows the same."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from typing import Any

import harness
from harness import Client, Message


def digest_of_turns(recording: str) -> str:
    turns = [line for line in recording.splitlines() if json.loads(line)["type"] == "turn"]
    return hashlib.sha256("\n".join(turns).encode()).hexdigest()


def like(actual: Any, expected: Any) -> Any:
    """`actual`, less the members that later releases have added."""
    if not isinstance(actual, dict) or not isinstance(expected, dict):
        return actual
    return {key: like(value, expected[key]) for key, value in actual.items() if key in expected}


def check_recordings(expected: Message, *journal: object) -> None:
    for match, digest in expected["digests"].items():
        assert digest_of_turns(harness.run("replay", match, *journal).stdout) == digest, match


def check_play(expected: Message, seat: Callable[[str, str], Client]) -> None:
    """`seat` joins a match with a token."""
    for entry in expected["open"]:
        match, snapshot = entry["match"], entry["snapshot"]
        ann = seat(match, entry["tokens"][0])
        assert match in ann.welcome["matches"], ann.welcome
        assert like(ann.ask("sync"), snapshot) == snapshot, match
        seat(match, entry["tokens"][1]).order(snapshot["turn"])
        result = ann.expect("turn", turn=snapshot["turn"])["patch"].get("result", {})
        assert "error" not in result, result
