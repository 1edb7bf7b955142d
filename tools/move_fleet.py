#!/usr/bin/env python3
"""Moves a Wreckon 0.1.0 fleet from NATS to PostgreSQL.

Stop the fleet's nodes first, and leave NATS running. Give the options that the nodes had: --config,
or --nats and its relatives. WRECKON_NATS variables count too. Nothing in NATS is changed.

    tools/move_fleet.py fleet.db --postgres URL --config /etc/wreckon/wreckon.conf
"""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLD_COMMIT = "6d81886"
OLD_OPTIONS = ["config", "nats", "nats-fleet", "nats-credentials", "nats-ca", "nats-cert",
               "nats-key"]
QUIET_S = 2


def run(what: str, command: list[object], settings: dict[str, str]) -> str:
    """Settings go in variables, so that no password shows in the list of processes."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("WRECKON_")}
    variables = {variable_of(name): value for name, value in settings.items()}
    try:
        return subprocess.run(list(map(str, command)), env=others | variables, text=True,
                              stdout=subprocess.PIPE, check=True).stdout
    except subprocess.CalledProcessError:
        sys.exit(f"Could not {what}.")
    except OSError as error:
        sys.exit(f"Could not {what}: {error}")


def variable_of(option: str) -> str:
    return "WRECKON_" + option.upper().replace("-", "_")


def build_old_program(folder: Path) -> Path:
    print("Building 0.1.0 from the project's history, which takes some minutes.", file=sys.stderr)
    source = folder / "source.tar"
    run("find 0.1.0 in the project's history, so give --old-program",
        ["git", "-C", ROOT, "archive", "--output", source, OLD_COMMIT], {})
    shutil.unpack_archive(source, folder)
    run("install what 0.1.0 needs", [folder / "tools/install.sh", "build"], {})
    run("build 0.1.0", [folder / "tools/build.sh", "release", "wreckon"], {})
    return folder / "build/release/wreckon"


def fingerprint(backup: Path) -> str:
    """The same for two backups of a fleet in which nothing has happened."""
    digest = hashlib.sha256()
    with contextlib.closing(sqlite3.connect(backup)) as database:
        for query in ["SELECT records FROM log ORDER BY records",
                      "SELECT id FROM matches ORDER BY id",
                      "SELECT hash FROM tokens ORDER BY hash"]:
            for row in database.execute(query):
                digest.update(repr(row).encode())
    return digest.hexdigest()


def back_up_at_rest(program: Path, settings: dict[str, str], backup: Path, folder: Path) -> str:
    """Takes two backups, since what a running node does after the first would be lost."""
    run("back the fleet up", [program, "backup", folder / "first.db"], settings)
    time.sleep(QUIET_S)
    inventory = run("back the fleet up", [program, "backup", folder / "second.db"], settings)
    if fingerprint(folder / "first.db") != fingerprint(folder / "second.db"):
        sys.exit("The fleet is still being played on. Stop all of its nodes, and try again.")
    (folder / "second.db").rename(backup)
    return inventory


def names_a_fleet(settings: dict[str, str]) -> bool:
    """Without one, 0.1.0 would back up some journal on this machine."""
    config = Path(settings["config"]).read_text("utf-8-sig") if "config" in settings else ""
    return "nats" in settings or bool(re.search(r"""(?im)^\s*nats\s*=\s*["']?\w""", config))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("backup", type=Path, help="a new file, in which the fleet's backup is kept")
    parser.add_argument("--postgres", metavar="URL", default=os.environ.get("WRECKON_POSTGRES"),
                        help="a database that holds no match")
    parser.add_argument("--old-program", type=Path, help="0.1.0; by default it is built")
    built = ROOT / "build/release/wreckon"
    parser.add_argument("--program", type=Path, default=built if built.exists() else "wreckon",
                        help="this release [%(default)s]")
    for name in OLD_OPTIONS:
        parser.add_argument(f"--{name}", dest=name, default=os.environ.get(variable_of(name)),
                            metavar="...", help="as the nodes had it")
    options = parser.parse_args()
    old_settings = {name: value for name in OLD_OPTIONS if (value := getattr(options, name))}
    backup = options.backup.absolute()
    if not options.postgres:
        parser.error("give --postgres")
    if not names_a_fleet(old_settings):
        parser.error("give --nats, or a --config that sets `nats`")
    if backup.exists():
        parser.error(f"{backup} already exists")
    if "--postgres" not in run("run this release", [options.program, "restore", "--help"], {}):
        parser.error(f"{options.program} is too old: give this release as --program")

    with tempfile.TemporaryDirectory(dir=backup.parent) as name:
        old_program = options.old_program or build_old_program(Path(name))
        held = back_up_at_rest(old_program, old_settings, backup, Path(name))
    moved = run(f"restore it. Put that right, and run `wreckon restore {backup} --postgres URL`",
                [options.program, "restore", backup], {"postgres": options.postgres})
    if json.loads(moved) != json.loads(held):
        sys.exit(f"The backup holds {held.strip()}, but the database got {moved.strip()}.")
    print(moved, end="")
    print("Moved. On each node, replace every `nats` setting with `postgres`, and start it.",
          file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except OSError as failure:
        sys.exit(str(failure))
