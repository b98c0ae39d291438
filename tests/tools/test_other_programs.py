"""LAMMPS, ASE, VTK, meshio, h5py and NumPy read what carom writes, and carom reads what they write."""

import json
import subprocess

import ase
import ase.io
import carom
import h5py
import meshio
import numpy as np
from ase.neighborlist import neighbor_list
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkUnstructuredGridReader, vtkUnstructuredGridWriter

from command import CommandTest


def vectors(table, *names):
    return np.column_stack([table[name] for name in names])


class OtherPrograms(CommandTest):
    def run_hopper(self, options):
        self.result = self.report(f"run hopper.toml --every 300 -o end.csv {options}")
        self.end = self.table("end.csv")
        self.centers = vectors(self.end, "x", "y", "z")

    def lammps(self, boundary, *commands):
        """Its atoms by ascending id, after these commands."""
        script = ["atom_style sphere", f"boundary {boundary}", "atom_modify map yes", *commands,
                  "write_dump all custom lammps.txt id type x y z radius mass vx omegaz "
                  "modify sort id format float %.17g"]
        outcome = subprocess.run(["lmp", "-log", "none"], input="\n".join(script) + "\n", cwd=self.folder,
                                 capture_output=True, text=True)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        return np.loadtxt(self.folder / "lammps.txt", skiprows=9, ndmin=2)

    def test_lammps_reads_a_data_file_and_carom_reads_it_back(self):
        self.run_hopper("")
        self.report("run hopper.toml -o end.data")
        atoms = self.lammps("f p f", "read_data end.data", "write_data again.data")
        assert_array_equal(atoms[:, :2],
                           np.column_stack([self.end["id"] + (0 in self.end["id"]), self.end["type"]]))
        assert_allclose(atoms[:, 2:], vectors(self.end, "x", "y", "z", "radius", "mass", "vx", "wz"), 1e-14)
        self.assertEqual(self.report("contacts again.data --strict")["pairs"], self.result["contacts"])

    def test_lammps_reads_a_dump_at_its_step_and_keeps_ids_that_start_at_1(self):
        self.run_hopper("--trajectory run.dump")
        self.report("run hopper.toml -o end.dump")
        for name, raised in [("run.dump", 1), ("end.dump", 0 in self.end["id"])]:
            atoms = self.lammps("f p f", "region box block 0 1 0 1 0 1", "create_box 1 box",
                                f"read_dump {name} 900 x y z vx box yes add keep")
            assert_array_equal(atoms[:, 0], self.end["id"] + raised)
            assert_allclose(atoms[:, 2:5], self.centers, 1e-14)
        self.write("b.csv", "id,x,y,z,r\n7,0,0,0,1\n1,3,0,0,0\n")
        self.write("s.toml", 'balls.file = "b.csv"\ncontact.law = "reflect"\nworld = {dt = 1, steps = 0}')
        self.report("run s.toml -o two.data")
        assert_array_equal(self.lammps("f f f", "read_data two.data")[:, :3], [[1, 1, 3], [7, 1, 0]])

    def test_lammps_loses_no_ball_from_a_tilted_cell_with_an_open_axis_and_a_type_0(self):
        self.write("b.csv", "x,y,z,r,type\n0,9,0,0.5,0\n1,1,9,0.5,1\n-3,5,5,0.5,1\n")
        self.write("s.toml", 'balls.file = "b.csv"\nworld = {dt = 1, steps = 0, '
                             "periodic = {period = [0, 10, 10], xy = 1, xz = -1, yz = 0.5}}")
        self.report("run s.toml -o tilted.data")
        assert_allclose(self.lammps("f p p", "read_data tilted.data")[:, 1:5],
                        [[1, 0, 9, 0], [2, 1, 1, 9], [2, -3, 5, 5]], atol=1e-14)

    def test_a_jkr_powder_moves_as_in_lammps(self):
        """LAMMPS has other friction and dashpots, and snaps a neck earlier. So here are none of those."""
        random = np.random.default_rng(1)
        centers = np.mgrid[:6, :6, :6].reshape(3, -1).T + 0.5
        radii, velocities = random.uniform(0.5, 0.503, 216), random.normal(0, 0.03, (216, 3))
        world = carom.World(dt=1e-4, law=carom.Hertz(cohesion="jkr"), periodic=6,
                            materials=[carom.Material(youngs_modulus=1e4, surface_energy=1)])
        world.add(carom.Balls(centers=centers, radii=radii, velocities=velocities))
        carom.write_balls(self.folder / "start.data", world.balls(), periodic=6)
        world.step(6000)
        self.assertGreater((world.contacts()["depth"] < 0).sum(), 1)
        atoms = self.lammps("p p p", "newton off", "read_data start.data", "comm_modify vel yes",
                            "pair_style granular",
                            "pair_coeff * * jkr 1e4 0 0.3 1 tangential mindlin NULL 0 0 damping velocity",
                            "neighbor 0.3 bin", "neigh_modify delay 0", "fix 1 all nve/sphere",
                            "timestep 1e-4", "run 6000")
        self.assertLess(np.abs((atoms[:, 2:5] - world.balls().centers + 3) % 6 - 3).max(), 1e-8)

    def test_vtk_reads_every_array_by_default_and_carom_reads_what_it_writes(self):
        self.run_hopper("--trajectory run.vtk")
        reader = vtkUnstructuredGridReader()
        reader.SetFileName(str(self.folder / "run_000000900.vtk"))
        reader.Update()
        grid = reader.GetOutput()
        assert_array_equal(vtk_to_numpy(grid.GetPoints().GetData()), self.centers)
        for name, columns in [*((name, [name]) for name in ["id", "radius", "mass", "type", "frozen"]),
                              ("velocity", ["vx", "vy", "vz"]), ("omega", ["wx", "wy", "wz"])]:
            assert_array_equal(vtk_to_numpy(grid.GetPointData().GetArray(name)),
                               vectors(self.end, *columns).squeeze())
        grid.GetPointData().GetArray("velocity").SetComponentName(2, "up")
        grid.GetPointData().AddArray(extra := numpy_to_vtk(self.centers))
        extra.SetName("stress")
        extra.SetComponentName(0, "first")
        self.write("s.toml", 'balls.file = "again.vtk"\nworld = {dt = 1, steps = 0}')
        writer = vtkUnstructuredGridWriter()
        writer.SetInputData(grid)
        writer.SetFileName(str(self.folder / "again.vtk"))
        writer.SetFileTypeToBinary()
        writer.Write()
        self.assertEqual(self.report("run s.toml")["digest"], self.result["digest"])

    def test_vtk_reads_wide_ids_and_a_frame_without_balls(self):
        for rows, ids in [(f"{2**63 + 5},0,0,0,1\n", [2**63 + 5]), ("", [])]:
            self.write("b.csv", "id,x,y,z,r\n" + rows)
            self.write("s.toml", 'balls.file = "b.csv"\nworld = {dt = 1, steps = 0}')
            self.report("run s.toml -o b.vtk")
            reader = vtkUnstructuredGridReader()
            reader.SetFileName(str(self.folder / "b.vtk"))
            reader.Update()
            array = reader.GetOutput().GetPointData().GetArray("id")
            self.assertEqual([array.GetValue(k) for k in range(array.GetNumberOfTuples())], ids)

    def test_carom_reads_the_motion_and_the_constraints_of_ase(self):
        atoms = ase.Atoms("C2", [[0, 0, 0], [3, 0, 0]], masses=[2, 4], cell=[[0, 5, 0], [0, 0, 0], [0, 0, 0]],
                          pbc=[1, 0, 0])
        atoms.set_velocities([[0, 0, 0], [1, 2, 3]])
        atoms.set_array("radius", np.array([0.5, 0.5]))
        atoms.set_array("frozen", np.array([True, False]))
        ase.io.write(self.folder / "b.xyz", atoms)
        self.write("s.toml", 'balls.file = "b.xyz"\nworld = {dt = 1, steps = 0}')
        self.report("run s.toml -o end.xyz")
        again = ase.io.read(self.folder / "end.xyz")
        assert_array_equal(again.arrays["velo"], [[0, 0, 0], [1, 2, 3]])
        assert_array_equal(again.arrays["frozen"], [1, 0])
        assert_allclose(again.cell[0], [0, 5, 0])
        self.assertGreater(again.cell.volume, 0)

    def test_ase_reads_a_dump_of_balls_without_types(self):
        self.carom("generate uniform -n 5 -o five.dump")
        self.assertEqual(len(ase.io.read(self.folder / "five.dump", format="lammps-dump-text")), 5)

    def test_a_checkpoint_can_be_read_while_h5py_has_it_open(self):
        self.run_hopper("--checkpoint run.h5")
        for mode in ["r", "r+"]:
            with h5py.File(self.folder / "run.h5", mode):
                self.assertEqual(self.report("run --resume run.h5")["digest"], self.result["digest"])
                self.assertEqual(f"{carom.World.from_checkpoint(self.folder / 'run.h5').digest():016x}",
                                 self.result["digest"])

    def test_ase_reads_extended_xyz(self):
        self.run_hopper("--trajectory run.xyz")
        frames = ase.io.read(self.folder / "run.xyz", ":")
        self.assertEqual([frame.info["step"] for frame in frames], [0, 300, 600, 900])
        assert_array_equal(frames[-1].positions, self.centers)
        assert_array_equal(frames[-1].arrays["radius"], self.end["radius"])
        assert_array_equal(frames[-1].arrays["velo"], vectors(self.end, "vx", "vy", "vz"))
        assert_array_equal(frames[-1].arrays["type"], self.end["type"])
        assert_array_equal(frames[-1].pbc, [False, True, False])

    def test_ase_reads_a_dump(self):
        self.run_hopper("--trajectory run.dump")
        frames = ase.io.read(self.folder / "run.dump", ":", format="lammps-dump-text")
        self.assertEqual(len(frames), 4)
        assert_array_equal(frames[-1].positions, self.centers)
        self.assertEqual(frames[-1].cell[1, 1], 12)

    def test_meshio_reads_vtk(self):
        self.run_hopper("--trajectory run.vtk")
        files = json.loads((self.folder / "run.vtk.series").read_text())["files"]
        assert_allclose([file["time"] for file in files], [0, 0.3, 0.6, 0.9])
        mesh = meshio.read(self.folder / files[-1]["name"])
        assert_array_equal(mesh.points, self.centers)
        assert_array_equal(mesh.point_data["id"].ravel(), self.end["id"])
        assert_array_equal(mesh.point_data["omega"], vectors(self.end, "wx", "wy", "wz"))

    def test_h5py_reads_a_checkpoint(self):
        self.run_hopper("--checkpoint run.h5")
        with h5py.File(self.folder / "run.h5") as file:
            self.assertEqual(file.attrs["carom_checkpoint_version"], 2)
            self.assertEqual(f"{file.attrs['digest']:016x}", self.result["digest"])
            assert_array_equal(file["balls/z"], self.end["z"])
            self.assertEqual(json.loads(file["settings"][:].tobytes())["options"]["law"]["hooke"]["kn"], 5e3)
        with h5py.File(self.folder / "run.h5", "r+") as file:
            file["balls/z"][0] += 1
        self.assert_refused("run --resume run.h5", "run.h5: the file is damaged")
        with h5py.File(self.folder / "run.h5", "r+") as file:
            file.attrs["carom_checkpoint_version"] = 3
        self.assert_refused("run --resume run.h5", "format version 3")

    def test_numpy_reads_contacts_with_their_ids_and_forces(self):
        # The log would have the mean over the parts of a divided step.
        self.write("hopper.toml", (self.folder / "hopper.toml").read_text().replace("5e3", "2e3"))
        self.report("run hopper.toml --steps 899 --checkpoint run.h5")
        self.report("run --resume run.h5 --steps 900 --log log.csv --every 1")
        self.run_hopper("--contacts touch.npy")
        contacts = np.load(self.folder / "touch.npy")
        pairs, walls = contacts[contacts["with_wall"] == 0], contacts[contacts["with_wall"] == 1]
        self.assertEqual(len(pairs), self.result["contacts"])
        assert_allclose(-walls["fz"].sum(), self.table("log.csv")["wall0_force_z"][-1])
        a, b = (np.searchsorted(self.end["id"], pairs[end]) for end in "ab")
        distance = self.end["radius"][a] + self.end["radius"][b] - pairs["depth"]
        assert_allclose(self.centers[a] + distance[:, None] * vectors(pairs, "nx", "ny", "nz"),
                        self.centers[b], atol=1e-12)
        self.report("contacts end.csv --strict --contacts found.csv -o pairs.csv")
        assert_array_equal(vectors(self.table("found.csv"), "a", "b"), vectors(pairs, "a", "b"))
        assert_array_equal(vectors(self.table("pairs.csv"), "id_i", "id_j"), vectors(pairs, "a", "b"))

    def test_carom_finds_the_pairs_of_ase_in_a_skew_cell(self):
        random = np.random.default_rng(1)
        atoms = ase.Atoms("C300", scaled_positions=random.random((300, 3)), pbc=True,
                          cell=[[1, 9, 8], [9, 0, 9], [8, 9, -1]])
        atoms.set_array("radius", random.uniform(0.3, 0.7, 300))
        ase.io.write(self.folder / "cell.xyz", atoms)
        expected = len(neighbor_list("i", atoms, atoms.arrays["radius"])) // 2
        self.assertEqual(self.report("contacts cell.xyz")["pairs"], expected)

    def test_carom_reads_the_vtk_of_meshio(self):
        rows = np.random.default_rng(2).random((30000, 4)) * [30, 30, 30, 0.5]
        np.save(self.folder / "rows.npy", rows)
        mesh = meshio.Mesh(rows[:, :3], [("vertex", np.arange(len(rows))[:, None])], {"radius": rows[:, 3]})
        for version in ["4.2", "5.1"]:
            for binary in [False, True]:
                meshio.vtk.write(self.folder / "rows.vtk", mesh, fmt_version=version, binary=binary)
                self.assertEqual(self.report("contacts rows.vtk")["digest"],
                                 self.report("contacts rows.npy")["digest"])
