"""A node and its database: settings, outages and access."""

import shutil

import harness
from cluster import new_certificate
from postgres import PASSWORD, PORT, Link, Postgres, url_of


class Database(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.postgres = self.enterContext(Postgres())
        self.url = self.postgres.new_database()

    def end_sessions(self):
        self.postgres.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                          "WHERE usename = 'game'")

    def test_matches_pause_through_any_passing_error_and_the_log_names_it(self):
        node = self.serve("--postgres", self.url)
        _, (ann,) = node.table(1)

        def alter(change):
            return lambda: (self.postgres.sql(f"ALTER ROLE game {change}"), self.end_sessions())

        def set_fsync(value):
            return lambda: self.postgres.configure("fsync", value)

        troubles = [(self.postgres.crash, self.postgres.start, "Connection refused"),
                    (alter("PASSWORD 'other'"), alter(f"PASSWORD '{PASSWORD}'"), "password auth"),
                    (alter("CONNECTION LIMIT 0"), alter("CONNECTION LIMIT -1"), "too many conn"),
                    (set_fsync("off"), set_fsync("on"), "fsync = off")]
        for turn, (begin, end, cause) in enumerate(troubles, 1):
            begin()
            notice = ann.expect("notice", code="paused")["message"]
            self.assertEqual(notice, "the fleet's database cannot be reached")
            self.assertEqual(node.get("/readyz")[0], 503)
            harness.wait_until(lambda: cause in node.log(), cause)
            end()
            ann.expect("notice", code="resumed")
            ann.order(turn)
            ann.expect("turn", turn=turn)
        self.assertNotIn(PASSWORD, node.log())

    def test_a_node_that_starts_before_its_database_waits(self):
        self.postgres.crash()
        node = self.serve("--postgres", self.url)
        self.assertEqual(node.get("/readyz")[0], 503)
        self.assertEqual(node.connect().refusal("hello", protocol=1), "paused")
        self.serve("--postgres", self.url).stop()

        self.postgres.start()
        harness.wait_until(lambda: node.get("/readyz")[0] == 200)
        node.table(1)[1][0].order(1)

    def test_nothing_is_acknowledged_while_the_standby_is_away(self):
        standby = self.enterContext(Postgres(standby_of=self.postgres))
        lax = self.url + "?options=-csynchronous_commit%3Dlocal"
        node = self.serve("--postgres", lax)
        _, (ann,) = node.table(1)
        standby.crash()
        ann.send("orders", turn=1, move={"steer": 0, "throttle": 1})
        self.assertEqual(ann.receive().get("code"), "paused")
        # PostgreSQL reports a commit as done if an operator cancels its wait.
        cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        harness.wait_until(lambda: self.postgres.sql(cancel) and "canceling wait" in node.log())
        self.assertEqual(node.get("/readyz")[0], 503)
        standby.start()
        self.assertEqual(ann.reply()["type"], "ack")

    def test_a_node_leaves_a_primary_that_has_gone_silent_for_the_promoted_standby(self):
        standby = self.enterContext(Postgres(standby_of=self.postgres))
        link = self.enterContext(Link(self.postgres))
        node = self.serve("--postgres", url_of([link.host, standby.host], "fleet0"))
        _, (ann, bob) = node.table(2)
        ann.order(1)
        link.cut()
        bob.send("orders", turn=1, move={"steer": 0, "throttle": 1})
        standby.promote()
        standby.configure("synchronous_standby_names", "")
        self.assertEqual(bob.reply()["type"], "ack")
        ann.expect("turn", turn=1)

    def test_a_database_that_does_not_sync_or_is_newer_is_refused(self):
        for setting in "fsync", "synchronous_commit":
            self.postgres.configure(setting, "off")
            with self.assertRaisesRegex(RuntimeError, f"{setting} = off"):
                self.serve("--postgres", self.url)
            self.postgres.configure(setting, "on")
        self.assertIn("no Wreckon journal", harness.run("replay", "--postgres", self.url).stderr)

        self.serve("--postgres", self.url).stop()
        self.postgres.sql("UPDATE wreckon.format SET version = 3", "fleet0")
        with self.assertRaisesRegex(RuntimeError, "format 3, which is newer"):
            self.serve("--postgres", self.url)

    def test_a_role_needs_only_a_schema_of_its_own(self):
        self.postgres.sql("CREATE DATABASE shared")
        self.postgres.sql("CREATE TABLE matches (theirs INT); "
                          "CREATE SCHEMA wreckon AUTHORIZATION game", "shared")
        self.serve("--postgres", self.url.replace("fleet0", "shared")).table(1)[1][0].order(1)

    def test_it_may_ask_for_tls_and_a_client_certificate(self):
        certificate, key = new_certificate(self.folder)
        for file, name in (certificate, "server.crt"), (key, "server.key"):
            self.postgres.give(shutil.copy(file, self.postgres.data / name))
        (self.postgres.data / "pg_hba.conf").write_text(
            "host all admin 127.0.0.0/8 trust\n"
            "hostssl all game 127.0.0.0/8 scram-sha-256 clientcert=verify-ca\n")
        self.postgres.configure("ssl_ca_file", "server.crt")
        self.postgres.configure("ssl", "on")
        settings = (f"host=localhost hostaddr={self.postgres.host} port={PORT} dbname=fleet0 "
                    f"user=game sslmode=verify-full sslrootcert={certificate}")
        whole = f"{settings} sslcert={certificate} sslkey={key}"
        password = {"PGPASSWORD": PASSWORD}

        match, (ann,) = self.serve("--postgres", whole, env=password).table(1)
        ann.order(1)
        self.assertIn(match, harness.run("replay", "--postgres", whole, env=password).stdout)
        for wrong, cause in [(settings, "valid client certificate"),
                             (whole.replace("=localhost", "=other"), "does not match host name")]:
            self.assertIn(cause, harness.run("replay", "--postgres", wrong, env=password).stderr)


class Settings(harness.ServerTest):
    def test_a_bad_url_is_refused_without_being_quoted(self):
        for password in "100%secret", "a@secret", "secret/a":
            with self.assertRaisesRegex(RuntimeError, "not a libpq connection string") as refusal:
                self.serve("--postgres", f"postgresql://127.0.0.1:{password}@127.0.0.1:1/fleet")
            self.assertNotIn("secret", str(refusal.exception))

    def test_a_nats_setting_stops_every_command_and_names_the_step(self):
        config, state = self.folder / "wreckon.conf", self.folder / "state"
        config.write_text('NATS = "nats://127.0.0.1:1"')
        ways = [(["--nats", "nats://127.0.0.1:1"], {}), (["--nats-fleet=old"], {}),
                (["--config", config], {}), ([], {"WRECKON_NATS": "nats://127.0.0.1:1"})]
        for command in ["serve", "--listen=127.0.0.1:0"], ["replay"], ["backup", self.folder / "b"]:
            for flags, variables in ways:
                result = harness.run(*command, "--state", state, *flags, env=variables)
                self.assertEqual(result.returncode, 1)
                self.assertIn("tools/move_fleet.py", result.stderr)
        self.assertFalse(state.exists())
