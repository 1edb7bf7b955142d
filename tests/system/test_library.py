"""The server keeps its maps in step with their folder."""

import json
import os
import shutil
import signal

import harness
import saving
from saving import ring


class Library(harness.ServerTest):
    def start(self, *arguments):
        self.server = self.serve(*arguments)
        self.lobby = self.server.player()
        self.file = self.server.paths / "ring.json"

    def await_edition(self, edition, name="ring"):
        harness.wait_until(lambda: saving.edition_of(self.lobby, name=name) == edition,
                           f"edition {edition} of {name}")

    def await_log(self, text):
        harness.wait_until(lambda: text in self.server.log(), text)

    def test_every_style_of_saving_is_seen(self):
        self.start()
        styles = (*saving.STYLES, saving.like_kubernetes, saving.in_place)
        for edition, save in enumerate(styles):
            save(self.file, ring(edition))
            self.await_edition(edition)

    def test_a_template_and_its_tileset_are_watched_wherever_they_are(self):
        self.start()
        art = self.folder / "art"
        (self.server.paths / "yard.tmx").write_text(
            f'<map><objectgroup><object template="{art}/rock.tx" x="9" y="9"/></objectgroup></map>')
        self.await_log("rock.tx")
        art.mkdir()
        (art / "rock.tx").write_text('<template><tileset firstgid="1" source="rocks.json"/>'
                                     '<object gid="1" type="obstacle"/></template>')
        self.await_log("rocks.json")
        for loads, size in enumerate((8, 16, 32), 1):
            tileset = {"type": "tileset", "tilewidth": size, "tileheight": size}
            saving.STYLES[loads](art / "rocks.json", json.dumps(tileset))
            harness.wait_until(lambda: self.server.log().count("loaded map yard") == loads)

    def test_the_log_tells_once_of_a_file_that_looks_like_a_map_and_is_not_read(self):
        self.start()
        (self.server.paths / "town.kml").write_text("<kml/>")
        (self.server.paths / "art.json").write_text('{"type": "tileset"}')
        self.await_log("town.kml: this looks like a map, but is not read")
        self.file.write_text(ring(1))
        self.await_edition(1)
        self.assertEqual(self.server.log().count("town.kml"), 1)
        self.assertNotIn("art.json", self.server.log())

    def test_files_may_come_be_renamed_and_go(self):
        self.start()
        self.file.write_text(ring(1))
        self.await_edition(1)
        renamed = self.file.rename(self.file.with_name("other.json"))
        self.await_edition(1, "other")
        self.await_edition(None)
        renamed.unlink()
        self.await_edition(None, "other")

    def test_the_last_good_version_outlasts_a_slow_broken_save(self):
        self.start()
        self.file.write_text(ring(1))
        self.await_edition(1)
        self.file.unlink()
        self.await_edition(None)
        self.file.write_text("{\n\nnonsense")
        self.await_log("ring.json:3: not valid JSON")
        self.assertEqual(saving.edition_of(self.lobby, name="ring"), 1)

    def test_two_files_with_one_name_change_nothing_until_one_goes(self):
        self.start()
        self.file.write_text(ring(1))
        self.await_edition(1)
        self.file.with_suffix(".tmj").write_text(ring(2))
        self.await_log("have one map name")
        self.assertEqual(saving.edition_of(self.lobby, name="ring"), 1)
        self.file.unlink()
        self.await_edition(2)

    def test_a_pipe_or_a_dead_link_harms_no_other_map(self):
        self.start()
        os.mkfifo(self.server.paths / "pipe.json")
        (self.server.paths / "loop.json").symlink_to("loop.json")
        self.file.write_text(ring(1))
        self.await_edition(1)
        self.await_log("not a regular file")

    def test_the_folder_itself_may_be_replaced_and_a_link_may_lead_elsewhere(self):
        self.start()
        shutil.rmtree(self.server.paths)
        self.await_log("cannot list maps")
        elsewhere = self.folder / "work" / "draft.json"
        elsewhere.parent.mkdir()
        elsewhere.write_text(ring(1))
        self.server.paths.mkdir()
        self.file.symlink_to(elsewhere)
        self.await_edition(1)
        for edition, save in enumerate((saving.in_place, saving.like_vim), 2):
            save(elsewhere, ring(edition))
            self.await_edition(edition)

    def test_a_match_keeps_its_catalogue_but_follows_its_map(self):
        catalogue = self.folder / "cars.json"
        shutil.copy(harness.ROOT / "data/catalogue.json", catalogue)
        self.start("--catalogue", catalogue)
        self.file.write_text(ring(1))
        self.await_edition(1)
        watcher = self.server.player()
        watcher.ask("watch", match=watcher.create(map="ring", laps=1000, pace_ms=20))
        old = watcher.ask("catalogue")["version"]

        changed = json.loads(catalogue.read_text())
        changed["chassis"]["reference"]["mass_kg"] = 1300
        catalogue.write_text(json.dumps(changed))
        self.server.process.send_signal(signal.SIGHUP)
        harness.wait_until(lambda: self.lobby.ask("catalogue")["version"] != old)
        self.file.write_text(ring(2))
        harness.wait_until(lambda: saving.edition_of(watcher) == 2)
        self.assertEqual(watcher.ask("catalogue")["version"], old)

    def test_matches_play_on_through_a_storm_of_saves(self):
        storm = saving.weather_storm(self.serve(), saves=120, matches=2)
        self.assertGreater(storm.versions_driven, 1)
