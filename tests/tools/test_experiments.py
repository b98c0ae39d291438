"""Stages, clumps and the cell that deforms, through the command and beside LAMMPS."""

import subprocess

import carom
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from command import PRESS, CommandTest


class Stages(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("press.toml", PRESS)

    def test_a_run_resumes_in_every_stage_to_the_same_files(self):
        whole = self.report("run press.toml --log whole.csv --every 50 -o whole.dump")
        ends = np.cumsum([stage["steps"] for stage in whole["stages"]])
        self.assertEqual([stage["name"] for stage in whole["stages"]], ["pour", "press", "shear"])
        files = "--log parts.csv --every 50 --checkpoint c.h5"
        self.report(f"run press.toml --steps 150 {files}")
        for stop in [ends[0], ends[0] + 50, ends[1] + 100]:
            self.assertEqual(self.report(f"run --resume c.h5 --steps {stop} {files}")["steps"], stop)
        parts = self.report(f"run --resume c.h5 {files} -o parts.dump")
        self.assertEqual([parts[key] for key in ["digest", "stages"]], [whole["digest"], whole["stages"]])
        for ending in ["csv", "dump"]:
            self.assertEqual(*((self.folder / f"{stem}.{ending}").read_text() for stem in ["whole", "parts"]))

    def test_a_scene_may_lengthen_a_run_or_give_it_other_stages(self):
        longer = PRESS + "[[stage]]\nsteps = 70\ngravity = [0, 0, 3]\n"
        self.write("longer.toml", longer)
        self.report("run press.toml --steps 700 --checkpoint c.h5")
        self.assertEqual(self.report("run longer.toml --resume c.h5")["digest"],
                         self.report("run longer.toml")["digest"])
        self.write("other.toml", PRESS.split("[[stage]]")[0] + '[[stage]]\nname = "after"\nsteps = 30\n')
        self.assertEqual(self.report("run other.toml --resume c.h5")["steps"], 730)

    def test_a_fill_that_had_no_room_can_be_mended_and_one_that_is_made_cannot(self):
        fill = "[[stage.fill]]\nbox = { min = [0, 0, 8], max = [3, 3, 11] }\nradius = 0.5\ncount = "
        self.write("fills.toml", f"{PRESS}[[stage]]\nsteps = 5\nremove_walls = ['lid']\n{fill}2\n{fill}40\n")
        self.assert_refused("run fills.toml --checkpoint c.h5", "fill 1: only")
        self.assert_refused("run fills.toml --resume c.h5 --set stage[3].fill[0]=unset", "change its fills")
        mended = "run fills.toml --set stage[3].fill[1].count=3"
        self.assertEqual(self.report(f"{mended} --resume c.h5")["digest"], self.report(mended)["digest"])

    def test_python_runs_a_scene_to_the_same_bits(self):
        world = carom.World.from_scene(self.folder / "press.toml")
        world.run()
        self.assertEqual(f"{world.digest():016x}", self.report("run press.toml")["digest"])

    def test_a_slip_in_a_late_stage_is_refused_before_the_first_step(self):
        for stage, message in [('steps = 1\nremove_walls = ["lod"]', '"lod"'),
                               ("gravity = [0, 0, 1]", "duration"),
                               ('steps = 1\ncontact.law = "impulse"', "needs the hooke or hertz law"),
                               ("steps = 1\ncell.strain_rate = [0, 0, 1]", "a period along z")]:
            self.write("bad.toml", f"{PRESS}[[stage]]\n{stage}\n")
            self.assert_refused("run bad.toml --log log.csv", message)
            self.assertFalse((self.folder / "log.csv").exists())


class Clumps(CommandTest):
    def test_every_format_keeps_which_balls_belong_together(self):
        self.write("press.toml", PRESS)
        self.report("run press.toml --steps 400 --checkpoint c.h5")
        world = carom.World.from_checkpoint(self.folder / "c.h5")
        balls, clumps = world.balls(), world.clumps()
        self.assertTrue(0 in balls.clumps and len(clumps) > 10)
        for ending in ["csv", "dump", "data", "xyz", "vtk"]:
            self.report(f"run --resume c.h5 --steps 400 -o end.{ending}")
            read = carom.read_balls(self.folder / f"end.{ending}").balls
            assert_array_equal(read.clumps, balls.clumps, ending)
            again = carom.World(law=carom.Hooke(kn=1), periodic=world.domain)
            again.add(read)
            for field in ["mass", "moments", "velocity", "angular_momentum"]:
                assert_allclose(again.clumps()[field], clumps[field], 1e-9, 1e-9, err_msg=ending)


class BesideLammps(CommandTest):
    def lammps(self, world, *commands):
        carom.write_balls(self.folder / "start.data", world.balls(), periodic=world.domain)
        script = ["atom_style sphere", "atom_modify map yes", "newton off", "comm_modify vel yes",
                  "read_data start.data", "neighbor 0.3 bin", "neigh_modify delay 0", f"timestep {world.dt}",
                  *commands]
        outcome = subprocess.run(["lmp", "-log", "none"], input="\n".join(script) + "\n", cwd=self.folder,
                                 capture_output=True, text=True)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)

    def test_colliding_clumps_follow_fix_rigid(self):
        """LAMMPS counts an overlap twice, so the balls of a clump only touch here."""
        shape = np.array([[0, 0, 0], [0.9, 0, 0], [0, 0.8, 0]])
        centers = np.vstack([shape + [8, 10, 10], shape[:, [2, 0, 1]] + [11, 9.7, 9.8]])
        world = carom.World(dt=2e-5, law=carom.Hooke(kn=1e3), periodic=20)
        world.add(carom.Balls(centers=centers, radii=[0.5, 0.4, 0.3] * 2, clumps=[1, 1, 1, 2, 2, 2],
                              velocities=[[1, 0, 0]] * 3 + [[-1, 0, 0]] * 3))
        self.lammps(world, "pair_style gran/hooke 1e3 0 0 0 0 0", "pair_coeff * *", "group a id 1:3",
                    "group b id 4:6", "neigh_modify exclude group a a exclude group b b",
                    "fix 1 all rigid group 2 a b", "thermo_style custom step", "run 100000",
                    "write_dump all custom end.txt id xu yu zu modify sort id format float %.17g")
        world.step(100000)
        self.assertGreater(np.linalg.norm(world.clumps()["spin"], axis=1).min(), 0.5)
        theirs = np.loadtxt(self.folder / "end.txt", skiprows=9)[:, 1:]
        assert_allclose(world.balls().centers, theirs, 0, 1e-6)

    def test_sheared_grains_have_the_stress_of_fix_deform(self):
        """The flow is chaotic, and a mean over a strain of 80 scatters by about 1%."""
        side, start, samples, stride = 8, 25000, 2000, 100
        world = carom.World(dt=4e-4, law=carom.Hooke(kn=1e4, gamma_n=60), periodic=side,
                            cell=carom.CellMotion(shear_rate=carom.ShearRate(xy=1)))
        random = np.random.default_rng(1)
        centers = np.mgrid[:side, :side, :side].reshape(3, -1).T + 0.5
        velocities = random.normal(0, 0.5, centers.shape) + np.outer(centers[:, 1], [1, 0, 0])
        radii = random.uniform(0.45, 0.56, side**3)
        world.add(carom.Balls(centers=centers, radii=radii, velocities=velocities))
        self.lammps(world, "change_box all triclinic", "pair_style gran/hooke 1e4 0 60 0 0 0",
                    "pair_coeff * *", "fix 1 all nve/sphere", "fix 2 all deform 1 xy erate 1 remap v",
                    "compute heat all temp/deform", "compute stress all pressure heat", f"run {start}",
                    "reset_timestep 0",
                    f"fix 3 all ave/time {stride} {samples} {stride * samples} c_stress[*] file stress.txt",
                    f"run {stride * samples}")
        world.step(start)
        stress = np.zeros((3, 3))
        for _ in range(samples):
            world.step(stride)
            stress += world.measure().stress / samples
        assert_allclose([*stress.diagonal(), stress[0, 1]], np.loadtxt(self.folder / "stress.txt")[1:5], 0.05)
