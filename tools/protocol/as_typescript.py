"""Writes the description as TypeScript types."""

import json

from description import Description, Shape

PLAIN_TYPES = {"integer": "number", "object": "Record<string, unknown>", None: "unknown"}


def doc_comment(shape: Shape, indent: str) -> str:
    return f"{indent}/** {shape['description']} */\n" if "description" in shape else ""


def type_of(shape: Shape, indent: str = "") -> str:
    if "$ref" in shape:
        return str(shape["$ref"])
    if "const" in shape or "enum" in shape:
        return " | ".join(map(json.dumps, shape.get("enum") or [shape["const"]]))
    if "anyOf" in shape:
        return " | ".join(type_of(choice, indent) for choice in shape["anyOf"])
    if isinstance(shape.get("items"), list):
        return f"[{', '.join(type_of(item, indent) for item in shape['items'])}]"
    if "items" in shape:
        item = type_of(shape["items"], indent)
        return f"({item})[]" if {"anyOf", "enum"} & shape["items"].keys() else f"{item}[]"
    if "properties" in shape:
        inner = indent + "  "
        members = [f"{doc_comment(member, inner)}{inner}{name}"
                   f"{'' if name in shape.get('required', []) else '?'}: {type_of(member, inner)};"
                   for name, member in shape["properties"].items()]
        return "\n".join(["{", *members, indent + "}"])
    if "additionalProperties" in shape:
        return f"Record<string, {type_of(shape['additionalProperties'], indent)}>"
    return str(PLAIN_TYPES.get(shape.get("type"), shape.get("type")))


def write_typescript(description: Description) -> str:
    replies = {"description": "Each request's reply, unless it is refused or redirected.",
               "properties": description.replies, "required": list(description.replies)}
    parts = ["// Generated from schemas/protocol.types by tools/protocol/generate.py.\n"]
    for name, shape in (description.shapes | {"Replies": replies}).items():
        parts.append(f"{doc_comment(shape, '')}export type {name} = {type_of(shape)};\n")
    return "\n".join(parts)
