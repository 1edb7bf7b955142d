"""Who gets in, over which kind of connection."""

import json
import signal
import ssl

import harness
from cluster import new_certificate


class Keys(harness.ServerTest):
    def test_the_access_key_is_asked_of_guests_and_not_of_accounts(self):
        server = self.serve("--key", "sesame", "--creators", "accounts")
        guest = server.connect()
        self.assertEqual(guest.refusal("hello", protocol=1), "bad_key")
        self.assertEqual(guest.refusal("hello", protocol=1, key="barley"), "bad_key")
        self.assertEqual(guest.refusal("hello", protocol=1, key="sesame", token="0"), "bad_token")
        guest.hello(key="sesame")
        self.assertEqual(guest.refusal("create", map="square"), "forbidden")
        token = json.loads(server.admin("token", "member-7", "--name", "Ann").stdout)["token"]
        member = server.player("an impostor", token=token)
        self.assertEqual((member.welcome["player"], member.welcome["name"]), ("member-7", "Ann"))
        guest.ask("join", match=member.create(players=1))

    def test_secrets_are_neither_logged_nor_stored(self):
        server = self.serve("--key", "sesame", "--log-level", "debug")
        ann = server.player(key="sesame")
        ann.ask("join", match=ann.create(players=1))
        issued = json.loads(server.admin("token", "bob").stdout)["token"]
        server.kill()
        kept = b"".join(file.read_bytes() for file in self.folder.rglob("*") if file.is_file())
        self.assertIn(ann.welcome["player"].encode(), kept)
        for secret in (ann.welcome["token"], issued, "sesame", harness.ADMIN_KEY):
            self.assertNotIn(secret.encode(), kept)

    def test_a_private_match_is_unlisted_and_needs_its_invitation(self):
        server = self.serve()
        ann, bob = server.player("ann"), server.player("bob")
        created = ann.ask("create", map="square", players=2, private=True)
        match = created["match"]
        self.assertEqual(bob.ask("list")["matches"], [])
        self.assertEqual(bob.refusal("join", match=match), "not_invited")
        self.assertEqual(bob.refusal("watch", match=match, invite="a guess"), "not_invited")
        ann.ask("join", match=match)
        bob.ask("join", match=match, invite=created["invite"])

    def test_the_seed_is_told_only_if_the_creator_chose_it(self):
        server = self.serve()
        self.assertNotIn("seed", json.dumps(server.table(1)[1][0].state))
        self.assertIn("987654321", json.dumps(server.table(2, seed=987654321)[1][1].state))

    def test_watching_is_no_way_round_fog_or_secrecy(self):
        server = self.serve()
        watcher = server.player("cat")
        fogged, _ = server.table(1, mode="wilderness", map=self.add_roads(server, watcher))
        self.assertEqual(watcher.refusal("watch", match=fogged), "no_spectators")
        allowed, _ = server.table(1, mode="wilderness", map="roads", spectators=True)
        watcher.ask("watch", match=allowed)
        self.assertEqual(watcher.refusal("overlay", drivers=True), "forbidden")
        watcher.ask("watch", match=watcher.create(pace_ms=10))
        watcher.ask("overlay", drivers=True)
        watcher.expect("decisions")

    def add_roads(self, server, client):
        road = {"loop": True, "waypoints": [[0, 0], [300, 0], [300, 300], [0, 300]]}
        (server.paths / "roads.json").write_text(json.dumps({"format": 1, "paths": {"a": road}}))
        harness.wait_until(lambda: len(client.ask("list")["maps"]) == 2)
        return "roads"


class Web(harness.ServerTest):
    def test_players_on_websocket_and_tcp_share_a_match(self):
        server = self.serve("--threads", 3)
        players = [server.websocket(), server.websocket(), server.connect(), server.websocket()]
        for player in players:
            player.hello()
        match = players[0].create(players=4)
        for player in players:
            player.ask("join", match=match)
        for player in players:
            player.order(1)
        self.assertEqual(len({str(player.expect("turn")["tracks"]) for player in players}), 1)

    def test_websocket_fragments_pings_and_closing(self):
        client = self.serve().websocket()
        client.write_frame(0x01, b'{"type":')
        client.write_frame(0x89, b"there?")
        self.assertEqual(client.read_frame(), (0x8A, b"there?"))
        client.write_frame(0x80, b'"ping"}')
        self.assertEqual(client.reply()["type"], "pong")
        client.write_frame(0x88, b"\x03\xe8")
        self.assertEqual(client.read_frame(), (0x88, b"\x03\xe8"))
        self.assertEqual(client.read_bytes(), b"")

    def test_only_our_own_page_and_allowed_sites_may_connect(self):
        server = self.serve("--allow-origin", "https://Games.example/")
        port = server.ports["http"]
        for headers, status in [
            ({"Origin": f"http://127.0.0.1:{port}"}, 101),
            ({"Origin": f"http://localhost:{port}", "Host": f"localhost:{port}"}, 101),
            ({"Origin": "https://games.example"}, 101),
            ({"Origin": "https://games.example.other.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": f"http://other.example:{port}", "Host": f"other.example:{port}"}, 403),
        ]:
            self.assertEqual(server.websocket(**headers).status, status, headers)

    def test_only_the_page_and_the_health_checks_are_served(self):
        server = self.serve()
        self.assertIn("<canvas", server.get("/?match=1")[1])
        self.assertEqual([server.get(path)[0] for path in ("/healthz", "/readyz")], [200, 200])
        for path in ("/../catalogue.json", "/metrics", "/list"):
            self.assertEqual(server.get(path)[0], 404)


class Tls(harness.ServerTest):
    def renew_certificate(self):
        certificate, key = new_certificate(self.folder)
        self.flags = ("--tls-cert", certificate, "--tls-key", key)
        return ssl.create_default_context(cafile=certificate)

    def test_both_ports_speak_tls_and_nothing_else(self):
        trust = self.renew_certificate()
        server = self.serve(*self.flags, "--threads", 3)
        plain = server.connect()
        plain.send("hello", protocol=1)
        self.assertNotIn(b"welcome", plain.read_bytes())
        players = [server.connect(trust), server.websocket(trust)]
        for player in players:
            player.hello()
        match = players[0].create(players=2)
        for player in players:
            player.ask("join", match=match)
            player.write(b'{"type":"catalogue"}'.ljust(50_000))
            self.assertEqual(player.reply()["type"], "catalogue")
        for player in players:
            player.order(1)
        server.terminate()
        for player in players:
            self.assertEqual([push["type"] for push in player.until_closed()[-2:]],
                             ["turn", "notice"])

    def test_sighup_takes_a_new_certificate_and_never_a_broken_one(self):
        old = self.renew_certificate()
        server = self.serve(*self.flags)
        earlier = server.connect(old)
        earlier.hello()
        (self.folder / "certificate.pem").write_text("half written")
        server.process.send_signal(signal.SIGHUP)
        harness.wait_until(lambda: "old certificate stays" in server.log())
        server.connect(old).hello()
        new = self.renew_certificate()
        server.process.send_signal(signal.SIGHUP)
        harness.wait_until(lambda: "new certificate is in force" in server.log())
        server.connect(new).hello()
        earlier.ask("ping")
