"""What a run's log, summary and exit status say, against closed forms."""

import math

import numpy as np
from numpy.testing import assert_allclose

from command import CommandTest

FLOOR = "wall = [{point = [0, 0, 0], normal = [0, 0, 1]}]\n"
BOUNCE = FLOOR + "world = {gravity = [0, 0, -10], duration = 100}\n"
CHOKED = "pour = [{box = {min = [0, 0, 0], max = [3, 3, 3]}, radius = 0.5, rate = 1000, %s}]\n"


class Results(CommandTest):
    def write(self, scene, balls=None):
        if balls:
            (self.folder / "b.csv").write_text(balls)
        (self.folder / "s.toml").write_text(('balls.file = "b.csv"\n' if balls else "") + scene)

    def test_the_log_has_the_mean_load_since_its_last_row(self):
        self.write(BOUNCE, "x,y,z,r,mass\n0,0,1.5,.5,1\n")
        self.report("run s.toml --log log.csv")
        log = self.table("log.csv")
        impulses = log["wall0_force_z"][1:] * np.diff(log["time"])
        assert_allclose(impulses, -10 * np.diff(log["time"]) - np.diff(log["momentum_z"]), atol=1e-9)
        self.assertAlmostEqual(impulses.sum() / 100, -10, delta=0.05)

    def test_a_resumed_log_has_the_means_of_an_unbroken_one(self):
        self.write(BOUNCE, "x,y,z,r,mass\n0,0,1.5,.5,1\n")
        self.report("run s.toml --log whole.csv")
        outputs = "--log log.csv --checkpoint run.h5"
        self.report(f"run s.toml --steps 250 {outputs}")
        self.report(f"run --resume run.h5 --steps 400 {outputs}")
        self.report(f"run s.toml --resume run.h5 {outputs}")
        self.assertEqual((self.folder / "log.csv").read_text(), (self.folder / "whole.csv").read_text())

    def test_a_log_of_release_0_1_goes_on_with_its_own_columns(self):
        self.report("run hopper.toml --steps 200 --log log.csv --checkpoint run.h5")
        log = self.folder / "log.csv"
        log.write_text("".join(line.rpartition(",")[0] + "\n" for line in log.read_text().splitlines()))
        self.report("run --resume run.h5 --steps 400 --log log.csv")
        self.assertEqual(self.table("log.csv")["step"].tolist(), [0, 100, 200, 300, 400])

    def test_a_run_that_is_made_longer_ends_at_each_duration(self):
        resume = ""
        for duration in [40, 50, 150, 210, 1234.5]:
            self.write(f"world.duration = {duration}\n", "x,y,z,r,vx\n0,0,0,1,0.001\n")
            report = self.report(f"run s.toml --checkpoint run.h5 -o end.csv {resume}")
            assert_allclose([report["time"], 1000 * self.table("end.csv")["x"]], duration, rtol=1e-14)
            resume = "--resume run.h5"

    def test_a_ball_with_nothing_to_hit_falls_with_no_dt_given(self):
        self.write("world = {duration = 1, gravity = [0, 0, -10]}\n", "x,y,z,r\n0,0,0,.5\n")
        self.report("run s.toml -o end.csv")
        assert_allclose(self.table("end.csv")["z"], -5)

    def test_the_log_leaves_out_what_has_no_volume(self):
        self.report("run hopper.toml --log log.csv")
        log = self.table("log.csv")
        self.assertTrue(np.isnan(log["packing_fraction"]).all() and np.isnan(log["stress_zz"]).all())

    def test_soft_grains_show_in_the_summary_the_log_and_the_warnings(self):
        self.write(FLOOR + 'contact = {law = "hooke", kn = 100}\nworld = {dt = 1e-3, steps = 450}\n',
                   "x,y,z,r,mass,vz\n0,0,.5,.5,1,-4\n")
        report = self.report("run s.toml --log log.csv")
        self.assertAlmostEqual(report["peak_overlap"], 0.8, places=4)
        self.assertAlmostEqual(self.table("log.csv")["deepest_overlap"][1], 0.8 * math.sin(1), places=4)
        self.assertEqual(len(report["warnings"]), 1)
        self.assertRegex(report["warnings"][0], "^at step 200, grains have overlapped by 80% ")

    def test_a_pour_that_cannot_deliver_fails_the_run_and_loses_no_output(self):
        for ending in ["count = 500, stop = 0.5", "count = 500", "stop = 0.5"]:
            self.write(CHOKED % ending + "world = {dt = 1e-3, duration = 0.7}\n")
            outcome = self.carom("run s.toml -o end.csv")
            self.assertEqual(outcome.returncode, 1)
            poured = len(self.table("end.csv"))
            self.assertIn(f"only {poured} of the 500 balls", outcome.stderr.splitlines()[-1])

    def test_a_pour_that_is_behind_may_catch_up_after_a_checkpoint(self):
        self.write(CHOKED % "count = 500" + "world = {dt = 1e-3, duration = 0.7}\n")
        self.assertIn("behind", self.report("run s.toml --checkpoint run.h5")["warnings"][0])

    def test_a_turned_cell_leaves_gravity_and_the_output_in_the_users_frame(self):
        (self.folder / "b.xyz").write_text(
            '2\nLattice="0 0 10 0 10 0 -10 0 0" Properties=pos:R:3:radius:R:1\n'
            "-1 2 0.2 .5\n-1 2 9.3 .5\n")
        self.write('balls.file = "b.xyz"\nworld = {dt = 0.125, steps = 8, gravity = [2, 0, 0]}\n')
        self.report("contacts b.xyz --contacts touch.csv")
        self.report("run s.toml -o end.csv")
        assert_allclose([self.table("touch.csv")[name] for name in ["x", "y", "z", "nz"]], [-1, 2, -0.25, -1])
        assert_allclose(self.table("end.csv")["x"], 0)
