"""A player's routes and previews, through `wreckon serve`."""

import math
import unittest

import harness


def drive_until_arrival(player):
    """Returns the number of the turn in which the car arrived."""
    while True:
        turn = player.expect("turn")
        if any(event["type"] == "route" and event["reason"] == "arrived"
               for event in turn.get("events", [])):
            return turn["turn"]


def place(player):
    car = player.state["cars"]["1"]
    return car["x"], car["y"]


class Routes(harness.ServerTest):
    def test_turns_wait_again_on_arrival_over_either_transport(self):
        server = self.serve()
        for player in (server.connect(), server.websocket()):
            player.hello()
            player.ask("join", match=player.create(players=1, cars=1, pace_ms=0))
            player.ask("orders", turn=1, via=[[0, 0]], wait=["arrival"])
            arrival = drive_until_arrival(player)
            self.assertLess(math.dist(place(player), (0, 0)), 4)
            # Had the turns run on, this one would be over.
            player.order(arrival + 1)
            player.expect("turn", turn=arrival + 1)

    def test_points_are_added_to_a_route_on_the_way(self):
        _, (ann,) = self.serve().table(1, cars=1, pace_ms=0)
        ann.ask("orders", turn=1, via=[[0, 0]], wait=["always"])
        ann.expect("turn", turn=1)
        ann.ask("orders", turn=2, via=[[10, 20]], append=True, wait=["arrival"])
        ann.expect("turn", turn=2)
        self.assertEqual(ann.state["you"]["via"]["1"], [[0, 0], [10, 20]])
        drive_until_arrival(ann)
        self.assertLess(math.dist(place(ann), (10, 20)), 4)

    def test_a_wait_that_is_not_known_is_refused(self):
        _, (ann,) = self.serve().table(1)
        reply = ann.request("orders", turn=1, via=[[0, 0]], wait=["lunch"])
        self.assertEqual(reply["type"], "error")
        self.assertIn("wait", reply["message"])

    def test_a_preview_names_the_wall_in_the_turn_that_it_is_hit(self):
        _, (ann,) = self.serve().table(1, cars=1, pace_ms=0)
        for turn in range(1, 30):
            contacts = ann.ask("preview", move={"steer": 0, "throttle": 1})["contacts"]
            ann.order(turn, steer=0, throttle=1)
            events = ann.expect("turn", turn=turn).get("events", [])
            impacts = [event for event in events if event["type"] == "impact"]
            self.assertEqual(len(contacts), len(impacts[:1]))
            if impacts:
                break
        self.assertEqual(contacts[0]["kind"], "wall")
        self.assertAlmostEqual(contacts[0]["t"], impacts[0]["t"], delta=0.1)


if __name__ == "__main__":
    unittest.main()
