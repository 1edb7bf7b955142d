"""Behind a proxy, and by the standards of HTTP. tools/bench/behind_nginx.js tries a real one."""

import socket
import ssl

import harness
from cluster import new_certificate

KEY = f"Authorization: bearer {harness.ADMIN_KEY}\r\n"


class Proxies(harness.ServerTest):
    def owner_of(self, server, client):
        client.hello()
        match = client.create(players=1)
        return next(row["owner"] for row in server.act("list")["matches"] if row["match"] == match)

    def test_the_clients_address_is_taken_only_from_a_named_proxy(self):
        forwarded = {"X-Forwarded-For": "198.51.100.1, 192.0.2.1", "x-forwarded-for": "10.0.0.7"}
        server = self.serve("--trusted-proxy", "127.0.0.1, 10.0.0.0/8",
                            "--max-connections-per-address", 1)
        self.assertEqual(self.owner_of(server, server.websocket(**forwarded)), "address:192.0.2.1")
        self.assertEqual(server.websocket(**forwarded).status, 503)
        self.assertEqual(server.connect(address="192.0.2.9").reply()["code"], "bad_json")

        server = self.serve("--trusted-proxy", "10.0.0.0/8", "--proxy-protocol", "listen",
                            "--state", "none")
        self.assertRegex(self.owner_of(server, server.websocket(**forwarded)), "^local:")
        self.assertEqual(server.connect(address="192.0.2.9").reply()["code"], "bad_json")

    def test_a_proxy_on_loopback_is_believed_when_none_is_named(self):
        server = self.serve("--max-connections-per-address", 1)
        forwarded = {"X-Forwarded-For": "198.51.100.1, 192.0.2.1"}
        self.assertEqual(self.owner_of(server, server.websocket(**forwarded)), "address:192.0.2.1")
        self.assertEqual(server.websocket(**forwarded).status, 503)
        self.assertRegex(self.owner_of(server, server.websocket()), "^local:")

    def test_a_proxy_header_comes_before_tls_and_so_does_the_refusal_of_one_too_many(self):
        certificate, key = new_certificate(self.folder)
        trust = ssl.create_default_context(cafile=certificate)
        server = self.serve(*harness.BEHIND_PROXY, "--tls-cert", certificate, "--tls-key", key,
                            "--max-connections-per-address", 1)
        self.assertEqual(self.owner_of(server, server.connect(trust, "192.0.2.1")),
                         "address:192.0.2.1")
        refused = server.connect(trust, "192.0.2.1")
        self.assertEqual(refused.until_closed()[0]["code"], "too_many_connections")
        with self.assertRaises(OSError):
            server.connect(trust)

    def test_the_refusal_of_a_full_server_arrives_over_tls(self):
        certificate, key = new_certificate(self.folder)
        trust = ssl.create_default_context(cafile=certificate)
        server = self.serve("--tls-cert", certificate, "--tls-key", key, "--max-connections", 1)
        server.connect(trust).hello()
        self.assertEqual(server.connect(trust).until_closed()[0]["code"], "too_many_connections")
        self.assertEqual(server.websocket(trust).status, 503)

    def test_a_silent_websocket_is_pinged_and_its_pongs_do_not_keep_it_from_timing_out(self):
        server = self.serve("--dead-timeout-ms", 1000, "--idle-timeout-ms", 2500)
        client = server.websocket()
        client.hello()
        self.assertEqual(client.read_frame(), (0x89, b""))
        self.assertEqual(client.until_closed()[-1]["code"], "timeout")

    def test_origins_match_with_or_without_the_default_port(self):
        server = self.serve("--public", "--allow-origin", "https://a.example:443,http://b.example")
        for origin, host, status in [
                ("https://a.example", "x", 101), ("http://b.example:80", "x", 101),
                ("https://c.example", "c.example:443", 101), ("http://a.example:443", "x", 403),
                ("https://c.example", "c.example:8443", 403), ("http://b.example:8080", "x", 403)]:
            self.assertEqual(server.websocket(Origin=origin, Host=host).status, status, origin)

    def test_a_bad_proxy_setting_is_named(self):
        safe = ("serve", "--state", "none", "--listen", "127.0.0.1:0", "--http", "none")
        for flags, complaint in [(("--trusted-proxy", "nginx"), "IP address or a range"),
                                 (("--proxy-protocol", "listen"), "needs --trusted-proxy"),
                                 (("--proxy-protocol", "tcp"), "listen, http")]:
            result = harness.run(*safe, *flags)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(complaint, result.stderr)


class Http(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve()

    def send(self, port, text):
        connection = self.enterContext(
            socket.create_connection(("127.0.0.1", self.server.ports[port]), harness.TIME_OUT_S))
        connection.sendall(text.encode())
        return connection, self.enterContext(connection.makefile("rb"))

    def answer(self, port, text):
        return self.send(port, text)[1].read().decode()

    def test_head_has_the_length_of_the_body_and_no_body(self):
        for port, path in [("http", "/"), ("http", "/none"), ("admin", "/metrics"),
                           ("admin", "/list"), ("admin", "/none")]:
            answer = self.answer(port, f"HEAD {path} HTTP/1.1\r\nHost: x\r\n\r\n")
            self.assertRegex(answer, r"(?s)^HTTP/1.1 .*Content-Length: [1-9]\d*\r\n\r\n$")

    def test_a_client_that_expects_100_continue_is_told_to_go_on(self):
        connection, reader = self.send("admin", f"POST /list HTTP/1.1\r\nHost: x\r\n{KEY}"
                                       "Expect: 100-Continue\r\nContent-Length: 2\r\n\r\n")
        self.assertEqual(reader.readline() + reader.readline(), b"HTTP/1.1 100 Continue\r\n\r\n")
        connection.sendall(b"{}")
        self.assertRegex(reader.read().decode(), '(?s)^HTTP/1.1 200 .*{"matches":\\[\\]}')

    def test_each_fault_has_its_status(self):
        for request, expected in [
                ("POST /list HTTP/1.1\r\nHost: x\r\n", "(?s) 401 .*WWW-Authenticate: Bearer"),
                (f"GET /list HTTP/1.1\r\nHost: x\r\n{KEY}", "(?s) 405 .*Allow: POST"),
                (f"POST /list HTTP/1.1\r\nHost: x\r\n{KEY}Content-Length: 1048577\r\n", " 413 "),
                (f"GET /healthz HTTP/1.1\r\nHost: x\r\nCookie: {'x' * 40_000}\r\n", " 431 "),
                ("GET /healthz HTTP/1.1\r\n", " 400 "),
                ("GET /healthz HTTP/1.0\r\n", " 200 "),
                ("GET http://x/healthz?a HTTP/1.1\r\nHost: x\r\n", " 200 ")]:
            self.assertRegex(self.answer("admin", request + "\r\n"), expected)

    def test_a_repeated_header_counts_whole(self):
        client = self.server.websocket(Connection="keep-alive", connection="Upgrade")
        self.assertEqual(client.status, 101)
