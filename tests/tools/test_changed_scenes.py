"""A resume under a scene that has changed: what was there goes on, and what is new starts now."""

import numpy as np
from numpy.testing import assert_allclose

from command import CommandTest

WORLD = """
contact = {{law = "hooke", kn = 1e4, kt = 3e3, gamma_n = 100, friction = 0.5}}
world = {{dt = 1e-3, duration = {}, gravity = [0, 0, -10], periodic = [6, 6, 0]}}
"""
FLOOR = "[[wall]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n"
FILL = "[[fill]]\nbox = {min = [0, 0, 0], max = [6, 6, 3]}\nradius = 0.5\ncount = 30\n"
HIGH_FILL = "[[fill]]\nbox = {min = [0, 0, 5], max = [6, 6, 8]}\nradius = 0.5\ncount = 7\n"
POUR = "[[pour]]\nbox = {min = [0, 0, 9], max = [6, 6, 30]}\nradius = 0.5\nrate = 20\n"
LID = "[[wall]]\npoint = [0, 0, 5]\nnormal = [0, 0, -1]\n"
OUTLET = "[[outlet]]\nbox = {min = [0, 0, 0], max = [3, 6, 3]}\n"
# Too heavy for a wall to move, so its overlap tells where one is.
MARKER = """[[fill]]
sphere = {center = [3, 3, 3.6], radius = 0.5001}
radius = 0.5
count = 1
density = 1e30
"""


