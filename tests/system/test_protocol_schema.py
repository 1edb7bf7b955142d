"""The protocol's description, what is generated from it, the manual and the server agree."""

import copy
import json
import re
import subprocess
import sys

import jsonschema

import harness
from test_protocol_docs import codes_under

TEXT = (harness.ROOT / "schemas/protocol.schema.json").read_text()
DEFINITIONS = json.loads(TEXT)["definitions"]
MOVE = {"steer": 0.5, "throttle": 1}
LOADOUT = {"chassis": "heavy", "tyres": "road", "weapons": [{"weapon": "rocket", "mount": "front"}]}
REQUESTS = [
    {"type": "hello", "protocol": 1, "name": "ann", "token": "t", "key": "k", "pushes": ["chat"]},
    {"type": "list", "after": "a", "limit": 5},
    {"type": "matches", "after": "a", "limit": 5},
    {"type": "create", "map": "square", "cars": 2, "players": 1, "turns": 5, "once": "o",
     "private": True, "entries": [LOADOUT | {"driver": "ace", "team": "red"}]},
    {"type": "join", "match": "m", "invite": "i", "name": "ann", "team": "1", "loadout": LOADOUT},
    {"type": "quick_play", "setup": "duel", "name": "ann", "loadout": LOADOUT},
    {"type": "watch", "match": "m", "invite": "i"},
    {"type": "orders", "turn": 1, "car": "1", "move": MOVE, "fire": [{"weapon": 0, "target": "2"}]},
    {"type": "orders", "turn": 1, "via": [[1, 2]], "append": True, "wait": ["attack"]},
    {"type": "preview", "car": "1", "moves": [MOVE]},
    {"type": "overlay", "area": [0, 0, 9, 9], "goal": [1, 1], "drivers": False},
    {"type": "chat", "text": "hi", "to": "team"},
]
SLIPS = [None, "", "é" * 64, "é" * 65, "😀" * 256, "😀" * 257, "a\n", "\x9b", "\xa0", "Û",
         -1, 0.5, 1e12, [], {}, True]


def validator(name, text=TEXT, **options):
    schema = json.loads(text, **options)
    return jsonschema.Draft7Validator({"definitions": schema["definitions"],
                                       "$ref": f"#/definitions/{name}"})


def closed(schema):
    """The schema lets later servers add members. Here it must name all that this one sends."""
    is_object = schema.get("type") == "object" and "properties" in schema
    return {"additionalProperties": False} | schema if is_object else schema


MESSAGES = {name.removeprefix("message."): validator(name, object_hook=closed)
            for name in DEFINITIONS if name.startswith("message.")}


def check(message):
    MESSAGES[message["type"]].validate(message)
    return message


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else (
        enumerate(value) if isinstance(value, list) else ())
    for key, child in children:
        yield (*path, key)
        yield from places_in(child, (*path, key))
    if isinstance(value, dict):
        yield (*path, "unheard_of")


def with_slip(request, path, slip):
    changed = holder = copy.deepcopy(request)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = slip
    return changed


class Description(harness.ServerTest):
    def test_the_generated_files_are_up_to_date(self):
        subprocess.run([sys.executable, "-B", harness.ROOT / "tools/protocol/generate.py",
                        "--check"], check=True)

    def test_it_has_the_codes_events_and_requests_that_the_server_has(self):
        self.assertEqual(set(DEFINITIONS["error_code"]["enum"]), codes_under("Errors"))
        self.assertEqual(set(DEFINITIONS["notice_code"]["enum"]), codes_under("Notices"))
        source = (harness.ROOT / "include/wreckon/sim/outcome.hpp").read_text()
        events = re.sub(r"//.*", "", source).split("CLASS(EventType,")[1].split(")")[0]
        self.assertEqual({f"#/definitions/{name}_event" for name in re.findall(r"\w+", events)},
                         {event["$ref"] for event in DEFINITIONS["game_event"]["anyOf"]})
        source = (harness.ROOT / "src/protocol/requests.cpp").read_text()
        self.assertEqual({f"request.{name}" for name in re.findall(r'>\("(\w+)"\),', source)},
                         {name for name in DEFINITIONS if name.startswith("request.")})

    def test_the_schema_and_the_server_take_the_same_requests(self):
        # Before a hello, a request is read and then refused, so only its form counts.
        server = self.serve("--max-rate", 1_000_000)
        stranger, player = server.connect(), server.player()
        disagreements = []
        for request in REQUESTS:
            schema = validator(f"request.{request['type']}")
            client = player if request["type"] == "hello" else stranger
            for path in set(places_in(request)) - {("type",)}:
                for slip in SLIPS:
                    changed = with_slip(request, path, slip)
                    client.write(json.dumps(changed).encode())
                    is_read = client.reply()["code"] in ("hello_required", "already_greeted")
                    if is_read != schema.is_valid(changed):
                        disagreements.append((request["type"], path, repr(slip)[:9], is_read))
        self.assertFalse(disagreements)

    def test_it_describes_the_shipped_content(self):
        player = self.serve("--paths", harness.ROOT / "data/paths").player()
        check(player.ask("catalogue"))
        check(player.ask("list"))
        check(player.ask("map", name="pit"))
