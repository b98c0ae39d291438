"""Neighbor lists beside ASE's."""

import ase
import ase.build
import ase.data
import ase.io
import ase.neighborlist
import carom
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from command import CommandTest


def random_atoms(seed, count, pbc):
    """In a triclinic cell, which is left-handed for an odd seed. Some lie far outside it."""
    random = np.random.default_rng(seed)
    cell = np.diag(random.uniform(2.5, 7, 3)) + random.uniform(-1.2, 1.2, (3, 3))
    cell = cell[[1, 0, 2]] if seed % 2 else cell
    places = random.random((count, 3)) + random.integers(-3, 4, (count, 3)) * np.array(pbc)
    return ase.Atoms(numbers=random.choice([1, 6, 8], count), scaled_positions=places, cell=cell, pbc=pbc)


class Atoms(CommandTest):
    def assert_as_ase(self, atoms, cutoff, **options):
        theirs = ase.neighborlist.neighbor_list("ijSDd", atoms, cutoff, **options)
        ours = carom.neighbor_list("ijSDd", atoms, cutoff, **options)
        order = np.lexsort([*theirs[2].T[::-1], theirs[1], theirs[0]])
        for own, other in zip(ours, theirs):
            self.assertEqual(own.dtype, other.dtype)
            assert_allclose(own, other[order], rtol=0, atol=1e-12)

    def test_every_reference_crystal_at_five_angstroms(self):
        crystals = 0
        for symbol in ase.data.chemical_symbols[1:]:
            try:
                atoms = ase.build.bulk(symbol)
            except (ValueError, RuntimeError):
                continue
            self.assert_as_ase(atoms, 5.0)
            crystals += 1
        self.assertGreaterEqual(crystals, 71)

    def test_triclinic_left_handed_mixed_and_one_atom_cells(self):
        for seed in range(32):
            atoms = random_atoms(seed, [1, 2, 30][seed % 3], [bool(seed >> axis & 1) for axis in (1, 2, 3)])
            self.assert_as_ase(atoms, 6.0, self_interaction=seed > 20)
            self.assert_as_ase(atoms, np.random.default_rng(seed).uniform(0.5, 3, len(atoms)))
            self.assert_as_ase(atoms, {("H", "C"): 3.0, (8, 8): 4.5, ("O", 1): 2.0, ("Fe", "H"): 1.0})

    def test_a_molecule_needs_no_cell_and_a_periodic_one_does(self):
        water = ase.build.molecule("H2O")
        assert_array_equal(carom.neighbor_list("j", water, 1.2), [1, 2, 0, 0])
        self.assertEqual(carom.neighbor_list("D", ase.Atoms(), 1.2).shape, (0, 3))
        water.pbc = True
        self.assertRaisesRegex(carom.Error, "edge 0 .* is zero", carom.neighbor_list, "i", water, 1.2)

    def test_no_distance_is_the_cutoff_itself(self):
        atoms = ase.build.bulk("Mg")
        for cutoff in set(carom.neighbor_list("d", atoms, 7.0)):
            self.assertTrue((carom.neighbor_list("d", atoms, cutoff, False, 1e6) < cutoff).all())
        self.assertEqual(len(carom.neighbor_list("i", ase.build.molecule("H2O"), np.inf)), 6)

    def test_a_flat_scene_has_no_third_axis(self):
        neighbors = carom.NeighborList(cutoff=1.1, full=True, offsets=True, periodic=1)
        for dimensions in [2, 3]:
            neighbors.update(np.zeros((1, dimensions)))
            self.assertEqual(len(neighbors.neighbors(0)), 2 * dimensions)
        mins, maxes = [[0, 0], [0.5, 0.5]], [[1, 1], [2, 2]]
        assert_array_equal(carom.find_box_pairs(mins, maxes, strict=True), [[0, 1]])
        self.assertTrue(carom.touch(*map(carom.Box, mins, maxes), strict=True))

    def test_a_list_lends_its_memory_and_never_changes_it(self):
        atoms = random_atoms(0, 40, [True] * 3)
        neighbors = carom.NeighborList(cutoff=4, skin=0.5, full=True, distances=True)
        neighbors.set_cell(atoms.cell)
        neighbors.update(atoms.positions)
        rows, distances, copy = neighbors.rows(), neighbors.distances(), neighbors.distances().copy()
        self.assertTrue(np.shares_memory(rows, neighbors.rows()) and not rows.flags.writeable)
        atoms.set_cell(1.01 * atoms.cell[:], scale_atoms=True)
        neighbors.set_cell(atoms.cell)
        self.assertFalse(neighbors.update(atoms.get_positions(wrap=True)))
        assert_allclose(neighbors.distances(), 1.01 * copy)
        del neighbors
        assert_array_equal(distances, copy)

    def test_the_command_counts_and_measures_all_images(self):
        atoms = random_atoms(1, 5, [True] * 3)
        ase.io.write(self.folder / "cell.xyz", atoms)
        report = self.report("contacts cell.xyz --radius 2.5 --all-images --contacts c.csv")
        distances = np.sort(ase.neighborlist.neighbor_list("d", atoms, 5.0))[::2]
        self.assertEqual(report["pairs"], len(distances))
        depths = np.genfromtxt(self.folder / "c.csv", delimiter=",", names=True)["depth"]
        assert_allclose(np.sort(5 - depths), distances, atol=1e-6)
