"""The installed program, away from the checkout."""

import gzip
import json
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import harness

BUILD = Path(harness.PROGRAM).parent


def tool(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), check=True, capture_output=True, text=True,
                          **options).stdout


class Package(harness.ServerTest):
    def check_installation(self, prefix):
        program = prefix / "bin/wreckon"
        shipped = prefix / "share/wreckon"
        result = tool(program, "simulate", "arena", "--turns", 3, "--json", cwd=self.folder)
        self.assertEqual(json.loads(result)["turns"], 3)
        for name in ("lib/systemd/system/wreckon.service", "share/doc/wreckon/docs/storage.md"):
            self.assertTrue((prefix / name).is_file(), name)
        manual = gzip.decompress((prefix / "share/man/man1/wreckon.1.gz").read_bytes()).decode()
        for part in (".SS wreckon admin kick", r"\-\-max\-cars N", "WRECKON_MAX_CARS"):
            self.assertIn(part, manual)
        self.assertNotIn("nats", manual)

        (shipped / "web/index.html").write_text("the installed page")
        with mock.patch.object(harness, "PROGRAM", str(program)):
            server = self.serve("--config", shipped / "wreckon.conf", "--paths", shipped / "paths")
        self.assertEqual(server.get("/"), (200, "the installed page"))
        server.table(1, map="arena")[1][0].order(1)

    def test_an_installation_works_wherever_it_is_moved(self):
        tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.check_installation((self.folder / "first").rename(self.folder / "moved"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's dpkg-dev")
    def test_the_deb_names_its_libraries_and_works_unpacked(self):
        tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "package")
        (deb,) = (self.folder / "package").glob("wreckon_*.deb")
        self.assertIn("libsqlite3-0", tool("dpkg-deb", "--field", deb, "Depends"))
        tool("dpkg-deb", "--extract", deb, self.folder / "root")
        self.check_installation(self.folder / "root/usr")

    def test_a_program_outside_the_tree_builds_on_the_installed_library(self):
        tool("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        source = shutil.copytree(harness.ROOT / "examples/offline", self.folder / "source")
        build = self.folder / "build"
        tool("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        tool("cmake", "--build", build)
        said = tool(build / "offline", self.folder / "duel.jsonl")
        lines = map(json.loads, (self.folder / "duel.jsonl").read_text().splitlines())
        turns = [line for line in lines if line.get("type") == "turn"]
        verdict = "won" if turns[-1]["patch"]["result"]["winners"] == ["1"] else "did not win"
        self.assertEqual(said, f"the bot {verdict} in {len(turns)} turns\n")
        events = {(event["type"], event["car"]) for turn in turns for event in turn["events"]}
        self.assertIn(("hit", "1"), events)

    def test_the_example_config_names_only_real_options(self):
        options = harness.run("serve", "--help").stdout
        lines = (harness.ROOT / "packaging/wreckon.conf").read_text().splitlines()
        names = [line[1:].split()[0] for line in lines if line[:1] == "#" and line[1:2].isalpha()]
        self.assertTrue(names)
        for name in names:
            self.assertIn(f"--{name} ", options)
