"""examples/league, played while the server is killed and the receiver goes down."""

import json
import os
import signal
import subprocess
import sys

import cluster
import harness
import webhooks


class League(harness.ServerTest):
    def setUp(self):
        super().setUp()
        self.tcp, self.admin, self.hook = (cluster.reserve_port() for _ in range(3))
        self.season = self.folder / "spring.jsonl"

    def start_server(self):
        return self.serve("--paths", harness.ROOT / "data/paths", "--listen", self.tcp, "--admin",
                          self.admin, "--webhook", f"http://127.0.0.1:{self.hook}",
                          "--webhook-secret", webhooks.SECRET, "--min-pace-ms", 10)

    def start_league(self):
        league = self.enterContext(subprocess.Popen(
            [sys.executable, harness.ROOT / "examples/league/league.py", self.season,
             f"--admin=127.0.0.1:{self.admin}", f"--server=127.0.0.1:{self.tcp}",
             f"--port={self.hook}", '--setup={"seed": 1, "turns": 30, "pace_ms": 10}'],
            stdout=subprocess.PIPE, text=True, start_new_session=True,
            env=harness.environment({"WRECKON_ADMIN_KEY": harness.ADMIN_KEY,
                                     "WRECKON_WEBHOOK_SECRET": webhooks.SECRET})))
        self.addCleanup(stop_group, league.pid)
        return league

    def test_every_result_arrives_and_is_signed(self):
        server = self.start_server()
        league = self.start_league()
        first_round = [league.stdout.readline().split()[-1] for _ in range(2)]
        for match in first_round:
            harness.wait_until(lambda: server.act("match", match=match)["turn"] > 2)
        league.kill()  # its bots play on
        server.kill()
        server = self.start_server()
        harness.wait_until(lambda: len(server.act("results")["results"]) == 2)
        server.kill()
        server = self.start_server()

        league = self.start_league()
        while not (line := league.stdout.readline()).startswith("round 2"):
            self.assertTrue(line)
        harness.wait_until(lambda: server.act("match", match=line.split()[-1])["turn"] > 2)
        server.kill()
        server = self.start_server()
        self.assertEqual(league.wait(harness.TIME_OUT_S), 0)

        deliveries = [json.loads(line) for line in self.season.read_text().splitlines()]
        self.assertEqual(webhooks.accepted_by_public_library(deliveries), [True] * 6)
        results = server.act("results")["results"]
        self.assertCountEqual([json.loads(each["body"]) for each in deliveries], results)
        table = [line.split() for line in league.stdout.read().splitlines()[-4:]]
        self.assertEqual(sum(int(points) for _, points in table),
                         sum(3 if result["winners"] else 2 for result in results))
        self.check_damage_is_carried(results)

    def check_damage_is_carried(self, results):
        """A match's recording opens with the cars as they started."""
        left, carried = {}, 0
        for result in results:
            lines = harness.run("replay", result["match"], "--state", self.folder / "state").stdout
            start = json.loads(lines.splitlines()[2])["state"]["cars"]
            for car_id, car in result["cars"].items():
                if armour := left.get(car["player"]):
                    for side, points in armour.items():
                        self.assertAlmostEqual(start[car_id]["armour"][side], points, delta=0.1)
                    carried += armour != car["condition"]["armour"]
                left[car["player"]] = car["status"] == "active" and car["condition"]["armour"]
        self.assertGreater(carried, 0)


def stop_group(leader):
    try:
        os.killpg(leader, signal.SIGKILL)
    except ProcessLookupError:
        pass
