"""Runs the real command in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CAROM = os.environ["CAROM"]

HOPPER = """
[world]
dt = 1e-3
steps = 900
gravity = [0, 0, -10]
periodic = [0, 12, 0]
[contact]
law = "hooke"
kn = 5e3
kt = 1.5e3
gamma_n = 40
friction = 0.5
[[wall]]
cone = { from = [0, 6, 0], to = [0, 6, 3], from_radius = 1.5, to_radius = 4 }
spin = [0, 0, 1]
pivot = [0, 6, 0]
[[wall]]
point = [0, 0, 0]
normal = [0, 0, 1]
remove_at = 0.4
[[fill]]
cone = { from = [0, 6, 0], to = [0, 6, 3], from_radius = 1.5, to_radius = 4 }
count = 100
radius = { min = 0.3, max = 0.4 }
velocity_spread = 0.5
[[pour]]
box = { min = [-2, 4, 3], max = [2, 8, 6] }
rate = 40
radius = 0.35
[[outlet]]
box = { min = [-99, -99, -99], max = [99, 99, -0.5] }
"""

PRESS = """
[world]
dt = 1e-3
gravity = [0, 0, -10]
periodic = [12, 8, 0]
[contact]
law = "hooke"
kn = 5e3
kt = 1.5e3
gamma_n = 20
friction = 0.5
[[wall]]
name = "floor"
point = [0, 0, 0]
normal = [0, 0, 1]
[[fill]]
box = { min = [0, 0, 0], max = [12, 8, 2] }
count = 60
radius = { min = 0.3, max = 0.45 }
clump = [[0, 0, 0, 1], [1.2, 0, 0, 0.8], [0, 1.5, 0, 0.6]]
[[stage]]
name = "pour"
steps = 600
[[stage.pour]]
box = { min = [0, 0, 2], max = [12, 8, 3] }
rate = 200
count = 50
radius = 0.35
[[stage]]
name = "press"
until = { measure = "wall_force", wall = "lid", above = 20 }
[[stage.wall]]
name = "lid"
point = [0, 0, 3.5]
normal = [0, 0, -1]
mass = 10
free = "z"
[[stage]]
name = "shear"
duration = 0.2
dt = 5e-4
cell.shear_rate.xy = 0.5
[[stage.wall]]
name = "floor"
oscillation = { amplitude = [0, 0, 0.02], frequency = 5 }
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "hopper.toml").write_text(HOPPER)

    def carom(self, line, **options):
        words = line.split() if isinstance(line, str) else line
        return subprocess.run([CAROM, *words], cwd=self.folder, capture_output=True, text=True, **options)

    def report(self, line):
        outcome = self.carom(line + " --json")
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return json.loads(outcome.stdout)

    def assert_refused(self, line, message, **options):
        outcome = self.carom(line, **options)
        self.assertEqual((outcome.returncode, outcome.stdout), (1, ""), outcome.stderr)
        self.assertIn(message, outcome.stderr)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def table(self, name):
        import numpy
        return numpy.genfromtxt(self.folder / name, delimiter=",", names=True)
