"""The Python package, beside scipy and the command."""

import dataclasses
import gc
import inspect
import pickle
import signal
import threading
import tracemalloc
import unittest

import carom
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

from command import CommandTest


def scatter(count, dimensions=3):
    return np.random.default_rng(count).random((count, dimensions)) * 10


def scipy_pairs(centers, distance, period=None):
    return sorted(cKDTree(centers, boxsize=period).query_pairs(distance))


class Search(unittest.TestCase):
    def test_pairs_are_those_of_scipy_in_any_layout(self):
        for dimensions in [2, 3]:
            for kind in [np.float32, np.float64, ">f8"]:
                centers = scatter(4000, dimensions).astype(kind)
                for layout in [centers, np.asfortranarray(centers), centers[::-2]]:
                    for period in [None, 10]:
                        assert_array_equal(carom.find_pairs(layout, 0.125, periodic=period, margin=0.0625),
                                           scipy_pairs(layout.astype(float), 0.3125, period))

    def test_arrays_are_not_copied(self):
        centers, radii = scatter(200_000).astype(np.float32), np.full(200_000, 0.01)
        tracemalloc.start()
        carom.find_pairs(centers[:, :2], radii)
        self.assertLess(tracemalloc.get_traced_memory()[1], 50_000)
        tracemalloc.stop()

    def test_a_result_outlives_its_detector_and_its_next_search(self):
        detector, centers = carom.Detector(), scatter(3000)
        pairs = detector.pairs(centers, 0.25)[:, :]
        self.assertEqual(detector.count_between(centers, 0.25, centers, 0.25), 2 * len(pairs) + 3000)
        detector.pairs(scatter(9000), 0.25)
        del detector
        gc.collect()
        assert_array_equal(pairs, scipy_pairs(centers, 0.5))

    def test_boxes_groups_and_streams_agree_with_numpy(self):
        mins, kinds = scatter(900), np.arange(900) % 3
        maxes = mins + scatter(901)[1:] / 8
        meet = ((mins[:, None] <= maxes) & (mins <= maxes[:, None])).all(axis=2)
        assert_array_equal(carom.find_box_pairs(mins, maxes), np.argwhere(np.triu(meet, 1)))
        groups, pieces, detector = carom.Groups(1 << kinds, ~(1 << kinds)), [], carom.Detector()
        detector.stream_boxes_between(mins, maxes, mins, maxes, pieces.append, groups=groups,
                                      other_groups=groups)
        assert_array_equal(np.concatenate(pieces), np.argwhere(meet & (kinds[:, None] != kinds)))
        with self.assertRaisesRegex(carom.Error, "receiver"):
            detector.stream(mins, 0.5, lambda pairs: detector.count(mins, 0.5))
        self.assertEqual(detector.count(mins, 0.5), len(scipy_pairs(mins, 1)))

    def test_contacts_have_their_closed_form(self):
        found = carom.contacts_of([[0.5, 0], [9.75, 0]], [0.5, 0.5], [[0, 1]], periodic=[10, 0])
        assert_array_equal(found.normal, [[-1, 0, 0]])
        assert_array_equal(found.depth, [0.25])
        assert_array_equal(found.image, [[-1, 0, 0]])

    def test_bad_input_raises_an_ordinary_exception(self):
        self.assertEqual(carom.find_pairs([], []).shape, (0, 2))
        for arguments, options, message in [
            (([[0, 0, np.nan]], 1), {}, "ball 0: z is nan"), ((np.zeros((2, 4)), 1), {}, "shape"),
            ((np.zeros((2, 3)), [1, 2, 3]), {}, "radii"), ((np.zeros((9, 3)), 1), {"max_pairs": 3}, "pairs"),
            (([], 1), {"method": "fast"}, "method"), (([], 1), {"threads": -1}, "threads"),
            (([], 1), {"periodic": [1, 2, 3, 4]}, "period"), (([], 1), {"margin": np.inf}, "margin"),
        ]:
            with self.assertRaisesRegex(ValueError, message):
                carom.find_pairs(*arguments, **options)
        self.assertRaises(TypeError, carom.find_pairs, [["a", "b"]], 1)


