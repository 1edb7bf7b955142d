"""Checks what the admin address takes and gives against schemas/admin.openapi.yaml."""

import json

import harness
import jsonschema
import yaml

DOCUMENT = yaml.safe_load((harness.ROOT / "schemas/admin.openapi.yaml").read_text())
PROTOCOL = json.loads((harness.ROOT / "schemas/protocol.schema.json").read_text())


def check(value, holder):
    """`holder` is a request body or a response, or a reference to one."""
    if "$ref" in holder:
        kind, name = holder["$ref"].split("/")[-2:]
        holder = DOCUMENT["components"][kind][name]
    # As one document, so that every reference is local.
    text = json.dumps({"allOf": [holder["content"]["application/json"]["schema"]],
                       "components": DOCUMENT["components"]})
    schema = json.loads(text.replace("protocol.schema.json#", "#"))
    jsonschema.Draft7Validator(schema | {"definitions": PROTOCOL["definitions"]}).validate(value)


def check_request(path, body):
    check(body, DOCUMENT["paths"][path]["post"]["requestBody"])


def check_answer(path, body, status=200):
    responses = DOCUMENT["paths"][path]["post"]["responses"]
    check(body, responses.get(str(status), responses["default"]))


def check_webhook(body):
    check(body, DOCUMENT["webhooks"]["report"]["post"]["requestBody"])
