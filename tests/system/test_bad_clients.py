"""One client's fault is that client's alone."""

import json
import random
import socket
import time

import harness


class BadRequests(harness.ServerTest):
    def test_each_bad_line_gets_one_error_and_the_connection_goes_on(self):
        server = self.serve()
        for client in (server.connect(), server.websocket()):
            self.assertEqual(client.refusal("list"), "hello_required")
            client.hello()
            self.assertEqual(client.refusal("hello", protocol=1), "already_greeted")
            for line, code in [(b"{", "bad_json"), (b"[" * 5000, "bad_json"),
                               (b"[]", "bad_request"), (b'{"type":"dance"}', "unknown_type"),
                               (b" " * 65537, "too_large"), (b"x" * 300_000, "too_large")]:
                client.write(line)
                self.assertEqual(client.reply()["code"], code)
                self.assertEqual(client.ask("ping", id=7), {"type": "pong", "id": 7})
            client.write(b'{"type":"ping"}'.ljust(65536))
            self.assertEqual(client.reply()["type"], "pong")

    def test_a_request_may_arrive_in_any_pieces(self):
        client = self.serve().connect()
        dice = random.Random(1)
        text = b"".join(b'{"type":"ping","id":%d}%s\n' % (number, b" " * dice.randrange(900))
                        for number in range(200))
        while text:
            size = dice.choice((1, 7, 383, 384, 385, 9000))
            client.socket.sendall(text[:size])
            text = text[size:]
        self.assertEqual([client.reply()["id"] for _ in range(200)], list(range(200)))

    def test_random_bytes_on_every_port_harm_no_match(self):
        server = self.serve()
        _, (ann,) = server.table(1)
        dice = random.Random(2)
        for turn in range(1, 11):
            for port in server.ports.values():
                with socket.create_connection(("127.0.0.1", port)) as noisy:
                    noisy.sendall(dice.randbytes(3000))
            server.websocket().socket.sendall(dice.randbytes(3000))
            ann.order(turn)
            ann.expect("turn", turn=turn)

    def test_a_line_without_end_closes_the_connection(self):
        client = self.serve().connect()
        client.socket.sendall(b"x" * (17 << 20))
        self.assertEqual([message["code"] for message in client.until_closed()], ["too_large"])

    def test_a_web_page_cannot_post_requests_to_the_tcp_port(self):
        client = self.serve().connect()
        client.write(b'POST / HTTP/1.1\r\nHost: localhost\r\n\r\n{"type":"hello","protocol":1}')
        self.assertEqual({message["type"] for message in client.until_closed()}, {"error"})