class Octree(unittest.TestCase):
    def test_queries_agree_with_scipy(self):
        centers, points = scatter(2000), scatter(50)
        tree, peer = carom.Octree(centers, 0.25), cKDTree(centers)
        assert_array_equal(tree.pairs(), scipy_pairs(centers, 0.5))
        self.assertEqual([list(ids) for ids in tree.overlapping(points, 0.5)],
                         list(peer.query_ball_point(points, 0.75, return_sorted=True)))
        distances, rows = peer.query(points, 3)
        assert_array_equal(tree.nearest(points, 3)["id"], rows)
        assert_allclose(tree.nearest(points, 3, to="center")["distance"], distances)

    def test_rays_and_sweeps_hit_what_is_there_now(self):
        tree = carom.Octree()
        tree.insert(7, [0, 9], 1)
        tree.move(7, [5, 0])
        assert_array_equal(tree.first_hit([[0, 0], [0, 0]], [[2, 0], [0, 1]])["time"], [2, np.inf])
        hit = tree.first_hit([[0, 0]], [[1, 0]], 9, radii=1)[0]
        self.assertEqual((hit["id"], hit["time"], list(hit["normal"])), (7, 3, [-1, 0, 0]))
        self.assertEqual(tree.overlapping_boxes([[5, 0]], [[9, 9]])[0], [7])
        tree.remove(7)
        self.assertEqual(len(tree), 0)


class Declarations(unittest.TestCase):
    """The typed signatures have the fields that the library declares, and their defaults."""
    DECLARED = carom._core.declared_defaults()

    def plain(self, value):
        return dataclasses.asdict(value) if dataclasses.is_dataclass(value) else value

    def assert_declares(self, function, name, others=()):
        parameters = {key: parameter.default for key,
                      parameter in inspect.signature(function).parameters.items()
                      if key not in others}
        declared = self.DECLARED[name]
        if "periodic" in parameters:
            parameters["domain"] = carom._options.domain_of(parameters.pop("periodic"))
        self.assertEqual(set(parameters), set(declared), name)
        for key, default in parameters.items():
            if default is not inspect.Parameter.empty:
                self.assertEqual(self.plain(default), declared[key], f"{name}.{key}")

    def test_each_class_of_options(self):
        names = [name for name in self.DECLARED if not name.endswith("Options")]
        classes = [name for name, thing in vars(carom._options).items()
                   if dataclasses.is_dataclass(thing) and not name.startswith("_")]
        self.assertEqual(sorted(names), sorted([*classes, "Probe", "Field"]))
        for name in names:
            self.assert_declares(getattr(carom, name), name)

    def test_each_function_that_takes_options_as_keywords(self):
        self.assert_declares(carom.World, "WorldOptions")
        self.assert_declares(carom.Detector, "SearchOptions")
        self.assert_declares(carom.find_pairs, "SearchOptions", ["centers", "radii", "groups"])
        self.assert_declares(carom.NeighborList, "SearchOptions",
                             ["skin", "full", "cutoff", "radii", "shifts", "offsets", "distances"])
        self.assert_declares(carom.read_balls, "ReadOptions", ["path"])


