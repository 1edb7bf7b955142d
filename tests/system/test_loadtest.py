"""`wreckon loadtest`."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import harness
from cluster import new_certificate, reserve_port


def loadtest(*arguments):
    return harness.run("loadtest", "--map", "square", "--json", *arguments)


class Loadtest(harness.ServerTest):
    def report(self, *arguments):
        result = loadtest(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def test_it_plays_and_measures_over_tcp_and_websocket(self):
        server = self.serve()
        for address in (server.ports["tcp"], f"ws://127.0.0.1:{server.ports['http']}/ws"):
            report = self.report(address, "--matches", 3, "--turns", 12, "--warm-up", 2,
                                 "--no-damage", "--server-pid", server.process.pid)
            self.assertEqual((report["matches"], report["turns"], report["faults"]), (3, 36, 0))
            self.assertEqual(report["states_checked"], 2 * 16)
            self.assertTrue(0 < report["latency_ms"]["p50"] <= report["latency_ms"]["p99"])
            self.assertTrue(500 < report["bytes_per_client_turn"] < 5000)
            self.assertGreater(report["server_cpu_us_per_turn"], 0)

    def test_it_speaks_tls_and_checks_the_certificate(self):
        certificate, key = new_certificate(self.folder)
        server = self.serve("--tls-cert", certificate, "--tls-key", key)
        for url in (f"tls://localhost:{server.ports['tcp']}",
                    f"wss://localhost:{server.ports['http']}"):
            self.assertEqual(self.report(url, "--ca", certificate, "--matches", 1, "--turns", 2,
                                         "--no-damage")["turns"], 2)
            self.assertIn("certificate verify failed", loadtest(url).stderr)

    def test_a_match_that_ends_early_is_replaced(self):
        (self.folder / "setup.json").write_text('{"turns": 5, "cars_per_player": 2}')
        report = self.report(self.serve().ports["tcp"], "--matches", 2, "--players", 2, "--fire",
                             "--turns", 15, "--setup", self.folder / "setup.json")
        self.assertEqual((report["matches"], report["turns"]), (6, 30))

    def test_it_does_not_hurry_after_turns_in_which_its_player_was_a_wreck(self):
        report = self.report(self.serve().ports["tcp"], "--matches", 1, "--players", 1, "--cars", 8,
                             "--turns", 200, "--pace-ms", 10)
        # A slow machine only adds to this.
        self.assertGreater(report["seconds"], 1.95)

    def test_it_comes_back_after_a_restart(self):
        listen = ("--listen", f"127.0.0.1:{reserve_port()}")
        server = self.serve(*listen)
        with ThreadPoolExecutor() as pool:
            running = pool.submit(self.report, listen[1], "--matches", 2, "--turns", 60,
                                  "--pace-ms", 30, "--no-damage")
            harness.wait_until(lambda: server.metric("turns_total") > 4)
            server.kill()
            self.serve(*listen)
            report = running.result()
        self.assertEqual((report["turns"], report["reconnections"], report["faults"]), (120, 16, 0))

    def test_it_notices_a_patch_that_is_wrong(self):
        server = self.serve()
        proxy = self.enterContext(socket.create_server(("127.0.0.1", 0)))

        def relay(source, sink):
            with source, source.makefile("rb") as lines:
                for line in lines:
                    sink.sendall(line.replace(b'"patch":{"', b'"patch":{"ghost":1,"'))
                sink.shutdown(socket.SHUT_WR)

        def tamper():
            near = proxy.accept()[0]
            far = socket.create_connection(("127.0.0.1", server.ports["tcp"]))
            with near, far:
                back = threading.Thread(target=relay, args=(far.dup(), near))
                back.start()
                relay(near.dup(), far)
                back.join()

        threading.Thread(target=tamper, daemon=True).start()
        result = loadtest(proxy.getsockname()[1], "--matches", 1, "--players", 1, "--cars", 2,
                          "--turns", 2)
        self.assertEqual(result.returncode, 1)
        self.assertIn("do not add up to a fresh snapshot", result.stderr)

    def test_a_refusal_or_a_missing_server_is_named(self):
        server = self.serve("--key", "sesame")
        self.assertIn("bad_key", loadtest(server.ports["tcp"]).stderr)
        self.report(server.ports["tcp"], "--key", "sesame", "--matches", 1, "--turns", 1)
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            result = loadtest(closed.getsockname()[1])
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot reach a server at 127.0.0.1", result.stderr)
