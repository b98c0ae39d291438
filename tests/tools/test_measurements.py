"""Probes, fields and overrides through the command and Python, and the files for ParaView and OVITO."""

import json
import subprocess
from pathlib import Path

import carom
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkDataSetReader

from command import CAROM, HOPPER, PRESS, CommandTest

MEASUREMENTS = """
[[probe]]
name = "low"
box = { min = [-9, -9, 0], max = [12, 12, 1] }
[[probe]]
name = "top"
measure = ["flow", "fabric", "heap_angle", "mixing_index"]
plane = { point = [0, 0, 1.5], normal = [0, 0, -1] }
[[field]]
name = "grid"
box = { min = [0, 0, 0], max = [12, 8, 3] }
bins = [4, 2, 3]
every = 30
"""

GAS = """
[world]
steps = 250
periodic = [6, 6, 6]
[[fill]]
box = { min = [0, 0, 0], max = [6, 6, 6] }
count = 100
radius = 0.5
velocity_spread = 1
[[probe]]
name = "all"
measure = "pressure"
"""

BED = """
[world]
dt = 1e-3
steps = 2000
gravity = [0, 0, -10]
periodic = [0, 6, 0]
[contact]
law = "hooke"
kn = 2e4
kt = 5e3
gamma_n = 60
friction = 0.5
[[wall]]
point = [0, 0, 0]
normal = [0, 0, 1]
[[wall]]
cylinder = { from = [0, 0, 2], to = [0, 6, 2], radius = 3 }
spin = [0, 0.1, 0]
[[wall]]
mesh = "ramp.stl"
velocity = [0, 0, 0.05]
[[fill]]
cylinder = { from = [0, 0, 2.6], to = [0, 6, 2.6], radius = 2.1 }
count = 120
radius = { min = 0.3, max = 0.4 }
[[bonds]]
gap = 0.01
youngs_modulus = 1e3
tensile_strength = 1e3
shear_strength = 1e3
start = 1.5
"""
RAMP = "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 1 0.5\nvertex 2 5 0.5\n" \
       "endloop\nendfacet\nendsolid\n"


class Grid:
    """A file as VTK's own reader gives it, with no option set."""

    def __init__(self, path):
        reader = vtkDataSetReader()
        reader.SetFileName(str(path))
        reader.Update()
        self.data = reader.GetOutput()
        self.of_points, self.of_cells = (
            {arrays.GetArrayName(k): vtk_to_numpy(arrays.GetArray(k))
             for k in range(arrays.GetNumberOfArrays())}
            for arrays in [self.data.GetPointData(), self.data.GetCellData()])

    def corners(self):
        return vtk_to_numpy(self.data.GetPoints().GetData()).reshape(self.data.GetNumberOfCells(), -1, 3)