class Traps(CommandTest):
    def test_an_option_cannot_be_set_afterwards_in_vain(self):
        for thing in [carom.World(), carom.Detector(), carom.NeighborList(), carom.Octree(), carom.Balls(),
                      carom.Hooke()]:
            self.assertRaises(AttributeError, setattr, thing, "gravity", (0, 0, -10))

    def test_ids_and_starts_serve_numpy_as_indices_and_counts(self):
        centers = scatter(500)
        neighbors, tree, world = carom.NeighborList(full=True), carom.Octree(centers, 0.5), carom.World()
        neighbors.update(centers, 0.5)
        added = world.add(carom.Balls(centers, 0.5))
        degrees = np.diff(neighbors.starts())
        assert_array_equal(np.bincount(tree.pairs().ravel(), minlength=500), degrees)
        self.assertEqual(len(np.repeat(added, degrees)), len(neighbors.rows()))
        for ids in [added, world.balls().ids, world.contacts()["a"], tree.nearest(centers)["id"],
                    tree.overlapping(centers, 1)[0], tree.first_hit(centers, centers)["id"]]:
            assert_array_equal(np.take(np.arange(500), ids), ids)

    def test_an_id_too_large_for_int64_keeps_its_value(self):
        tree = carom.Octree([[0, 0]], 1, ids=[2**63 + 5])
        self.assertEqual(int(tree.nearest([[0, 0]])["id"][0, 0]), 2**63 + 5)
        self.assertEqual(int(tree.first_hit([[5, 0]], [[-1, 0]])["id"][0]), 2**63 + 5)
        self.assertEqual(carom.Octree().first_hit([[5, 0]], [[-1, 0]])["id"], [-1])

    def test_a_bad_number_is_named_in_one_short_line(self):
        points, tree = scatter(999), carom.Octree(scatter(9))
        for kind, name, call in [
            (TypeError, "margin", lambda: carom.find_pairs(points, 1, margin=None)),
            (TypeError, "margin", lambda: carom.Octree(points, margin=None)),
            (TypeError, "skin", lambda: carom.NeighborList(skin=None)),
            (TypeError, "dt", lambda: carom.World(dt="1e-3")),
            (TypeError, "kn", lambda: carom.World(law=carom.Hooke(kn=None))),
            (TypeError, "radii", lambda: carom.Balls(points)),
            (carom.Error, "count", lambda: tree.nearest(points, -1)),
            (carom.Error, "id", lambda: tree.remove(-1)),
            (carom.Error, "count", lambda: carom.generate("uniform", -1)),
        ]:
            self.assertRaisesRegex(kind, rf"^.{{0,20}}{name}.{{0,60}}$", call)

    def test_a_scene_passes_on_the_notes_of_its_readers(self):
        (self.folder / "b.xyz").write_text("1\nProperties=pos:R:3:radius:R:1:charge:R:1\n0 0 0 1 2\n")
        (self.folder / "s.toml").write_text('balls.file = "b.xyz"\nworld.dt = 1\n')
        self.assertWarnsRegex(UserWarning, "charge", carom.World.from_scene, self.folder / "s.toml")

    def test_a_sweep_can_skip_the_ball_that_it_rests_on(self):
        tree = carom.Octree([[0, 0], [0, 9]], 1)
        hits = [tree.first_hit([[0, 2]], [[0, 1]], radii=1, skip_leaving=skip) for skip in [False, True]]
        self.assertEqual([hit["time"][0] for hit in hits], [0, 5])


