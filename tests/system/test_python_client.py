"""The library in clients/python, as a program would use it."""

import contextlib
import math
import shutil
import socket
import subprocess
import sys
import threading

import cluster
import harness
from wreckon import Backend, Client, Refused

SOLO = {"map": "square", "cars": 2, "players": 1, "armed": False, "damage": False, "deadline_ms": 0}


def run(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), check=True, stdout=subprocess.PIPE, text=True,
                          **options).stdout


class LossyProxy:
    """Passes each request on. The first time that it sees a type, it then cuts the connection."""

    def __init__(self, port, *kinds):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.kinds = {f'"type":"{kind}"'.encode() for kind in kinds}
        threading.Thread(target=self.accept, args=(port,), daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", port))
                threading.Thread(target=self.relay, args=(client, server), daemon=True).start()

    def relay(self, client, server):
        is_cut = threading.Event()

        def pass_replies():
            with contextlib.suppress(OSError):
                while (data := server.recv(1 << 16)) and not is_cut.is_set():
                    client.sendall(data)
                client.shutdown(socket.SHUT_RDWR)

        threading.Thread(target=pass_replies, daemon=True).start()
        with client, server, contextlib.suppress(OSError):
            while request := client.recv(1 << 16):
                if kinds := {kind for kind in self.kinds if kind in request}:
                    self.kinds -= kinds
                    is_cut.set()
                server.sendall(request)


class PythonClient(harness.ServerTest):
    def client(self, server, **options):
        return self.enterContext(Client(f"127.0.0.1:{server.ports['tcp']}", **options))

    def test_poses_run_from_the_state_before_a_turn_along_its_preview_to_the_state_after(self):
        client = self.client(self.serve("--state", "none"))
        client.join(client.create(**SOLO, turns=4, seed=1)["match"])
        move, before, end = {"steer": 0.7, "throttle": 1}, None, None
        for turn in client.turns():
            car = turn.state["cars"]["1"]
            now = car["x"], car["y"], car["heading"]
            if before:
                self.assertLess(math.dist(client.pose("1", 0), before), 0.002)
                self.assertLess(math.dist(client.pose("1", 1), now), 0.002)
                self.assertLess(math.dist(end, now), 0.02)
                samples = client.pose("1", 0.5), client.pose("1", 0.6)
                halfway = [(a + b) / 2 for a, b in zip(*samples)]
                self.assertLess(math.dist(client.pose("1", 0.55)[:2], halfway[:2]), 1e-9)
            before, end = now, turn.preview([move])[0]["end"]
            self.assertTrue(turn.order(move=move))
        self.assertEqual(client.state, client.request("sync")["state"])

    def test_a_lost_reply_never_does_a_thing_twice(self):
        server = self.serve()
        proxy = self.enterContext(contextlib.closing(LossyProxy(
            server.ports["tcp"], "create", "join", "start", "chat", "orders", "leave")))
        with Client(proxy.address) as client:
            match = client.create(**SOLO | {"players": 2}, turns=3)["match"]
            client.join(match)
            client.leave()
            self.assertEqual([row["players"] for row in server.act("list")["matches"]], [[]])
            client.join(match)
            client.start()
            with self.assertRaisesRegex(Refused, "unsure"):
                client.chat("hello")
            numbers = []
            for turn in client.turns():
                numbers.append(turn.number)
                turn.order(move={"steer": 0, "throttle": 1})
        self.assertEqual((numbers, proxy.kinds), ([1, 2, 3], set()))

    def test_it_plays_a_turn_a_day_resigns_and_plays_again(self):
        server = self.serve()
        ann, bob = self.client(server), self.client(server)
        created = ann.create(**SOLO | {"players": 2, "deadline_ms": 86_400_000}, private=True)
        for client in (ann, bob):
            client.join(created["match"], invite=created["invite"])
        for client in (ann, bob):
            for turn in client.turns():
                turn.order()
                client.step_out()
        self.assertEqual([(row["turn"], row["role"]) for row in ann.matches()], [(2, "seated")])
        for client in (ann, bob):
            client.join(created["match"])
        self.assertEqual([message["type"] for message in ann.missed()["messages"]],
                         ["snapshot", "turn"])
        ann.resign()
        next(bob.turns()).order()
        self.assertEqual((list(ann.turns()), ann.state["result"]["winners"]), ([], ["2"]))
        self.assertEqual(ann.rematch()["match"], bob.rematch()["match"])
        self.assertEqual([next(client.turns()).number for client in (ann, bob)], [1, 1])

    def test_a_turn_that_has_gone_by_takes_no_orders(self):
        client = self.client(self.serve("--state", "none"))
        client.join(client.create(**SOLO | {"deadline_ms": 20})["match"])
        turn = next(client.turns())
        while client.turn == turn.number:
            client.wait()
        self.assertEqual(turn.preview([{"steer": 0, "throttle": 1}]), [])
        self.assertFalse(turn.order(move={"steer": 0, "throttle": 1}))

    def test_it_waits_out_the_rate_limit_and_gives_up_only_when_it_should(self):
        server = self.serve("--max-rate", 50)
        client = self.client(server, patience_s=1)
        for _ in range(120):
            client.request("ping")
        self.assertGreater(server.metric('refusals_total{code="rate_limited"}'), 0)
        second = self.client(server, token=client.token, patience_s=0.1)
        for _ in range(2):
            with self.assertRaisesRegex(Refused, "replaced"):
                client.request("ping")
        server.kill()
        with self.assertRaises(OSError):
            second.request("ping")

    def test_a_backend_that_is_answered_with_no_http_raises_os_error(self):
        game_port = self.serve("--state", "none").ports["tcp"]
        with self.assertRaisesRegex(OSError, "no whole HTTP answer"):
            Backend(f"127.0.0.1:{game_port}", "key", patience_s=0).results()

    def test_the_small_bot_is_twenty_lines_and_outlives_a_restart(self):
        program = harness.ROOT / "examples/small_bot.py"
        self.assertLessEqual(len(program.read_text().splitlines()), 20)
        port = cluster.reserve_port()
        flags = ("--listen", port, "--paths", harness.ROOT / "data/paths", "--max-turns", 30)
        server = self.serve(*flags)
        bot = self.enterContext(subprocess.Popen([sys.executable, program, f"127.0.0.1:{port}"],
                                                 stdout=subprocess.PIPE, text=True))
        self.addCleanup(bot.kill)
        harness.wait_until(lambda: server.metric("turns_total"))
        server.kill()
        server = self.serve(*flags)
        self.assertIn("'reason'", bot.communicate(timeout=harness.TIME_OUT_S)[0])
        [result] = server.act("results")["results"]
        self.assertFalse(result["cars"]["1"]["absent"])

    def test_it_installs_from_a_wheel_and_from_git(self):
        repository = self.folder / "repository"
        source = shutil.copytree(harness.ROOT / "clients/python", repository / "clients/python")
        for command in "init -q", "add .", "-c user.name=a -c user.email=a@localhost commit -qm a":
            run("git", *command.split(), cwd=repository)
        pip = [sys.executable, "-m", "pip", "-q", "--no-cache-dir", "--disable-pip-version-check"]
        offline = ["--no-build-isolation", "--no-index"]
        run(*pip, "wheel", *offline, "-w", self.folder, source)
        server = self.serve("--state", "none")
        for number, package in enumerate([*self.folder.glob("wreckon-*.whl"),
                                          f"git+file://{repository}#subdirectory=clients/python"]):
            target = self.folder / str(number)
            run(*pip, "install", *offline, "--root-user-action=ignore", "-t", target, package)
            self.assertTrue((target / "wreckon/py.typed").exists())
            address = f"127.0.0.1:{server.ports['tcp']}"
            script = f"import wreckon; print(wreckon.Client('{address}').player)"
            self.assertIn("guest-", run(sys.executable, "-c", script, cwd=target))
        self.assertEqual(number, 1)
