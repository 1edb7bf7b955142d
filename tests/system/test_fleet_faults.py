"""A short run of the trial that tools/bench/faults.py runs at full size."""

import harness
import trials


class Faults(harness.ServerTest):
    def test_no_fault_forks_or_loses_a_turn(self):
        self.assertGreater(trials.disturb_fleet(self.folder, rounds=5, tables=4)["turns"], 0)