class ChangedScenes(CommandTest):
    world = WORLD

    def stage(self, duration, *parts, options=""):
        """Runs on from the stage before, if there is one."""
        self.write("s.toml", self.world.format(duration) + "".join(parts))
        resume = "--resume run.h5" if (self.folder / "run.h5").exists() else ""
        return self.report(f"run s.toml {resume} --checkpoint run.h5 --contacts touch.csv {options}")

    def depths(self, wall):
        touch = np.atleast_1d(self.table("touch.csv"))
        return touch["depth"][(touch["with_wall"] == 1) & (touch["b"] == wall)]

    def test_a_new_fill_is_added_once_and_an_old_one_may_be_left_out(self):
        self.stage(1, FLOOR, FILL)
        self.assertEqual(self.stage(1.1, FLOOR, HIGH_FILL, FILL)["balls"], 37)
        self.assertEqual(self.stage(1.2, FLOOR)["balls"], 37)
        self.assertEqual(self.stage(1.3, FLOOR, FILL, HIGH_FILL)["balls"], 37)
        for edit in [FILL + "density = 2\n", FILL.replace("30", "31"), FILL.replace("3]", "4]")]:
            self.write("s.toml", WORLD.format(2) + edit)
            self.assert_refused("run s.toml --resume run.h5", "fill 0 looks like an edit")
        self.write("s.toml", "balls.frozen_types = [1]" + WORLD.format(2))
        self.assert_refused("run s.toml --resume run.h5", "a resume cannot freeze them")

    def test_a_new_wall_starts_now_and_one_with_a_new_motion_goes_on_from_where_it_is(self):
        def lid_at(duration, motion):
            self.stage(duration, FLOOR, MARKER, LID + motion, options="-o end.csv")
            return self.table("end.csv")["z"] + 0.5 - self.depths(1)[0]
        self.world = WORLD.replace("-10", "0").replace("gamma_n = 100", "gamma_n = 0")
        self.stage(1, FLOOR, MARKER)
        assert_allclose(lid_at(1.5, "velocity = [0, 0, -2]\n"), 4)
        assert_allclose(lid_at(1.6, "velocity = [0, 0, -2]\n"), 3.8)
        assert_allclose(lid_at(1.7, ""), 3.8)
        assert_allclose(lid_at(1.8, "velocity = [0, 0, 1]\n"), 3.9)
        assert_allclose(lid_at(2, "velocity = [0, 0, 1]\nstop = 1.85\n"), 3.95)

    def test_a_second_stage_that_is_resumed_has_the_bits_of_an_unbroken_one(self):
        second = [LID.replace("5]", "40]") + "velocity = [0, 0, -1]\n", FLOOR, HIGH_FILL, POUR]
        digests = []
        for stops in [[], [1234], [1001, 1500]]:
            (self.folder / "run.h5").unlink(missing_ok=True)
            self.stage(1, FLOOR, FILL)
            for steps in stops:
                self.stage(2, *second, options=f"--steps {steps}")
            digests.append(self.stage(2, *second)["digest"])
        self.assertEqual(digests, digests[:1] * 3)

    def test_contacts_with_a_wall_keep_their_springs_when_its_number_changes(self):
        unbroken = self.stage(1.2, FLOOR, FILL)["digest"]
        (self.folder / "run.h5").unlink()
        self.stage(1, FLOOR, FILL)
        self.assertEqual(self.stage(1.2, LID, FLOOR, FILL)["digest"], unbroken)

    def test_a_pour_owes_nothing_for_the_time_before_it(self):
        def poured(duration, *pours):
            return [pour["balls"] for pour in self.stage(duration, FLOOR, *pours)["pours"]]
        self.stage(1, FLOOR, FILL)
        assert_allclose(poured(1.5, POUR + "count = 12\n"), [10], atol=2)
        self.assertEqual(poured(3, POUR + "count = 12\n"), [12])
        assert_allclose(poured(3.5, POUR + "count = 99\n"), [22], atol=2)
        assert_allclose(poured(4, POUR + "type = 2\n", POUR + "count = 99\n"), [10, 32], atol=2)
        assert_allclose(poured(4.5, POUR + "type = 3\n"), [10], atol=2)
        self.write("s.toml", WORLD.format(5) + POUR + "stop = 0.5\n")
        self.assert_refused("run s.toml --resume run.h5", "pour 0 is new, and its stop of 0.5 has passed")

    def test_an_outlet_keeps_its_own_tally(self):
        gone = self.stage(1, FLOOR, FILL, OUTLET)["outlets"][0]["balls"]
        outlets = self.stage(1.001, FLOOR, OUTLET.replace("0, 0, 0", "0, 0, 2.99"), OUTLET)["outlets"]
        self.assertEqual([outlet["balls"] for outlet in outlets], [0, gone])
        self.assertGreater(gone, 5)

    def test_a_step_is_suggested_for_the_balls_of_the_checkpoint(self):
        self.write("s.toml", WORLD.format(0.1).replace("dt = 1e-3,", "") + FLOOR + FILL.replace("0.5", "0.1"))
        first = self.report("run s.toml --checkpoint run.h5")
        self.write("s.toml", WORLD.format(0.2).replace("dt = 1e-3,", "") + FLOOR + HIGH_FILL)
        second = self.report("run s.toml --resume run.h5")
        assert_allclose([second["dt"], second["time"]], [first["dt"], 0.2])

    def test_other_balls_are_refused_and_the_cell_of_their_file_stays(self):
        world = WORLD.format(0.1).replace(", periodic = [6, 6, 0]", "")
        cell = '2\nLattice="6 0 0 0 6 0 0 0 6" Properties=pos:R:3:r:R:1\n0 0 1 0.5\n5.05 0 1 0.5\n'
        self.write("a.xyz", cell)
        self.write("b.xyz", cell.replace("5.05", "3"))
        self.write("s.toml", 'balls.file = "a.xyz"' + world)
        self.report("run s.toml --steps 1 --checkpoint run.h5")
        for balls in ['"b.xyz"', '"a.xyz", density = 2', '"a.xyz", frozen_types = [1]']:
            self.write("s.toml", f"balls = {{file = {balls}}}" + world)
            self.assert_refused("run s.toml --resume run.h5", "gives other balls than the run started with")
        self.write("s.toml", world)
        self.assertEqual(self.report("run s.toml --resume run.h5 --steps 2")["contacts"], 1)

    def test_a_log_does_not_go_on_with_walls_in_another_order(self):
        self.stage(0.1, FLOOR, LID, FILL, options="--log run.csv")
        self.write("s.toml", WORLD.format(0.2) + LID + FLOOR)
        self.assert_refused("run s.toml --resume run.h5 --log run.csv", "numbers its walls")

    def test_bonds_outlast_a_narrower_gap_and_keep_their_order(self):
        def write_scene(steps, *kinds):
            beam = "[[bonds]]\nyoungs_modulus = 99\ntensile_strength = 1\nshear_strength = 1\n"
            bonds = "".join(f"{beam}{kind}\n" for kind in kinds)
            self.write("s.toml", f'balls.file = "b.csv"\nworld = {{dt = 1e-3, steps = {steps}}}\n'
                                 'contact = {law = "hooke", kn = 99}\n' + bonds)

        self.write("b.csv", "x,y,z,r\n0,0,0,0.5\n1.08,0,0,0.5\n")
        write_scene(5, "gap = 0.1", "start = 9")
        self.report("run s.toml --checkpoint run.h5")
        write_scene(9, "gap = 0", "start = 9")
        self.assertEqual(self.report("run s.toml --resume run.h5")["bonds"], 1)
        write_scene(9, "start = 9", "gap = 0.1")
        self.assert_refused("run s.toml --resume run.h5", "in its order")