class World(CommandTest):
    def test_it_has_the_bits_of_the_command(self):
        funnel = carom.Cone((0, 6, 0), (0, 6, 3), 1.5, 4)
        world = carom.World(
            gravity=(0, 0, -10), periodic=(0, 12, 0), law=carom.Hooke(5e3, 1.5e3, 40, friction=0.5),
            walls=[carom.Wall(funnel, spin=(0, 0, 1), pivot=(0, 6, 0)),
                   carom.Wall(carom.Plane((0, 0, 0), (0, 0, 1)), remove_at=0.4)],
            pours=[carom.Pour(carom.Box((-2, 4, 3), (2, 8, 6)), carom.Grains(0.35), rate=40)],
            outlets=[carom.Outlet(carom.Box((-99, -99, -99), (99, 99, -0.5)))])
        grains = carom.Grains(carom.UniformSizes(0.3, 0.4), velocity_spread=0.5)
        world.fill(carom.Fill(funnel, grains, count=100))
        self.assertEqual(world.advance(0.5), 500)
        world.write_checkpoint(self.folder / "half.h5")
        world = carom.World.from_checkpoint(self.folder / "half.h5", threads=1)
        world.step(300)
        world.restart_averages()
        world.step(100)

        result = self.report("run hopper.toml -o end.xyz --log log.csv --contacts touch.csv")
        log, file = self.table("log.csv")[-1], carom.read_balls(self.folder / "end.xyz")
        self.assertEqual(f"{world.digest():016x}", result["digest"])
        self.assertEqual(file.domain, carom.Domain((0, 12, 0)))
        for field in dataclasses.fields(carom.Balls):
            assert_array_equal(getattr(file.balls, field.name), getattr(world.balls(), field.name))
        self.assertEqual(world.measure().deepest_overlap, log["deepest_overlap"])
        self.assertEqual(world.peak_overlap(), result["peak_overlap"])
        self.assertEqual(world.mean_wall_loads()["torque"][0, 2], log["wall0_torque_z"])
        self.assertEqual(world.outlet_tallies()["mass"], log["outlet0_mass"])
        assert_array_equal(world.contacts()["force"][:, 2], self.table("touch.csv")["fz"])
        assert_array_equal(world.contacts()["b"], self.table("touch.csv")["b"])
        copy = carom.World()
        copy.add(file.balls)
        self.assertEqual(copy.digest(), world.digest())

    def test_a_pickled_state_goes_on_to_the_same_bits(self):
        def make():
            region = carom.Box((0, 0, 0), (6, 6, 6))
            return carom.World(gravity=(0, 0, -50), law=carom.Hooke(kn=1e4, kt=3e3, gamma_n=9, friction=0.5),
                               walls=carom.box_walls(region), record_events=True,
                               pours=[carom.Pour(region, carom.Grains(0.5), rate=100)],
                               outlets=[carom.Outlet(carom.Box((0, 0, 0), (2, 2, 1)))])
        world, other = make(), make()
        world.restart_averages()
        world.step(600)
        world.set_force(world.balls().ids[:1], [[1, 0, 0]])
        other.restore(pickle.loads(pickle.dumps(world.state())))
        for one in (world, other):
            one.step(200)
        self.assertEqual(other.digest(), world.digest())
        for report in ["take_events", "mean_wall_loads", "pour_tallies", "outlet_tallies"]:
            assert_array_equal(getattr(other, report)(), getattr(world, report)())
        state = world.state()
        assert_array_equal(state.contacts[["a", "b"]].tolist(), world.contacts()[["a", "b"]].tolist())
        assert_array_equal(state.contacts["force"], world.contacts()["force"])
        assert_array_equal(state.half_steps["id"], state.balls.ids)

    def test_a_ball_rests_on_a_mesh_under_an_external_force(self):
        floor = carom.Mesh([[[-9, -9, 0], [9, -9, 0], [0, 9, 0]]], pose=carom.Pose((0, 0, 1)))
        world = carom.World(law=carom.Hooke(kn=1000, gamma_n=40), walls=[carom.Wall(floor)])
        ids = world.add(carom.Balls([[0, 0, 2]], 1, masses=1))
        world.set_force(ids, [[0, 0, -10]])
        world.step(2000)
        assert_allclose(world.balls().centers, [[0, 0, 1.99]])

    def test_each_setter_sets_its_own_column(self):
        world = carom.World(dt=0.5)
        ids = world.add(carom.Balls([[0, 0, 0]], 0.5, masses=10))
        world.set_center(ids, [[1, 2, 3]])
        world.set_velocity(ids, [[1, 0, 0]])
        world.set_spin(ids[0], [0, 5, 0])
        world.set_torque(ids, [[0, 0, 7]])
        world.step(2)
        assert_allclose([world.balls().centers[0], world.balls().spins[0]], [[2, 2, 3], [0, 5, 7]])

    def test_a_wrong_kind_of_argument_is_named(self):
        box = carom.Box((0, 0, 0), (1, 1, 1))
        for name, value in [("gravity", -9.8), ("gravity", {0, 1, 2}), ("walls", [box]), ("outlets", [box]),
                            ("law", "hooke")]:
            self.assertRaisesRegex(TypeError, name, carom.World, **{name: value})
        self.assertRaisesRegex(TypeError, "ids", carom.World().remove, [True, False])

    def test_a_long_run_lets_other_threads_run_and_answers_ctrl_c(self):
        world = carom.World.from_scene(self.folder / "hopper.toml")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        self.assertRaises(KeyboardInterrupt, world.step, 10**15)
        steps = world.steps
        world.step()
        self.assertEqual(world.steps, steps + 1)
