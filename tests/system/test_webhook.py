"""Results and awaited players, pushed to receivers on loopback."""

import base64
import json
import ssl
import threading

import cluster
import harness
import openapi
import webhooks
from postgres import Postgres
from webhooks import Receiver
from wreckon import verify_webhook

ALL_AI = {"map": "square", "cars": 2, "turns": 2, "pace_ms": 0}


class Webhook(harness.ServerTest):
    def test_a_result_is_signed_with_each_secret_and_sent_over_tls(self):
        certificate, key = cluster.new_certificate(self.folder)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        receiver = self.enterContext(Receiver(tls=tls))
        new_secret = "whsec_" + base64.b64encode(bytes(range(25))).decode()
        flags = ("--webhook", receiver.url, "--webhook-secret", f"{webhooks.SECRET},{new_secret}")
        server = self.serve(*flags)
        match = server.backend().create(**ALL_AI, meta={"name": "é"})
        harness.wait_until(lambda: server.metric('webhook_tries_total{outcome="failed"}'))
        self.assertEqual(receiver.tries, [], "the certificate is not trusted yet")
        server.stop()
        server = self.serve(*flags, "--webhook-ca", certificate)
        receiver.wait_for([match])

        [delivery] = receiver.taken
        self.assertEqual(receiver.messages(), server.act("results")["results"])
        forged = delivery | {"body": delivery["body"].replace("é", "e")}
        for secret in webhooks.SECRET, new_secret:
            self.assertEqual(webhooks.accepted_by_public_library([delivery, forged], secret),
                             [True, False])
            verify_webhook(secret, delivery["headers"], delivery["body"].encode())
            with self.assertRaises(ValueError):
                verify_webhook(secret, forged["headers"], forged["body"].encode())

    def test_one_that_is_always_refused_holds_up_no_other_and_keeps_its_id(self):
        receiver = self.enterContext(Receiver(lambda message: 302 if message["meta"] else 200))
        server = self.serve(*receiver.flags, "--state", "none")
        server.backend().create(**ALL_AI, meta={"refused": True})
        harness.wait_until(lambda: len(receiver.tries) >= 2, "a retry")
        self.assertEqual(len({each["headers"]["webhook-id"] for each in receiver.tries}), 1)
        receiver.wait_for([server.backend().create(**ALL_AI) for _ in range(40)])
        self.assertEqual(len(receiver.taken), 40)

    def test_a_receiver_that_hangs_stops_no_match_and_no_shutdown(self):
        is_well = threading.Event()
        receiver = self.enterContext(Receiver(lambda message: 200 if is_well.is_set() else None))
        server = self.serve(*receiver.flags)
        matches = [server.backend().create(**ALL_AI)]
        harness.wait_until(lambda: receiver.tries)
        matches += [server.backend().create(**ALL_AI) for _ in range(40)]
        harness.wait_until(lambda: len(server.act("results")["results"]) == 41)
        server.stop()
        is_well.set()
        self.serve(*receiver.flags)
        receiver.wait_for(matches)

    def test_another_node_sends_what_a_lost_one_was_sending(self):
        receiver = self.enterContext(Receiver())
        hanging = self.enterContext(Receiver(lambda message: None))
        url = self.enterContext(Postgres()).new_database()
        first = harness.Server(self.folder / "first", "--postgres", url, *hanging.flags)
        match = self.enterContext(first).backend().create(**ALL_AI)
        harness.wait_until(lambda: hanging.tries)
        self.serve("--postgres", url, *receiver.flags)
        first.kill()
        receiver.wait_for([match])
        self.assertEqual(receiver.taken[0]["headers"]["webhook-id"],
                         hanging.tries[0]["headers"]["webhook-id"])

    def test_it_says_whom_each_turn_of_a_slow_match_awaits(self):
        receiver = self.enterContext(Receiver())
        server = self.serve(*receiver.flags)
        server.table(1, deadline_ms=30_000)[1][0].order(1)
        match, players = server.table(2, deadline_ms=86_400_000)
        ids = [player.welcome["player"] for player in players]
        harness.wait_until(lambda: receiver.messages("match.awaiting"))
        players[0].order(1)
        players[1].ask("leave")
        harness.wait_until(lambda: len(receiver.messages("match.awaiting")) == 2)
        told = receiver.messages("match.awaiting")
        self.assertEqual([(each["match"], each["turn"], each["players"]) for each in told],
                         [(match, 1, ids), (match, 2, ids[:1])])
        openapi.check_webhook(json.loads(receiver.taken[0]["body"]))

    def test_wrong_settings_stop_the_server_and_show_no_secret(self):
        for cause, flags in [
                ("needs a --webhook-secret", ["--webhook", "http://127.0.0.1:1"]),
                ("in base64", ["--webhook", "http://127.0.0.1:1", "--webhook-secret", "hunter 2"]),
                ("http://", ["--webhook", "127.0.0.1:1", "--webhook-secret", webhooks.SECRET])]:
            with self.subTest(cause), self.assertRaisesRegex(RuntimeError, cause) as raised:
                self.serve(*flags)
            self.assertNotIn("hunter", str(raised.exception))