class Limits(harness.ServerTest):
    def test_requests_beyond_the_rate_are_refused_but_orders_are_not(self):
        server = self.serve("--max-rate", 5, "--state", "none")
        flooder = server.connect()
        for number in range(100):
            flooder.send("ping", id=number)
        replies = [flooder.reply() for _ in range(100)]
        self.assertEqual([reply["id"] for reply in replies], list(range(100)))
        self.assertIn("rate_limited", [reply.get("code") for reply in replies])
        _, (ann,) = server.table(1)
        for turn in range(1, 100):
            ann.order(turn)

    def test_a_preview_that_must_search_for_its_route_costs_more_of_the_rate(self):
        posts = [{"polygon": [[x, y], [x + 2, y], [x, y + 2]]}
                 for x in range(-390, 390, 15) for y in range(-390, 390, 15)]
        (self.folder / "paths").mkdir()
        (self.folder / "paths/posts.json").write_text(
            json.dumps({"format": 1, "bounds": [-400, -400, 400, 400], "obstacles": posts}))
        _, (ann,) = self.serve("--max-rate", 50).table(1, map="posts")
        for number in range(90):
            ann.send("preview", via=[[-385 + 15 * (number % 50), 380]])
        self.assertIn("rate_limited", [ann.reply().get("code") for _ in range(90)])

    def test_websocket_pings_count_toward_the_rate(self):
        client = self.serve("--max-rate", 5).websocket()
        for _ in range(200):
            client.write_frame(0x89, b"")
        while (frame := client.read_frame())[0] == 0x8A:
            pass
        self.assertIn(b"rate_limited", frame[1])

    def test_matches_are_limited_in_number_and_cost(self):
        server = self.serve("--max-matches", 3, "--max-matches-per-player", 2, "--max-cars", 10,
                            "--max-turns", 50, "--min-pace-ms", 100)
        ann, bob = server.player("ann"), server.player("bob")
        for wish in ({"cars": 11}, {"turns": 51}, {"pace_ms": 99}, {"deadline_ms": 1},
                     {"players": 6, "cars_per_player": 2}):
            self.assertEqual(ann.refusal("create", map="square", **wish), "over_limit")
        ann.create(players=1)
        ann.create(players=1)
        self.assertEqual(ann.refusal("create", map="square"), "too_many_matches")
        self.assertEqual(ann.refusal("join", match=bob.create(players=1)), "too_many_matches")
        self.assertEqual(bob.refusal("create", map="square"), "server_full")

    def test_connections_are_limited(self):
        server = self.serve("--max-connections", 2)
        ann, _ = server.player("ann"), server.player("bob")
        refused = server.connect()
        self.assertEqual(refused.until_closed()[0]["code"], "too_many_connections")
        refused.close()
        ann.close()
        harness.wait_until(lambda: server.metric("connections") == 1)
        server.player("cat")

    def test_a_client_that_stops_reading_is_dropped_alone(self):
        server = self.serve("--max-queue-bytes", 10_000, "--max-rate", 1_000_000)
        match, (ann,) = server.table(1)
        slow = server.player("slow")
        slow.ask("watch", match=match)
        requests = (json.dumps({"type": "catalogue"}) + "\n").encode() * 100
        with self.assertRaises(ConnectionError):
            for _ in range(100_000):
                slow.socket.sendall(requests)
        self.assertEqual(server.metric('dropped_connections_total{reason="slow_reader"}'), 1)
        ann.order(1)
        ann.expect("turn", turn=1)

    def test_a_peer_that_takes_no_data_is_found_by_time_out(self):
        server = self.serve("--dead-timeout-ms", 1000, "--max-rate", 1_000_000)
        stalled = server.player()
        for _ in range(300):
            stalled.send("catalogue")
        harness.wait_until(lambda: server.metric("connections") == 0)
        self.assertEqual(server.metric('dropped_connections_total{reason="slow_reader"}'), 0)

    def test_silent_connections_time_out_unless_they_are_in_a_match(self):
        server = self.serve("--hello-timeout-ms", 1500, "--idle-timeout-ms", 1500)
        _, (ann,) = server.table(1)
        idle, mute = server.player("idle"), server.connect()
        half_a_request = harness.Client(server.ports["http"])
        self.addCleanup(half_a_request.close)
        half_a_request.socket.sendall(b"GET / HT")
        self.assertEqual(idle.until_closed()[0]["code"], "timeout")
        self.assertEqual(mute.until_closed()[0]["code"], "timeout")
        self.assertEqual(half_a_request.until_closed(), [])
        ann.order(1)

    def test_running_out_of_descriptors_does_not_spin(self):
        server = self.serve("--threads", 1, "--state", "none", wrapper=("prlimit", "--nofile=64"))
        _, (ann,) = server.table(1)
        crowd = [server.connect() for _ in range(100)]
        harness.wait_until(lambda: "cannot accept" in server.log())
        before = server.cpu_s()
        time.sleep(0.5)
        self.assertLess(server.cpu_s() - before, 0.03)
        ann.order(1)
        for client in crowd:
            client.close()
        harness.wait_until(lambda: server.connect().request("ping")["type"] == "pong")
