"""Nothing that a client was told is lost."""

import resource
import time

import harness
import trials


class Journal(harness.ServerTest):
    def test_kills_at_random_moments_lose_nothing_and_change_no_result(self):
        self.assertGreater(trials.kill_server(self.folder, kills=8, tables=3)["turns"], 0)

    def test_a_match_resumes_with_its_orders_its_own_map_and_its_deadline(self):
        server = self.serve()
        match, (ann, bob) = server.table(2, deadline_ms=600_000)
        ann.order(1, steer=0.25)
        before = ann.ask("sync")
        server.kill()
        (server.paths / "square.json").unlink()

        again = self.serve().player(token=ann.welcome["token"])
        self.assertEqual(again.welcome["matches"], [match])
        after = again.ask("join", match=match)
        self.assertEqual(after["orders"], before["orders"])
        self.assertEqual(after["orders"][0]["move"]["steer"], 0.25)
        self.assertEqual(after["state"]["cars"], before["state"]["cars"])
        self.assertEqual(again.ask("map")["version"], before["state"]["map"]["version"])
        self.assertGreater(after["remaining_ms"], 500_000)

    def test_orders_survive_a_kill_however_often_one_was_replaced(self):
        server = self.serve()
        match, players = server.table(3, deadline_ms=0)
        players[0].order(1, steer=-1)
        for hundredths in range(101):
            players[1].order(1, steer=hundredths / 100)
        server.kill()

        server = self.serve()
        for player, steer in zip(players, (-1, 1)):
            snapshot = server.player(token=player.welcome["token"]).ask("join", match=match)
            self.assertEqual(snapshot["orders"][0]["move"]["steer"], steer)

    def test_frequent_restarts_do_not_hold_off_a_deadline(self):
        server = self.serve()
        match, (ann,) = server.table(1, deadline_ms=3000)

        def turn_after_restart():
            nonlocal server
            server.kill()
            server = self.serve()
            snapshot = server.player(token=ann.welcome["token"]).ask("join", match=match)
            time.sleep(0.3)
            return snapshot["turn"]

        harness.wait_until(lambda: turn_after_restart() > 1, "the deadline")

    def fill_disk(self, server):
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        written = (self.folder / "state/journal.db-wal").stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (written, limits[1]))
        return limits

    def test_with_the_disk_full_replies_keep_their_order_and_take_little_memory(self):
        server = self.serve()
        _, (ann, _) = server.table(2, cars=100)
        limits = self.fill_disk(server)
        before_kib = server.memory_kib()
        kinds = ["orders", "ping"] + ["sync"] * 1900
        ann.socket.sendall(b"".join(b'{"type":"%s","turn":1,"id":%d}\n' % (kind.encode(), number)
                                    for number, kind in enumerate(kinds)))
        ann.expect("notice", code="paused")
        ann.send("ping", id=len(kinds))
        self.assertLess(server.memory_kib() - before_kib, 20_000)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.assertEqual([ann.reply()["id"] for _ in range(len(kinds) + 1)],
                         list(range(len(kinds) + 1)))

    def test_a_full_disk_pauses_play_until_there_is_room(self):
        server = self.serve()
        match, (ann,) = server.table(1)
        limits = self.fill_disk(server)

        ann.send("orders", turn=1, move={"steer": 0, "throttle": 1})
        notice = ann.receive()
        self.assertEqual(notice["code"], "paused")
        self.assertIn("the journal cannot be written", notice["message"])
        self.assertEqual(server.get("/readyz")[0], 503)
        self.assertEqual(server.get("/healthz")[0], 200)

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.assertEqual(ann.reply()["type"], "ack")
        ann.expect("turn", turn=1)
        self.assertEqual(server.get("/readyz")[0], 200)

    def test_a_second_server_on_the_folder_is_refused(self):
        self.serve()
        with self.assertRaisesRegex(RuntimeError, "in use by another Wreckon server"):
            self.serve()

    def test_the_default_folder_is_the_users_own(self):
        home = {"HOME": str(self.folder), "XDG_STATE_HOME": ""}
        match, _ = self.serve("--state", "", env=home).table(1)
        self.assertTrue((self.folder / ".local/state/wreckon/journal.db").exists())
        self.assertIn(match, harness.run("replay", env=home).stdout)
