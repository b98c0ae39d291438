"""The pages that a newcomer types along with."""

import os
import subprocess
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from PIL import Image

from command import CAROM, HOPPER, CommandTest
from samples import ROOT, samples


class Pages(CommandTest):
    def test_every_command_of_the_tutorial_prints_what_it_says(self):
        if Path(CAROM).resolve() != ROOT / "build/release/bin/carom":
            self.skipTest("the tutorial uses the build that make leaves")
        settings = {key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "PYTHON"))}
        outcome = subprocess.run(["bash", "-ec", "\n".join(samples("docs/guide/tutorial.md", "sh"))],
                                 cwd=ROOT,
                                 env=settings | {"HOME": str(self.folder)}, capture_output=True, text=True)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.assertNotIn("warning", outcome.stderr)
        for printed in samples("docs/guide/tutorial.md", "text"):
            self.assertIn(printed, outcome.stdout)
        angles = [float(line.split()[-1]) for line in outcome.stdout.splitlines() if "heap angle" in line]
        self.assertAlmostEqual(angles[-1], 32, delta=1.5)
        for name in ["repose.png", "heap.png"]:
            Image.open(self.folder / "repose" / name).verify()

    def test_the_script_and_the_scene_beside_it_give_the_same_run(self):
        self.write("grains.toml", "[world]\nperiodic = [5, 5, 0]\n[[fill]]\ncount = 60\nradius = 0.4\n"
                                  "velocity_spread = 1\nbox = { min = [0, 0, 0], max = [5, 5, 3] }\n")
        self.report("run grains.toml --steps 0 -o start.data")
        self.write("start.data", "\n".join("-1 9 zlo zhi" if "zlo" in line else line
                                           for line in (self.folder / "start.data").read_text().split("\n")))
        subprocess.run(["lmp", "-log", "none"], input=samples("docs/guide/from-lammps.md", "lammps")[0],
                       text=True,
                       cwd=self.folder, check=True, capture_output=True)
        self.write("scene.toml", samples("docs/guide/from-lammps.md", "toml")[0])
        self.assertGreater(self.report("run scene.toml -o end.npy")["contacts"], 10)
        assert_allclose(np.load(self.folder / "end.npy"),
                        np.loadtxt(self.folder / "lammps.dump", skiprows=9)[:, 1:], 0, 1e-8)

    def test_the_measurements_of_the_manual_run(self):
        self.write("scene.toml", HOPPER + samples("docs/guide/measurements.md", "toml")[0])
        self.report("run scene.toml --log log.csv --fields profile.csv")
        self.assertLess({"bottom_stress_zz", "gate_flow_mass"}, set(self.table("log.csv").dtype.names))
        self.assertEqual(len(self.table("profile.csv")), 20)
