"""Reads schemas/protocol.types, whose first lines give its notation, into JSON Schema shapes."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

# As in JSON Schema, but that "$ref" holds a bare name.
Shape = dict[str, Any]

TOKEN = re.compile(r"""\s+|(?P<token>\#\#.*|"[^"]*"|/\^\S*\$/|catalogue\(\S*?\)|-?\d+|\w+"""
                   r"""|\.\.\.?|->|[^\s\#])|\#.*""")
PLAIN: dict[str, Shape] = {
    "int": {"type": "integer"}, "number": {"type": "number"}, "string": {"type": "string"},
    "boolean": {"type": "boolean"}, "object": {"type": "object"}, "null": {"type": "null"},
    "line": {"type": "string", "not": {"pattern": r"[\u0000-\u001f\u007f-\u009f]"}},
    "any": {}, "true": {"const": True}}
BOUNDS = {"integer": ("minimum", "maximum"), "number": ("minimum", "maximum"),
          "string": ("minLength", "maxLength"), "array": ("minItems", "maxItems")}
COMMON_MEMBERS: dict[str, Shape] = {
    "request": {"id": {}}, "reply": {"id": {}}, "push": {}, "event": {"t": {"$ref": "Share"}}}
# Rules between the members of a catalogue file, which no type can state.
FILE_RULES = ("if", "then", "else", "default", "$schema", "$defs", "title")


@dataclass
class Description:
    shapes: dict[str, Shape] = field(default_factory=dict)
    # Each kind's names, by their "type".
    kinds: dict[str, dict[str, str]] = field(
        default_factory=lambda: {kind: {} for kind in COMMON_MEMBERS})
    replies: dict[str, Shape] = field(default_factory=dict)


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def union_of(names: list[str]) -> Shape:
    return {"anyOf": [{"$ref": name} for name in names]}


class Reader:
    def __init__(self, text: str, catalogue: Shape) -> None:
        self.tokens = [(found["token"], text.count("\n", 0, found.start()) + 1)
                       for found in TOKEN.finditer(text) if found["token"]][::-1]
        self.line = 1
        self.catalogue = catalogue
        self.catalogue_names: dict[str, str] = {}
        self.description = Description()

    def read(self) -> Description:
        while self.tokens:
            comment = self.comment()
            name, shape = self.definition()
            if name in self.description.shapes:
                self.fail(f"{name} is defined twice")
            self.description.shapes[name] = comment | shape
        kinds = self.description.kinds
        for name, kind in (("Request", "request"), ("Reply", "reply"), ("Push", "push"),
                           ("GameEvent", "event")):
            self.description.shapes[name] = union_of(list(kinds[kind].values()))
        self.description.shapes["Message"] = union_of(["Reply", "Push"])
        return self.description

    def definition(self) -> tuple[str, Shape]:
        word = self.take()
        if word not in self.description.kinds:
            self.expect("=")
            if part := re.fullmatch(r"catalogue\((.*)\)", self.peek()):
                self.catalogue_names["#" + part[1]] = word
            return word, self.union()
        kind = self.take()
        name = pascal_case(f"{kind}_{word}") if word in ("request", "event") else self.take()
        if word == "request":
            self.expect("->")
            self.description.replies[kind] = self.union()
        self.description.kinds[word][kind] = name
        shape = self.single()
        shape["properties"] = {"type": {"const": kind}} | COMMON_MEMBERS[word] | shape["properties"]
        shape["required"] = ["type", *(["t"] if word == "event" else []), *shape["required"]]
        return name, shape

    def union(self) -> Shape:
        choices = [self.lists()]
        while self.skip("|"):
            choices.append(self.lists())
        if len(choices) == 1:
            return choices[0]
        if all("const" in choice for choice in choices):
            return {"enum": [choice["const"] for choice in choices]}
        return {"anyOf": choices}

    def lists(self) -> Shape:
        shape = self.single()
        while self.skip("["):
            shape = self.bounded({"type": "array", "items": shape}, "]")
        return shape

    def single(self) -> Shape:
        token = self.take()
        if token in PLAIN:
            shape = dict(PLAIN[token])
            return self.bounded(shape, ")") if self.skip("(") else shape
        if token == "(":
            shape = self.union()
            self.expect(")")
            return shape
        if token == "[":
            items = [self.union()]
            while self.skip(","):
                items.append(self.union())
            self.expect("]")
            return {"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}
        if token == "exact":
            return self.single() | {"additionalProperties": False}
        if token == "{":
            return self.mapping() if self.skip("[") else self.members()
        if token.startswith("/"):
            return {"type": "string", "pattern": token[1:-1]}
        if token.startswith("catalogue("):
            return self.from_catalogue("#" + token.removeprefix("catalogue(")[:-1])
        if token[0] == '"' or token.isdigit():
            return {"const": json.loads(token)}
        if not token[0].isupper():
            self.fail(f"expected a type, not {token}")
        return {"$ref": token}

    def bounded(self, shape: Shape, closing: str) -> Shape:
        least, most = BOUNDS[shape["type"]]
        if not self.skip(closing):
            shape[least] = int(self.take())
            self.expect("..")
            if self.peek() != closing:
                shape[most] = int(self.take())
            self.expect(closing)
        return shape

    def mapping(self) -> Shape:
        key = self.single()
        self.expect("]")
        self.expect(":")
        shape = {"type": "object", "propertyNames": key, "additionalProperties": self.union()}
        self.expect("}")
        return shape

    def members(self) -> Shape:
        members: Shape = {}
        required: list[str] = []
        while not self.skip("}"):
            comment = self.comment()
            if self.skip("..."):
                other = self.single()
                other = self.description.shapes[other["$ref"]] if "$ref" in other else other
                members |= other["properties"]
                required += other.get("required", [])
            else:
                name = self.take()
                if not self.skip("?"):
                    required.append(name)
                if not self.skip("!"):
                    self.expect(":")
                    members[name] = comment | self.union()
            self.skip(",")
        return {"type": "object", "properties": members, "required": list(dict.fromkeys(required))}

    def from_catalogue(self, pointer: str) -> Shape:
        part = self.catalogue
        for key in pointer.split("/")[1:]:
            part = part[key]
        return self.as_sent(part)

    def as_sent(self, part: Shape) -> Shape:
        if "$ref" in part:
            name = self.catalogue_names.get(part["$ref"])
            return {"$ref": name} if name else self.from_catalogue(part["$ref"])
        shape = {key: value for key, value in part.items() if key not in FILE_RULES}
        choices = shape.pop("oneOf", None)
        if "properties" in shape:
            shape.pop("additionalProperties", None)
            shape["properties"] = {name: self.as_sent(member)
                                   for name, member in shape["properties"].items()}
        elif choices:
            shape["anyOf"] = [self.as_sent(choice) for choice in choices]
        for key in ("items", "additionalProperties"):
            if key in shape:
                shape[key] = self.as_sent(shape[key])
        return shape

    def comment(self) -> Shape:
        lines = []
        while self.peek().startswith("##"):
            lines.append(self.take()[2:].strip())
        return {"description": " ".join(lines)} if lines else {}

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self) -> str:
        if not self.tokens:
            self.fail("it ends too soon")
        token, self.line = self.tokens.pop()
        return str(token)

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()) != token:
            self.fail(f"expected {token}, not {found}")

    def fail(self, message: str) -> NoReturn:
        raise SystemExit(f"schemas/protocol.types:{self.line}: {message}")