class Pressed(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("press.toml", PRESS + MEASUREMENTS)

    def files_in(self, name):
        return {path.relative_to(self.folder / name): path.read_bytes()
                for path in (self.folder / name).rglob("*") if path.is_file() and path.suffix != ".h5"}

    def outputs_in(self, name):
        (self.folder / name).mkdir(exist_ok=True)
        return (f"--log {name}/log.csv --fields {name}/grid.csv --fields {name}/grid.vtk --paraview {name}/p "
                f"--ovito {name}/o/ --every 200")


class Measurements(Pressed):
    def test_all_files_are_the_same_over_threads_and_resumes_and_the_motion_is_untouched(self):
        whole = self.report(f"run press.toml --threads 1 {self.outputs_in('whole')}")
        files = f"{self.outputs_in('parts')} --checkpoint c.h5 --threads 3"
        self.report(f"run press.toml --steps 200 {files}")
        self.report(f"run press.toml --resume c.h5 --steps 800 {files}")
        self.report(f"run --resume c.h5 {files}")
        self.assertEqual(self.files_in("parts"), self.files_in("whole"))
        self.assertGreater(whole["top_flow_balls"], 20)
        self.assertIsNone(whole["top_mixing_index"])
        unset = "--set probe=unset --set field=unset"
        self.assertEqual(self.report(f"run press.toml {unset}")["digest"], whole["digest"])

    def test_the_summary_has_the_mean_pressure_of_hard_balls_with_or_without_a_log(self):
        self.write("gas.toml", GAS)
        plain = self.report("run gas.toml")
        self.report("run gas.toml --log log.csv")
        self.assertEqual(plain["all_pressure"], self.table("log.csv")["all_pressure"][-1])

    def test_a_field_goes_on_under_another_stop_and_starts_afresh_on_other_bins(self):
        self.report("run press.toml --steps 300 --checkpoint c.h5")
        for setting, samples in [("stop=9", 20), ("bins=[1,1,2]", 10)]:
            outcome = self.carom(f"run press.toml --resume c.h5 --steps 600 --set field.{setting} "
                                 "--fields f.vtk")
            self.assertIn(f"from {samples} samples".encode(), (self.folder / "f.vtk").read_bytes())
            self.assertEqual("field 0 is new or has changed" in outcome.stderr, samples == 10)

    def test_python_and_vtk_read_what_the_command_writes(self):
        self.report("run press.toml --set stage.pour.steps=450 --log log.csv --fields grid.csv "
                    "--fields grid.vtk")
        run = carom.run_scene(self.folder / "press.toml", {"stage.pour.steps": np.int64(450)})
        log, rows, grid = self.table("log.csv"), self.table("grid.csv"), Grid(self.folder / "grid.vtk")
        self.assertEqual(log.dtype, run.log.dtype)
        assert_array_equal(log.tolist(), run.log.tolist())
        values = run.world.fields()[0].values
        self.assertEqual((values.shape, grid.data.GetBounds()), ((4, 2, 3), (0, 12, 0, 8, 0, 3)))
        assert_array_equal(values["center"][3, 0, 1], [10.5, 2, 1.5])
        in_order = values.T.ravel()
        for name in ["density", "packing_fraction", "velocity", "granular_temperature", "stress"]:
            assert_array_equal(grid.of_cells[name].ravel(), in_order[name].ravel())
        assert_array_equal([rows["x"], rows["vy"], rows["stress_zx"]],
                           [in_order["center"][:, 0], in_order["velocity"][:, 1],
                            in_order["stress"][:, 2, 0]])

    def test_a_measurement_that_sees_nothing_gets_a_note(self):
        self.write("hopper.toml", HOPPER + MEASUREMENTS)
        for setting, note in [("probe.low.types=[7]", "type 7, which no ball has"),
                              ("probe.top.plane.point.z=-5", "probe 1 (top) has counted no flow"),
                              ("field.box={min=[50,0,0],max=[60,9,9]}", "no ball in its box"),
                              ("field.start=9", "no sample")]:
            self.assertIn(note, self.carom(f"run hopper.toml --set {setting}").stderr)
            self.assertNotIn(note, self.carom("run hopper.toml").stderr)
        with self.assertWarnsRegex(UserWarning, "no sample"):
            carom.run_scene(self.folder / "hopper.toml", {"field.start": 9})

    def test_each_of_several_fields_gets_a_file_and_slips_are_refused_before_the_run(self):
        second = "field[1]={bins=[1,1,1],box={min=[0,0,0],max=[1,1,1]}}"
        self.report(f"run press.toml --steps 1 --set {second} --fields f.csv")
        self.assertEqual(sorted(path.name for path in self.folder.glob("f*")), ["f_field1.csv", "f_grid.csv"])
        self.assert_refused("run hopper.toml --fields f.csv", "add a [[field]]")
        self.assert_refused("run press.toml --fields f.png", ".csv or .vtk")
        self.assert_refused("run press.toml --fields f.csv --log f.csv", "another output")
        self.assert_refused("run press.toml --paraview press.toml", "overwrite the input")
        self.assert_refused("run press.toml --paraview out --log out", "another output")
        self.assert_refused("run press.toml --set probe.low.name=pour0 --log l.csv", "two columns named")


class Ranks(Pressed):
    def test_all_files_are_the_same(self):
        self.report(f"run press.toml {self.outputs_in('one')} --view one/run.html")
        subprocess.run(["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle",
                        "1",
                        "-n", "3", Path(CAROM).with_name("carom-mpi"), "run", "press.toml",
                        *self.outputs_in("three").split(), "--view", "three/run.html"],
                       cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(self.files_in("three"), self.files_in("one"))


class Overrides(CommandTest):
    def digest(self, scene, *settings):
        outcome = self.carom(["run", scene, "--steps", "40", "--json", *(f"--set={one}" for one in settings)])
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return json.loads(outcome.stdout)["digest"]

    def test_an_override_is_the_same_as_an_edit(self):
        for setting, old, new in [
            ("contact.kn = .4e4", "kn = 5e3", "kn = 4e3"), ("contact.law=hertz", '"hooke"', '"hertz"'),
            ("world.gravity=[1, 0,-10]", "[0, 0, -10]", "[1, 0, -10]"), ("world.gravity.z=-3", "-10]", "-3]"),
            ("world.gravity[2]=-3", "-10]", "-3]"), ("fill.radius.max=0.35", "max = 0.4", "max = 0.35"),
            ("wall[0].spin=unset", "spin = [0, 0, 1]", ""), ("wall.0.pivot.x=1", "pivot = [0", "pivot = [1"),
            ("fill.velocity.y=2", "count = 100", "count = 100\nvelocity = [0, 2, 0]"),
            ("damping.viscous=2", "[contact]", "[damping]\nviscous = 2\n[contact]"),
            ("wall.*.velocity=[0,0,1]", "[[wall]]", "[[wall]]\nvelocity = [0, 0, 1]"),
            ("fill.radius=0.3", "radius = { min = 0.3, max = 0.4 }", "radius = 0.3"),
        ]:
            self.write("edited.toml", HOPPER.replace(old, new))
            self.assertEqual(self.digest("hopper.toml", setting), self.digest("edited.toml"), setting)
            self.assertNotEqual(self.digest("hopper.toml"), self.digest("edited.toml"), setting)

    def test_a_file_is_found_from_the_present_folder_and_a_material_by_its_type(self):
        (self.folder / "in").mkdir()
        self.write("in/s.toml", "[world]\ndt = 0.07\n[[material]]\n[[material]]\ntype = 2\n")
        self.write('a "b", [c].csv', "x,y,z,r,vx,type\n0,0,0,1,1,2\n3,0,0,1,0,2\n")
        file = 'balls.file=a "b", [c].csv'
        self.assertEqual(self.digest("in/s.toml", file, "material.type2.restitution=0"),
                         self.digest("in/s.toml", file, "material[1].restitution=0"))
        self.assertNotEqual(self.digest("in/s.toml", file, "material.type2.restitution=0"),
                            self.digest("in/s.toml", file, "material.type1.restitution=0"))
        self.assert_refused("run in/s.toml --set material.1.friction=1", "material.type1 for that type")
        self.assert_refused("run in/s.toml --set material[0].type=1e40 --set material.type2.friction=1",
                            "type")
        world = carom.World.from_scene(self.folder / "in/s.toml", {"balls": {"file": self.folder / file[11:]},
                                                                   "world.dt": None, "world.gravity": (0, 0,
                                                                                                       1)})
        self.assertTrue(len(world) == 2 and world.dt != 0.07)

    def test_a_slip_names_the_override(self):
        for setting, message in [
            ("contact.frction=1", 'the nearest is "friction"'), ("contact.friction=0,5", "a finite number"),
            ("contact.friction=", "a key and a value"), ("contact.friction=-1", "contact.friction is -1"),
            ("wall.mass=1", "wall has 2 entries"), ("wall[3].mass=1", "count from 0"),
            ("world.duration=1", "override steps too"), ("world.skin=unset", "no \"skin\""),
            ("world.gravity=[0,", "not TOML"), ("world.gravity.x=one", "three finite numbers"),
            ("material.friction=1", "write material[0]"), ("a." * 40 + "b=1", "limit of 32"),
        ]:
            self.assert_refused(f"run hopper.toml --set {setting}", f'override "{setting[:20]}')
            self.assert_refused(f"run hopper.toml --set {setting}", message)
        for command in ["run", "view a.csv -o a.png", "scale a.csv"]:
            self.assert_refused(f"{command} --set world.dt=1", "none is given")


class Viewers(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("bed.toml", BED)
        self.write("ramp.stl", RAMP)
        self.report("run bed.toml --paraview p --ovito o --every 1000 --checkpoint c.h5")
        self.world = carom.World.from_checkpoint(self.folder / "c.h5")

    def last_of(self, name):
        files = json.loads((self.folder / f"{name}.vtk.series").read_text())["files"]
        self.assertEqual([file["time"] for file in files], [0, 1, 2])
        return [Grid((self.folder / name).with_name(file["name"])) for file in files][-1]

    def test_vtk_reads_the_forces_of_balls_contacts_and_bonds(self):
        balls, contacts, bonds = (self.last_of(f"p/{name}") for name in ["balls", "contacts", "bonds"])
        live = self.world.contacts()
        pairs = live[~live["with_wall"]]
        radii, centers = balls.of_points["radius"], balls.corners()[:, 0]
        self.assertTrue(np.all((centers[:, 1] >= 0) & (centers[:, 1] < 6)))
        assert_array_equal(balls.of_points["coordination"],
                           np.bincount([*pairs["a"], *pairs["b"]], None, 120))
        # That also has the little that comes from motion.
        whole = self.world.measure(carom.Box((-9, 0, -9), (9, 6, 9)))
        assert_allclose(4 / 3 * np.pi * radii**3 @ balls.of_points["stress"],
                        whole.volume * whole.stress.ravel(),
                        0, 1e-2 * whole.volume * whole.stress[2, 2])
        assert_allclose(contacts.of_cells["force"], np.linalg.norm(live["force"], axis=1))
        assert_allclose(np.hypot(contacts.of_cells["normal_force"], contacts.of_cells["tangential_force"]),
                        contacts.of_points["force"][::2])
        self.assertGreater(len(bonds.of_cells["a"]), 100)
        assert_array_equal(bonds.of_cells["shear_stress"], self.world.bonds()["shear_stress"])
        for lines, are_pairs in [(contacts, ~live["with_wall"]), (bonds, slice(None))]:
            assert_array_equal(lines.corners()[:, 0], centers[lines.of_cells["a"]])
            off = lines.corners()[are_pairs, 1] - centers[lines.of_cells["b"][are_pairs]]
            assert_allclose(off - np.round(off / 6) * [0, 6, 0], 0, 0, 1e-12)

    def test_vtk_reads_walls_in_their_places_whose_triangles_bear_their_loads(self):
        for name in ["p/walls", "o/walls_mesh"]:
            walls, live = self.last_of(name), self.world.contacts()
            corners, number = walls.corners(), walls.of_cells["wall"]
            areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1) / 2
            assert_allclose(corners[number == 2], [[[0, 0, 0.1], [2, 1, 0.6], [2, 5, 0.6]]])
            assert_allclose(areas[number == 1].sum(), 36 * np.pi, 1e-3)
            for wall, load in enumerate(self.world.wall_loads()["force"]):
                own = live[live["with_wall"] & (live["b"] == wall)]
                self.assertGreater(len(own), 2)
                assert_allclose(walls.of_cells["force"][number == wall].sum(axis=0), load, 1e-9, 1e-9)
                assert_allclose((areas * walls.of_cells["pressure"])[number == wall].sum(),
                                -np.sum(own["force"] * own["normal"]))
            self.assertEqual(walls.of_cells["pressure"][corners[:, :, 2].min(axis=1) > 3].max(), 0)

    def test_the_dumps_for_ovito_agree_with_the_grids(self):
        def last_rows(name):
            head, *rows = (self.folder / name).read_text().split("ITEM: ")[-1].splitlines()
            return dict(zip(head.split()[1:], np.loadtxt(rows).T))
        balls, grid = last_rows("o/balls.dump"), self.last_of("p/balls").of_points
        assert_array_equal([balls["id"], balls["c_stress[3]"], balls["coordination"]],
                           [grid["id"], grid["stress"][:, 8], grid["coordination"]])
        self.assertEqual(len(last_rows("o/contacts.dump")["force"]), self.world.contact_count())
        assert_array_equal(last_rows("o/bonds.dump")["batom2"], self.world.bonds()["b"])
        assert_array_equal(carom.read_balls(self.folder / "o/balls.dump", frame="last").balls.radii,
                           grid["radius"])

    def test_a_shorter_run_leaves_no_frame_of_the_one_before(self):
        self.write("o/walls_mesh_000009000.vtk", "someone else's")
        self.report("run bed.toml --steps 10 --set bonds=unset --ovito o")
        self.assertEqual((self.folder / "o/bonds.dump").read_text().count("ENTRIES\n0\n"), 2)
        frames = self.folder.glob("o/walls_*.vtk")
        self.assertEqual(sorted(path.stem[-4:] for path in frames), ["0000", "0010", "9000"])
