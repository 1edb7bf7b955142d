"""docs/protocol.md tells the truth."""

import json
import re

import harness

PAGE = (harness.ROOT / "docs/protocol.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def source_in(folder):
    return "".join(file.read_text() for file in (harness.ROOT / folder).rglob("*.[ch]pp"))


def codes_under(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE))))


class ProtocolPage(harness.ServerTest):
    def test_the_session_to_paste_gets_the_answers_shown(self):
        client = self.serve("--paths", harness.ROOT / "data/paths").connect()
        sessions = list(zip(blocks("jsonl"), blocks("text"), strict=True))
        self.assertTrue(sessions)
        for pasted, answers in sessions:
            client.socket.sendall(pasted.encode())
            for answer in answers.splitlines():
                pattern = ".*".join(map(re.escape, answer.split("…")))
                self.assertRegex(client.read().decode(), f"^{pattern}$")

    def test_the_example_setup_creates_a_match_and_simulates(self):
        [setup] = blocks("json")
        player = self.serve("--paths", harness.ROOT / "data/paths").player()
        player.write(setup.replace("\n", "").encode())
        self.assertEqual(player.reply()["type"], "created")
        (self.folder / "setup.json").write_text(setup)
        done = harness.run("simulate", "arena", "--setup", self.folder / "setup.json",
                           "--turns", 3, "--json")
        self.assertEqual(len(json.loads(done.stdout)["cars"]), 4, done.stderr)

    def test_the_codes_listed_are_those_in_the_source(self):
        source = source_in("src")
        listed = codes_under("Errors") | codes_under("Notices")
        sent = re.findall(r'\b(?:Refusal|refused_as)\(\s*"(\w+)"', source)
        sent += re.findall(r'\b(?:Error|Notice|announce|drop|evict|dismiss\w*)\(?{\s*"(\w+)"',
                           source_in("src/server"))
        self.assertGreater(len(sent), 30)
        self.assertEqual(set(sent) - listed, {"already_finished"})  # on the admin address alone
        self.assertEqual({code for code in listed if f'"{code}"' not in source}, set())
