"""Writes the description as Python types."""

import json
import keyword
import textwrap

from description import Description, Shape, pascal_case

HEAD = '''"""Generated from schemas/protocol.types by tools/protocol/generate.py."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
'''
PLAIN_TYPES = {"integer": "int", "number": "float", "string": "str", "boolean": "bool",
               "null": "None", "object": "dict[str, Any]", None: "Any"}


def wrapped(text: str, indent: str, then: str) -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=then,
                         break_long_words=False, break_on_hyphens=False) + "\n"


def comment_on(shape: Shape, indent: str) -> str:
    text = shape.get("description")
    return wrapped(text, indent + "# ", indent + "# ") if text else ""


class Writer:
    """Writes each type after those that it uses, and names the objects that have no name."""

    def __init__(self, description: Description) -> None:
        self.shapes = description.shapes
        self.written: dict[str, str] = {}

    def define(self, name: str, shape: Shape) -> str:
        if name not in self.written:
            write = self.typed_dict if "properties" in shape else self.alias
            self.written[name] = comment_on(shape, "") + write(name, shape)
        return name

    def alias(self, name: str, shape: Shape) -> str:
        value = self.type_of(shape, name)
        if len(name + value) < 80:
            return f"{name}: TypeAlias = {value}\n"
        opening, rest = ("Literal[", value[8:]) if "enum" in shape else ("(", value + ")")
        return f"{name}: TypeAlias = {opening}\n" + wrapped(rest, "    ", "    ")

    def typed_dict(self, name: str, shape: Shape) -> str:
        is_plain = all(key.isidentifier() and not keyword.iskeyword(key)
                       for key in shape["properties"])
        lines = []
        for key, member in shape["properties"].items():
            value = self.type_of(member, name + pascal_case(key))
            value = value if key in shape.get("required", []) else f"NotRequired[{value}]"
            lines += [comment_on(member, "    "),
                      f"    {key}: {value}\n" if is_plain else f'    "{key}": {value},\n']
        if is_plain:
            return f"class {name}(TypedDict):\n" + "".join(lines)
        return f'{name} = TypedDict("{name}", {{\n' + "".join(lines) + "})\n"

    def type_of(self, shape: Shape, name: str) -> str:
        if "$ref" in shape:
            return self.define(shape["$ref"], self.shapes[shape["$ref"]])
        if "const" in shape or "enum" in shape:
            values = shape.get("enum") or [shape["const"]]
            return f"Literal[{json.dumps(values)[1:-1] if values[0] is not True else True}]"
        if "anyOf" in shape:
            return " | ".join(self.type_of(choice, tag_of(choice) + name)
                              for choice in shape["anyOf"])
        if isinstance(shape.get("items"), list):
            # JSON gives lists, and never tuples.
            return f"list[{self.type_of(shape['items'][0], name)}]"
        if "items" in shape:
            return f"list[{self.type_of(shape['items'], name + 'Item')}]"
        if "properties" in shape:
            if name in self.shapes:
                raise SystemExit(f"{name} names both a type and a member's type")
            return self.define(name, {k: v for k, v in shape.items() if k != "description"})
        if "additionalProperties" in shape:
            return f"dict[str, {self.type_of(shape['additionalProperties'], name + 'Item')}]"
        return PLAIN_TYPES[shape.get("type")]


def tag_of(choice: Shape) -> str:
    """The constant that tells one object of a union from the others."""
    members = choice.get("properties", {}).values()
    return "".join(pascal_case(member["const"]) for member in members if "const" in member)


def write_python(description: Description) -> str:
    writer = Writer(description)
    for name, shape in description.shapes.items():
        writer.define(name, shape)
    return "\n\n".join([HEAD, *writer.written.values()])
