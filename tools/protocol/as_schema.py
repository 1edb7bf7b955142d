"""Writes the description as a JSON Schema."""

import json
import re

from description import Description, Shape


def write_schema(description: Description) -> str:
    keys = {name: re.sub(r"\B([A-Z])", r"_\1", name).lower() for name in description.shapes}
    for kind, prefix in (("request", "request"), ("reply", "message"), ("push", "message")):
        keys |= {name: f"{prefix}.{type_}" for type_, name in description.kinds[kind].items()}

    def convert(shape: Shape, is_request: bool = False) -> Shape:
        if "$ref" in shape:
            return {"$ref": f"#/definitions/{keys[shape['$ref']]}"}
        schema = {key: value for key, value in shape.items() if value != []}
        for key in ("anyOf", "items", "propertyNames", "additionalProperties"):
            if isinstance(schema.get(key), list):
                schema[key] = [convert(each) for each in schema[key]]
            elif isinstance(schema.get(key), dict):
                schema[key] = convert(schema[key])
        # To the server, a member that is null is absent.
        is_exact = shape.get("additionalProperties") is False
        if is_exact:
            schema["additionalProperties"] = {"type": "null"}
        if "properties" in shape:
            takes_null = is_request or is_exact
            schema["properties"] = {
                name: {"anyOf": [convert(member), {"type": "null"}]}
                if takes_null and member and name not in shape["required"] else convert(member)
                for name, member in shape["properties"].items()}
        return schema

    requests = description.kinds["request"].values()
    definitions = ",\n".join(
        f"    {json.dumps(keys[name])}: {json.dumps(convert(shape, name in requests))}"
        for name, shape in description.shapes.items())
    head = json.dumps({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Generated from protocol.types by tools/protocol/generate.py.",
        "title": "Wreckon protocol 1",
        "description": "One line over TCP, or one text frame over WebSocket. Later servers may add "
                       "types and fields, which clients ignore.",
        "anyOf": [{"$ref": "#/definitions/request"}, {"$ref": "#/definitions/message"}]}, indent=2)
    return f'{head[:-2]},\n  "definitions": {{\n{definitions}\n  }}\n}}\n'
