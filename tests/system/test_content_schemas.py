"""The published schemas, the shipped files, the manual and the program agree."""

import json
import re

import jsonschema

import harness


def validator(name):
    schema = json.loads((harness.ROOT / f"schemas/{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def examples(page, language):
    text = (harness.ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


class Schemas(harness.ServerTest):
    def checked(self, name, text):
        (self.folder / name).write_text(text)
        return harness.run("check", self.folder / name)

    def test_shipped_files_are_valid(self):
        catalogue = (harness.ROOT / "data/catalogue.json").read_text()
        validator("catalogue").validate(json.loads(catalogue))
        for file in (harness.ROOT / "data/paths").iterdir():
            if file.suffix == ".lua":
                continue
            with self.subTest(file.name):
                native = file.suffix == ".json"
                text = file.read_text() if native else harness.run("convert", file).stdout
                validator("path-file").validate(json.loads(text))

    def test_the_examples_in_the_manual_are_sound(self):
        for language, name in (("json", "a.json"), ("csv", "b.csv"), ("text", "c.txt")):
            self.assertTrue(texts := examples("path-files.md", language))
            for text in texts:
                with self.subTest(text):
                    result = self.checked(name, text)
                    self.assertEqual(result.returncode, 0, result.stdout)
                    native = harness.run("convert", self.folder / name).stdout
                    validator("path-file").validate(json.loads(native))

    def test_the_schema_and_the_program_refuse_the_same_mistakes(self):
        road = {"waypoints": [[0, 0], [90, 0]]}
        for keys in ({"format": 2}, {"repeat": [90, 90]}, {"ground": "lava"}, {"spawns": [{}]},
                     {"paths": {"a": road | {"widht": 9}}}, {"paths": {"a": road | {"width": 0}}},
                     {"obstacles": [{}]}, {"wilderness": {"waves": {"count": 1.5}}}):
            with self.subTest(keys):
                document = harness.SQUARE | keys
                self.assertFalse(validator("path-file").is_valid(document))
                self.assertEqual(self.checked("m.json", json.dumps(document)).returncode, 1)
