#!/usr/bin/env python3
"""Writes the protocol's JSON Schema and its TypeScript and Python types, from their description.

With --check it writes nothing, and fails if any of them is out of date.
"""

import json
import sys
from pathlib import Path

from as_python import write_python
from as_schema import write_schema
from as_typescript import write_typescript
from description import Reader

ROOT = Path(__file__).resolve().parents[2]
WRITERS = {"schemas/protocol.schema.json": write_schema,
           "clients/javascript/types/protocol.d.ts": write_typescript,
           "clients/python/wreckon/protocol.py": write_python}


def main() -> None:
    catalogue = json.loads((ROOT / "schemas/catalogue.schema.json").read_text())
    description = Reader((ROOT / "schemas/protocol.types").read_text(), catalogue).read()
    for name, write in WRITERS.items():
        text = write(description)
        if "--check" not in sys.argv:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            sys.exit(f"{name} is out of date: run tools/protocol/generate.py")


if __name__ == "__main__":
    main()
