"""Saves a map in the ways that real tools do, while matches run on it."""

from __future__ import annotations

import json
import os
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import harness


def ring(edition: int) -> str:
    """A circuit that differs with each edition, and names it in its `meta`."""
    far = 150 + edition % 17
    road = {"loop": True, "walls": True, "width": 14,
            "waypoints": [[0, 0], [far, 0], [far, 100], [0, 100]]}
    return json.dumps({"format": 1, "meta": {"edition": edition}, "paths": {"main": road}})


def in_place(file: Path, text: str) -> None:
    file.write_text(text)


def in_two_parts(file: Path, text: str) -> None:
    """Slowly enough that a reader sees an empty file, or half of one."""
    with file.open("w") as stream:
        for part in (text[:len(text) // 2], text[len(text) // 2:]):
            time.sleep(0.04)
            stream.write(part)
            stream.flush()


def like_vim(file: Path, text: str) -> None:
    swap, backup = file.with_name(f".{file.name}.swp"), file.with_name(f"{file.name}~")
    swap.write_bytes(b"\0")
    file.rename(backup)
    file.write_text(text)
    backup.unlink()
    swap.unlink()


def like_git(file: Path, text: str) -> None:
    file.unlink()
    file.write_text(text)


def like_rsync(file: Path, text: str) -> None:
    """It also keeps the old time of modification."""
    hidden = file.with_name(f".{file.name}.Xy12")
    hidden.write_text(text)
    os.utime(hidden, ns=(0, file.stat().st_mtime_ns))
    hidden.replace(file)


def like_kubernetes(file: Path, text: str) -> None:
    """The file is a link through `..data`, which is swapped for a link to a new folder."""
    data, link = file.with_name("..data"), file.with_name("..link")
    old = data.resolve() if data.exists() else None
    new = file.with_name(f"..{time.monotonic_ns()}")
    new.mkdir()
    (new / file.name).write_text(text)
    link.symlink_to(new.name)
    link.replace(data)
    if not file.is_symlink():
        link.symlink_to(Path(data.name) / file.name)
        link.replace(file)
    if old:
        (old / file.name).unlink()
        old.rmdir()


STYLES: tuple[Callable[[Path, str], None], ...] = (
    in_place, in_two_parts, like_vim, like_git, like_rsync, like_kubernetes)


def broken(text: str, dice: random.Random) -> str:
    return dice.choice(["", text[:dice.randrange(1, len(text))], text.replace("width", "widht"),
                        text.replace("[0, 100]", "[0, 1e999]"), "[" * 5000])


def edition_of(client: harness.Client, **request: str) -> int | None:
    """Of the client's match, or with `name`, of a map in the lobby."""
    reply = client.request("map", **request)
    return None if reply["type"] == "error" else int(reply["meta"]["edition"])


@dataclass
class Storm:
    saves: int = 0
    broken_saves: int = 0
    turns: int = 0
    versions_driven: int = 0
    longest_turn_gap_s: float = 0
    slowest_adoption_s: float = 0


class Watcher(threading.Thread):
    """Follows one match, and times its turns until told to stop."""

    def __init__(self, client: harness.Client) -> None:
        super().__init__(daemon=True)
        self.client = client
        self.stopping = False
        self.gaps_s: list[float] = []
        self.versions: set[str] = set()

    def run(self) -> None:
        before = self.client.expect("turn")["turn"]
        while not self.stopping:
            start = time.monotonic()
            turn = self.client.expect("turn")["turn"]
            if turn != before + 1:
                return
            before = turn
            self.gaps_s.append(time.monotonic() - start)
            self.versions.add(self.client.state["map"]["version"])


def weather_storm(server: harness.Server, saves: int, matches: int) -> Storm:
    """A quarter of the saves are broken, and so is the last. Asserts that every match plays on,
    and ends up on the last good save."""
    file, dice, storm = server.paths / "ring.json", random.Random(1), Storm(saves)
    file.write_text(ring(0))
    lobby = server.player()
    harness.wait_until(lambda: edition_of(lobby, name="ring") == 0)
    watchers = [Watcher(server.player()) for _ in range(matches)]
    for watcher in watchers:
        match = watcher.client.create(map="ring", cars=4, laps=1000, turns=1_000_000, pace_ms=50)
        watcher.client.ask("watch", match=match)
        watcher.start()

    for edition in range(1, saves - 1):
        is_broken = dice.random() < 0.25
        storm.broken_saves += is_broken
        dice.choice(STYLES)(file, broken(ring(edition), dice) if is_broken else ring(edition))
        time.sleep(dice.choice([0, 0, 0.005, 0.05]))

    in_place(file, ring(saves))
    saved = time.monotonic()
    harness.wait_until(lambda: edition_of(lobby, name="ring") == saves)
    version = lobby.ask("map", name="ring")["version"]
    harness.wait_until(lambda: all(version in watcher.versions for watcher in watchers))
    storm.slowest_adoption_s = time.monotonic() - saved

    like_vim(file, '{"format": 1, "last": 1}')
    storm.broken_saves += 1
    harness.wait_until(lambda: 'unknown key "last"' in server.log().replace('\\"', '"'))
    for watcher in watchers:
        assert watcher.is_alive(), "a match stopped, or skipped a turn"
        watcher.stopping = True
        watcher.join()
        assert edition_of(watcher.client) == edition_of(lobby, name="ring") == saves
        storm.turns += len(watcher.gaps_s)
        storm.versions_driven = max(storm.versions_driven, len(watcher.versions))
        storm.longest_turn_gap_s = max(storm.longest_turn_gap_s, *watcher.gaps_s)
    return storm
