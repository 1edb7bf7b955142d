"""Running the daemon: settings, signals, logs, metrics and `wreckon admin`."""

import json
import socket

import harness
from cluster import new_certificate


class Settings(harness.ServerTest):
    def config(self, text):
        file = self.folder / "wreckon.conf"
        file.write_bytes(text.encode())
        return file

    def deadline_ms(self, *arguments, **env):
        ann = self.serve("--state", "none", *arguments, env=env).player()
        ann.ask("join", match=ann.ask("create", map="square", cars=2, players=1)["match"])
        ann.order(1)
        return ann.expect("turn")["remaining_ms"]

    def test_a_flag_beats_a_variable_which_beats_the_file(self):
        file = self.config("deadline-ms = 100000\n")
        variable = {"WRECKON_DEADLINE_MS": "200000", "WRECKON_CONFIG": str(file)}
        self.assertEqual(self.deadline_ms(), 30_000)
        self.assertEqual(self.deadline_ms("--config", file), 100_000)
        self.assertEqual(self.deadline_ms(**variable), 200_000)
        self.assertEqual(self.deadline_ms("--deadline-ms", 300_000, **variable), 300_000)

    def test_a_config_file_reads_the_same_however_it_was_typed(self):
        file = self.config('\ufeff# ours\r\n\r\n[serve]\r\n  Deadline_MS=\xa0"100000"  # long\r\n'
                           "demo = false\r\nallow-origin = https://a.example, https://b.example")
        self.assertEqual(self.deadline_ms("--config", file), 100_000)
        server = self.serve("--config", file)
        self.assertEqual(server.websocket(Origin="https://b.example").status, 101)

    def test_a_key_in_the_config_file_is_taken_whole(self):
        for written, key in [('"a b#c,d"', "a b#c,d"), ("a#b;c=", "a#b;c="), ("x y  # z", "x y")]:
            with harness.Server(self.folder, "--config", self.config(f"key = {written}")) as server:
                server.player(key=key)

    def test_only_a_plain_yes_turns_a_switch_on(self):
        for value, is_on in [("true", True), ("false", False), ("no", False)]:
            with harness.Server(self.folder, "--config", self.config(f"demo = {value}"),
                                "--state", "none") as server:
                self.assertEqual("watch the demo" in server.log(), is_on, value)

    def test_a_bad_setting_is_named(self):
        safe = ("serve", "--state", "none", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
        for text, complaint in [("\nmax-car = 3", 'wreckon.conf:2: unknown option "max-car"'),
                                ("threads = many", "wreckon.conf:1: --threads"),
                                ("key = same\nadmin-key = same", "must differ"),
                                ("threads", "wreckon.conf:1: expected"),
                                ('postgres = "a", "b"', "more than one value"),
                                ('allow-origin = ["a"]', "more than one value"),
                                ("allow-origin = games.example", "needs a URL"),
                                ("key = “a”", "straight quotes"),
                                ("# ours\rthreads = many", "wreckon.conf:2:"),
                                ("admin = https://127.0.0.1:0", "needs --tls-cert"),
                                ("public =", "wreckon.conf:1: public must be true"),
                                ("threads = 1\nthreads = 2", "wreckon.conf:2:")]:
            result = harness.run(*safe, "--config", self.config(text))
            self.assertEqual(result.returncode, 1)
            self.assertIn(complaint, result.stderr)
        self.assertEqual(harness.run(*safe, "--threads", 0).returncode, 2)
        self.assertIn("cannot read", harness.run(*safe, "--config", self.folder / "none").stderr)

    def test_a_taken_port_is_an_error(self):
        taken = f"127.0.0.1:{self.serve().ports['tcp']}"
        result = harness.run("serve", "--state", "none", "--listen", taken, "--http", "none")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(f"cannot listen on {taken}", result.stderr)


class Lifetime(harness.ServerTest):
    def test_sigterm_tells_clients_and_a_restart_goes_on(self):
        server = self.serve()
        match, (ann, bob) = server.table(2)
        ann.order(1)
        server.terminate()
        farewell = bob.until_closed()[-1]
        self.assertEqual((farewell["code"], farewell["retry_ms"]), ("shutdown", 2000))
        self.assertEqual(server.process.wait(harness.TIME_OUT_S), 0)
        bob = self.serve().player(token=bob.welcome["token"])
        bob.ask("join", match=match)
        bob.order(1)
        bob.expect("turn", turn=1)

    def test_systemd_hears_of_readiness_liveness_and_stopping(self):
        manager = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(str(self.folder / "notify"))
        manager.settimeout(harness.TIME_OUT_S)
        server = self.serve(env={"NOTIFY_SOCKET": manager.getsockname(), "WATCHDOG_USEC": "90000"})
        self.assertEqual([manager.recv(100) for _ in range(3)],
                         [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"])
        server.terminate()
        while manager.recv(100) != b"STOPPING=1":
            pass
        manager.close()

    def test_json_logs_keep_odd_text_inside_its_line(self):
        server = self.serve("--log-format", "json")
        server.admin("end", 'a"b\nc')
        server.stop()
        entries = [json.loads(line) for line in server.log().splitlines()]
        self.assertIn('the operator ends match a"b\nc', [entry["message"] for entry in entries])

    def test_metrics_count_what_happens(self):
        server = self.serve()
        _, (ann,) = server.table(1)
        for turn in (1, 2, 3):
            ann.order(turn)
        ann.refusal("orders", turn=1)
        for series, value in [("turns_total", 3), ("turn_latency_seconds_count", 3),
                              ('turn_phase_seconds_count{phase="simulate"}', 3),
                              ('matches{phase="running"}', 1), ("connections", 1), ("ready", 1),
                              ('refusals_total{code="stale_turn"}', 1)]:
            self.assertEqual(server.metric(series), value, series)
        self.assertGreaterEqual(server.metric("commit_seconds_count"), 3)


class Admin(harness.ServerTest):
    def test_actions_need_the_admin_key(self):
        result = self.serve().admin("list", key="a guess")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("admin key", result.stderr)
        keyless = self.serve("--admin-key", "", "--state", "none")
        self.assertIn("without --admin-key", keyless.admin("list").stderr)

    def test_listing_and_ending_matches(self):
        server = self.serve()
        match, (ann,) = server.table(1, private=True)
        (row,) = json.loads(server.admin("list").stdout)["matches"]
        self.assertEqual((row["match"], row["players"]), (match, [ann.welcome["player"]]))
        self.assertEqual(server.admin("end", "another").returncode, 1)
        self.assertEqual(server.admin("end", match).returncode, 0)
        self.assertEqual(ann.expect("update")["patch"]["result"]["reason"], "ended")

    def test_a_kicked_player_loses_the_seat_and_delays_nobody(self):
        server = self.serve()
        match, (ann, bob) = server.table(2)
        ann.order(1)
        self.assertEqual(server.admin("kick", bob.welcome["player"]).returncode, 0)
        self.assertEqual(bob.until_closed()[-1]["code"], "kicked")
        ann.expect("turn", turn=1)
        again = server.player(token=bob.welcome["token"])
        self.assertEqual(again.refusal("join", match=match), "match_full")
        self.assertEqual(server.admin("kick", "nobody").returncode, 1)

    def test_a_player_who_left_before_the_kick_does_not_get_the_seat_back(self):
        server = self.serve()
        match, (_, bob) = server.table(2)
        bob.ask("leave")
        server.act("kick", player=bob.welcome["player"])
        again = server.player(token=bob.welcome["token"])
        self.assertEqual(again.refusal("join", match=match), "match_full")

    def test_an_action_with_an_unknown_argument_does_nothing(self):
        server = self.serve()
        match, (ann,) = server.table(1)
        for action, arguments, complaint in [
                ("kick", {"player": ann.welcome["player"], "match": "another"}, "unknown argument"),
                ("end", {"match": match, "winner": "1"}, "unknown argument"),
                ("end", {"match": match, "owner": "account:ann"}, "not both"),
                ("end", {"owner": ann.welcome["player"]}, "such as address")]:
            with self.assertRaisesRegex(AssertionError, complaint):
                server.act(action, **arguments)
        ann.order(1)

    def test_a_revoked_token_stops_working_at_once(self):
        server = self.serve()
        token = json.loads(server.admin("token", "ann@example.org").stdout)["token"]
        ann = server.player(token=token)
        self.assertEqual(server.admin("token", "ann@example.org", "--revoke").returncode, 0)
        self.assertEqual(ann.until_closed()[-1]["code"], "kicked")
        self.assertEqual(server.connect().refusal("hello", protocol=1, token=token), "bad_token")
        self.assertEqual(server.admin("token", "no spaces").returncode, 1)

    def test_the_servers_config_file_is_all_that_other_commands_need(self):
        server = self.serve()
        match, _ = server.table(1)
        config = self.folder / "wreckon.conf"
        config.write_text(f"admin = http://127.0.0.1:{server.ports['admin']}/\nmax-cars = 9\n"
                          f'admin-key = "{harness.ADMIN_KEY}"\nstate = ~/state\n')
        home = {"HOME": str(self.folder)}
        for command in [("admin", "list"), ("replay",)]:
            self.assertIn(match, harness.run(*command, "--config", config, env=home).stdout)
        self.assertEqual(harness.run("admin", "list").returncode, 2)

    def test_the_admin_port_may_speak_tls(self):
        certificate, key = new_certificate(self.folder)
        server = self.serve("--admin", "https://127.0.0.1:0", "--tls-cert", certificate,
                            "--tls-key", key)

        def listing(address, *flags):
            return harness.run("admin", "list", "--admin", f"{address}:{server.ports['admin']}",
                               "--admin-key", harness.ADMIN_KEY, *flags)

        trust = ("--tls-cert", certificate)
        self.assertEqual(listing("https://localhost", *trust).stdout, '{"matches":[]}\n')
        self.assertIn("self-signed certificate", listing("https://localhost").stderr)
        self.assertIn("subject name matches", listing("https://127.0.0.1", *trust).stderr)
        self.assertIn("https://", listing("127.0.0.1").stderr)
