#!/usr/bin/env python3
"""Shows that the seeded simulation finds faults by itself, by putting back three that 0.1.0 had.

It edits the sources and builds them in build/dev, and then restores them.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_RUNS = 5000

# What the finding starts with, the file, and each text with its replacement.
FAULTS = [
    ("out of order", "sessions/session.cpp", {
        # While the journal is paused, a reply that tells of no match does not wait its turn.
        "  if (!backlog_.add(":
        "  if (!letter.after && !services_.health.is_ready()) return send(letter.tail);\n"
        "  if (!backlog_.add("}),
    ("abandoned early", "matches/expiry.cpp", {
        # A long deadline counts only while a turn is open.
        "has_player || phase == game::Phase::waiting":
        "has_player && phase == game::Phase::running"}),
    ("stalled", "matches/room.cpp", {
        # The last order waits for its turn's write, and after a pause the clock waits for it.
        "has_come(writer_.orders_due(),": "has_come(orders_due(seats_.book(), writer_),",
        "{turn_due(), writer_.orders_due(),": "{turn_due(), orders_due(seats_.book(), writer_),",
        "Room::~Room()":
        "static auto orders_due(const OrderBook& book, const MatchWriter& writer) {\n"
        "  return book.wait() == OrderBook::Wait::for_nothing ? std::nullopt"
        " : writer.orders_due();\n"
        "}\nRoom::~Room()",
        "  clock_.skip(pause, loop_.now());": "  clock_.restart(loop_.now() - pause);\n"
        "  when_settled(pending_write(), [this](bool) { clock_.open(loop_.now()); });"}),
]


def is_found(finding: str, file: Path, edits: dict[str, str]) -> bool:
    sound = faulty = file.read_text()
    for text, replacement in edits.items():
        if sound.count(text) != 1:
            sys.exit(f"{file} has changed, and no longer has once: {text}")
        faulty = faulty.replace(text, replacement)
    try:
        file.write_text(faulty)
        subprocess.run([ROOT / "tools/build.sh", "dev", "simulate_server"], check=True)
    finally:
        file.write_text(sound)
    result = subprocess.run([ROOT / "build/dev/simulate_server", "1", str(MOST_RUNS)],
                            capture_output=True, text=True, check=False)
    print(result.stdout.splitlines()[0], flush=True)
    return f": {finding}" in result.stdout


def main() -> int:
    found = [is_found(finding, ROOT / "src/server" / name, edits)
             for finding, name, edits in FAULTS]
    return 0 if all(found) else 1


if __name__ == "__main__":
    sys.exit(main())
