"""The docs link up, and the tutorials do what they say."""

import json
import re
import shlex
import subprocess
import sys
import unittest

import harness

DOCS = harness.ROOT / "docs"
PAGES = [*harness.ROOT.glob("*.md"), *DOCS.rglob("*.md")]


def prose(page):
    return re.sub(r"^ *```.*?```", "", page.read_text(), flags=re.S | re.M)


def links(page):
    """Each link within the project, as a file and a heading."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, heading = target.partition("#")
        yield (page.parent / file).resolve() if file else page, heading


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", prose(page), re.M)}


def blocks(tutorial, language):
    text = (DOCS / "tutorials" / tutorial).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


class Links(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        broken = [f"{page.name}: {file.name}#{heading}" for page in PAGES
                  for file, heading in links(page)
                  if not file.exists() or (heading and heading not in anchors(file))]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        listed = {file for file, _ in links(harness.ROOT / "README.md")}
        self.assertEqual(set(DOCS.rglob("*.md")) - listed, set())


class Tutorials(harness.ServerTest):
    def save(self, name, text):
        (self.folder / "maps").mkdir(exist_ok=True)
        (self.folder / "maps" / name).write_text(text)

    def follow(self, commands, status=0):
        """Gives what the commands printed."""
        printed = ""
        for command in commands.splitlines():
            done = subprocess.run([harness.PROGRAM, *shlex.split(command)[1:]], cwd=self.folder,
                                  env=harness.environment(), capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
            printed += done.stdout
        return printed

    def test_first_client(self):
        server = self.serve("--paths", harness.ROOT / "data/paths", "--state", "none")
        client = server.connect()
        client.socket.sendall(blocks("first-client.md", "jsonl")[0].encode())
        self.assertEqual([client.receive()["type"] for _ in range(5)],
                         ["welcome", "created", "snapshot", "ack", "turn"])

        [program] = blocks("first-client.md", "python")
        program = program.replace("7777", str(server.ports["tcp"]))
        program = program.replace("players=1", "players=1, seed=1")
        printed = subprocess.check_output([sys.executable, "-c", program], text=True,
                                          timeout=harness.TIME_OUT_S)
        self.assertIn("car 2 was hit", printed)
        self.assertIn("'places'", printed.splitlines()[-1])

    def test_first_map(self):
        circuit, blocked = blocks("first-map.md", "json")
        simulate, check = blocks("first-map.md", "sh")
        self.save("lake.json", circuit)
        self.assertIn("finished", self.follow(simulate))
        self.save("lake.json", blocked)
        self.assertIn(blocks("first-map.md", "text")[0], self.follow(check, status=1))
        self.save("lake.json", blocked.replace("[40, 150, 9]", "[40, 150, 2]"))
        self.assertIn('branch "dirt road"', self.follow(check))

    def test_first_mode(self):
        self.save("yard.json", blocks("first-mode.md", "json")[0])
        scripts = blocks("first-mode.md", "lua")
        self.assertTrue(scripts)
        for script, commands in zip(scripts, blocks("first-mode.md", "sh"), strict=True):
            self.save("king.lua", script)
            self.follow(commands)
            result = json.loads(self.follow("wreckon simulate maps/yard.json --json"))
            self.assertEqual(result["reason"], "score")
            self.assertGreater(max(result["scores"].values()), 0)

    def test_going_live_names_only_real_settings(self):
        options = harness.run("serve", "--help").stdout
        for line in blocks("going-live.md", "ini")[0].splitlines():
            self.assertIn(f"--{line.split()[0]} ", options)
