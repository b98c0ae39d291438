"""Every name and keyword of the Python package."""

import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace

import carom
import numpy as np

FILES = Path(__file__).with_name("files")
CENTERS = np.array([[0, 0, 0], [0.75, 0, 0], [1.75, 0, 0], [9.5, 0, 0]])
BALLS = {"centers": CENTERS, "radii": 0.5}
OTHERS = {"other_centers": [[9, 0]], "other_radii": [0.25]}
CELL = carom.Domain(period=(10, 10, 10), origin=(1, 1, 1), xy=1, xz=1, yz=1)
SEARCH = {"periodic": CELL, "margin": 0, "strict": True, "method": "hash", "threads": 1, "max_pairs": 9}
CONSTANTS = {"kn": 1, "kt": 1, "gamma_n": 0.1, "gamma_t": 0.1, "friction": 0.5, "rolling_friction": 0.1}


class Package(unittest.TestCase):
    def same(self, found, expected):
        np.testing.assert_array_equal(found, expected)

    def test_searches(self):
        detector = carom.Detector(**SEARCH)
        for pairs in [carom.find_pairs(**BALLS, **SEARCH), detector.pairs(**BALLS)]:
            self.same(pairs, [[0, 1], [0, 3]])
        for between in [carom.find_pairs_between(**BALLS, **OTHERS, **SEARCH),
                        detector.pairs_between(**BALLS, **OTHERS)]:
            self.same(between, [[3, 0]])
        self.same([detector.count(**BALLS), detector.count_between(**BALLS, **OTHERS)], [2, 1])
        contacts: carom.Contacts = carom.contacts_of(**BALLS, pairs=pairs, periodic=10, threads=1)
        self.same([contacts.normal[1], contacts.point[1], contacts.image[1]],
                  [[-1, 0, 0], [-0.25, 0, 0], [-1, 0, 0]])
        self.same(carom.contacts_between(**BALLS, **OTHERS, pairs=between, periodic=None).depth, [0.25])
        balls = carom.generate(name="uniform", count=1000, seed=1)
        self.assertEqual(carom.digest(pairs=carom.find_pairs(balls.centers, balls.radii)), 0x1cd1e482821ec140)
        self.assertRaises(carom.Error, carom.find_pairs, CENTERS, -1)
        self.assertTrue(issubclass(carom.Error, ValueError) and carom.simd_target() and carom.__version__)

    def test_neighbor_lists(self):
        neighbors = carom.NeighborList(skin=0.125, full=True, **SEARCH)
        self.same([neighbors.update(**BALLS), neighbors.update(**BALLS)], [True, False])
        self.same(neighbors.starts(), [0, 2, 4, 5, 6])
        self.same(neighbors.rows(), [1, 3, 0, 2, 1, 0])
        self.same(sorted(carom.spatial_order(**BALLS, periodic=[10, 0, 0], threads=1)), range(4))

    def test_lists_with_cutoffs_and_cells(self):
        atoms = SimpleNamespace(positions=CENTERS[:1], cell=np.eye(3), pbc=[True, False, False])
        self.same(carom.neighbor_list(quantities="S", a=atoms, cutoff=1.5, self_interaction=True,
                                      max_nbins=9)[:, 0], [-1, 0, 1])
        crystal = carom.NeighborList(cutoff=1.5, radii="sum", shifts=True, offsets=True, distances=True)
        crystal.set_cell(cell=np.diag([2, 0, 0]))
        self.assertTrue(crystal.update_between(CENTERS[:1], other_centers=CENTERS[1:2]))
        self.same([len(crystal), crystal.skin(), crystal.stats().binned_balls, *crystal.neighbors(row=0)],
                  [1, 0, 2, 0, 0])
        self.same([crystal.shifts()[:, 0], crystal.offsets()[:, 0], crystal.distances()],
                  [[-1, 0], [-1.25, 0.75], [1.25, 0.75]])

    def test_boxes_groups_and_streams(self):
        detector, pieces = carom.Detector(), []
        boxes = {"mins": CENTERS, "maxes": CENTERS + 0.75, "groups": carom.Groups(group=1, mask=[1] * 4)}
        others = {"other_mins": [[9, 0]], "other_maxes": [[10, 0]], "other_groups": carom.Groups()}
        detector.stream(**BALLS, receive=pieces.append)
        detector.stream_between(**BALLS, **OTHERS, receive=pieces.append)
        detector.stream_boxes(**boxes, receive=pieces.append)
        detector.stream_boxes_between(**boxes, **others, receive=pieces.append)
        self.same(np.concatenate(pieces), [[0, 1], [1, 2], [3, 0], [0, 1], [3, 0]])
        self.same([carom.find_box_pairs(**boxes), detector.box_pairs(**boxes)], [[[0, 1]]] * 2)
        self.same([carom.find_box_pairs_between(**boxes, **others),
                   detector.box_pairs_between(**boxes, **others)], [[[3, 0]]] * 2)
        self.same([detector.count_boxes(**boxes), detector.count_boxes_between(**boxes, **others)], [1, 1])

    def test_single_shapes(self):
        ball, box = carom.Sphere((3, 0, 0), 1), carom.bounding_box(points=[[0, -1, -1], [2, 1, 1]])
        self.same([carom.touch(a=ball, b=box), carom.touch(box, ball, strict=True)], [True, False])
        self.assertEqual(carom.separating_axis(box, carom.Box((0, 2, 0), (1, 3, 1))), 1)
        self.assertAlmostEqual(carom.bounding_ball(CENTERS).radius, 4.75)
        self.assertEqual(carom.segment(from_=(9, 0, 0), to=(1, 0, 0)),
                         carom.Ray(origin=(9, 0, 0), direction=(-8, 0, 0), duration=1))
        self.assertEqual(carom.first_hit(path=carom.segment((9, 0), (1, 0)), target=ball),
                         carom.Hit(time=0.625, point=(4, 0, 0), normal=(1, 0, 0)))
        self.assertIsNone(carom.first_hit(carom.Sweep(ball=ball, velocity=(1, 0, 0), skip_leaving=True), box))

    def test_bodies(self):
        bodies, parts = carom.Bodies(), [carom.Sphere((0, 0, 0), 1), carom.Box((1, -1, -1), (4, 1, 1))]
        for id in [1, 2, 3]:
            bodies.insert(id=id, parts=parts)
        bodies.remove(3)
        bodies.move(2, pose=carom.Pose((8, 0, 0), (0, 0, 0, 1)))
        self.assertTrue(len(bodies) == 2 and 3 not in bodies and bodies.parts(1) == parts)
        self.assertEqual(bodies.pose(2), carom.Pose((8, 0, 0), (0, 0, 0, 1)))
        self.assertAlmostEqual(bodies.hull(2).max[0], 9)
        self.assertEqual(bodies.pairs()[["a", "b", "part_a", "part_b"]].tolist(), [(1, 2, 1, 1)])
        path = [[-3, 0], [0, 9]], [[1, 0], [1, 0]]
        self.same(bodies.all_hits(*path)[0]["time"], [2, 4, 7, 10])
        self.assertEqual(bodies.first_hit(*path)[["id", "part"]].tolist(), [(1, 0), (-1, 0)])
        self.assertEqual(bodies.first_hit(*path, accept=lambda path, id: id > 1)[["id", "part"]].tolist(),
                         [(2, 1), (-1, 0)])

    def test_a_state_by_hand(self):
        world = carom.World(dt=0.5)
        world.restore(state=carom.State(
            balls=carom.Balls([[0, 0, 0]], 1, masses=1), external_forces=[[2, 0, 0]], external_torques=None,
            contacts=None, half_steps=None, begun=None, events=None, outlets=None, pours=[], steps=4,
            next_id=7, remainder=0, peak_overlap=0, halvings=0, clock=(0.5, 0, 0), load_sums=None,
            has_coupling=False, stage_load_sums=None))
        world.step(2)
        self.same([world.state().balls.centers[0, 0], world.time, world.state().clock.dt], [1, 3, 0.5])

    def test_bvh(self):
        tree = carom.Bvh(centers=[[0, 0], [9, 0]], radii=1, ids=[7, 9], periodic=[10, 0], margin=0,
                         strict=False, threads=1, max_pairs=99)
        self.assertFalse(tree.refit(centers=[[0, 0], [9, 0]], radii=1))
        found = tree.overlapping(centers=[[0, 0], [5, 0]], radii=1)
        self.assertIsInstance(found, carom.Answers)
        self.assertEqual([list(found.items), list(found.starts), list(found.counts), list(found[0])],
                         [[7, 9], [0, 2, 2], [2, 0], [7, 9]])
        self.assertEqual(tree.nearest(points=[[0, 0]], count=2, within=-0.5)["id"].tolist(), [[7, -1]])
        for shapes in [{"boxes": ([[0, -1, -1]], [[1, 1, 1]])},
                       {"triangles": [[[0, -1, -1], [0, 1, -1], [0, 0, 1]]]}]:
            tree = carom.Bvh(**shapes)
            tree.refit(**shapes)
            self.same(tree.any_hit(origins=[[-4, 0]] * 2, directions=[[1, 0], [0, 1]]), [True, False])

    def test_octree(self):
        tree = carom.Octree(centers=[[0, 0, 0]], radii=1, ids=[7], margin=0, strict=False, threads=1)
        for id in [8, 9]:
            tree.insert(id=id, center=[0, 0, 0], radius=1)
        tree.remove(id=8)
        tree.replace(id=9, center=[0, 0, 0], radius=0.5)
        tree.move(id=9, center=[1.5, 0, 0])
        self.assertTrue(len(tree) == 2 and 9 in tree and 8 not in tree)
        for found in [tree.pairs(), tree.overlapping(centers=[[0, 0]], radii=1),
                      tree.overlapping_boxes(mins=[[0, 0]], maxes=[[1, 1]])]:
            self.same(found, [[7, 9]])
        self.assertEqual(tree.nearest(points=[[0, 0]], count=2, to="center")[["id", "distance"]].tolist(),
                         [[(7, 0), (9, 1.5)]])
        path = {"origins": [[-4, 0]], "directions": [[1, 0]], "duration": 20, "radii": 1}
        self.same(tree.first_hit(**path, skip_leaving=True)["time"], [2])
        hit = tree.first_hit(**path)[0]
        self.same([hit["id"], hit["time"], hit["point"][0], hit["normal"][0]], [7, 2, -1, -1])
        self.same(tree.all_hits(**path)[0]["time"], [2, 4])
        self.same(tree.all_hits([[-4, 0]], [[1, 0]])[0]["time"], [3, 5])

    def test_free_flight(self):
        for law in [carom.Reflect(), carom.Impulse(restitution=0.5, friction=0.5), carom.Hooke(**CONSTANTS),
                    carom.Hertz(**CONSTANTS)]:
            walls = carom.box_walls(box=carom.Box(min=(-9, -9, -9), max=(9, 9, 9)))
            world = carom.World(dt=0.125, gravity=(0, 0, -2), law=law, walls=walls)
            ids = world.add(balls=carom.Balls(centers=[[0, 0, 0]], radii=1, ids=[5], velocities=[[1, 0, 0]],
                                              spins=[[0, 0, 1]], masses=2, types=1, frozen=False))
            world.set_force(ids=ids, forces=[[0, 4, 0]])
            world.set_torque(ids=ids, torques=[[0, 0, 0]])
            world.set_center(ids=ids, centers=[[0, 0, 0]])
            world.set_velocity(ids=ids, velocities=[[1, 0, 0]])
            world.set_spin(ids=ids, spins=[[0, 0, 1]])
            impacts = carom.find_impacts(centers=[[0, 0, 0], [3, 0, 0]], radii=0.5,
                                         velocities=[[4, 0, 0], [0, 0, 0]], duration=1, periodic=None,
                                         margin=0, strict=False, method="hash", threads=1, max_pairs=9)
            self.same([impacts[name][0] for name in ["i", "j", "time"]], [0, 1, 0.5])
            world.step(count=1)
            self.same([world.advance(elapsed=0.9), world.steps, world.time, world.dt], [7, 8, 1, 0.125])
            self.same(world.balls().centers, [[1, 1, -1]])
            sums: carom.Measures = world.measure(region=carom.Box((0, 0, -2), (2, 2, 0)))
            np.testing.assert_allclose(
                [sums.balls, sums.kinetic_energy, sums.rotational_energy, sums.gravitational_energy,
                 sums.elastic_energy, sums.momentum[0], sums.coordination_number, sums.volume,
                 sums.packing_fraction, sums.stress[0, 0]], [1, 9, 0.4, -4, 0, 2, 0, 8, np.pi / 6, 0])
            world.remove(ids=ids)
            self.assertEqual((len(world), world.warnings()), (0, []))
            self.assertEqual((world.stats().divided_steps, world.stats().step_parts), (0, 0))

    def test_a_trace(self):
        world = carom.World(threads=1)
        world.add(carom.Balls(**BALLS))
        with tempfile.TemporaryDirectory() as folder:
            for _ in range(2):
                with carom.trace(path=Path(folder, "trace.json")):
                    world.step()
                self.assertEqual(Path(folder, "trace.json").read_text().count('"step","cat":"stage"'), 1)
        stats = world.stats()
        self.assertEqual((stats.threads, stats.busy_seconds), (1, stats.serial_seconds))
        self.assertGreater(stats.other_seconds, stats.idle_seconds)

    def test_contacts_and_events(self):
        floor = carom.Wall(carom.Plane(point=(0, 0, 0), normal=(0, 0, 1)))
        world = carom.World(law=carom.Hooke(kn=100), walls=[floor], record_events=True)
        world.add(carom.Balls([[0, 0, 0.75]], 1))
        world.step()
        key = ["a", "with_wall", "b", "spot"]
        self.assertEqual(world.take_events()[["step", *key, "began"]].tolist(), [(1, 0, True, 0, 0, True)])
        contact = world.contacts()[[*key, "normal", "depth", "point", "force"]][0]
        load = world.wall_loads()[0]
        self.same([contact["force"][2], load["torque"][0], world.contact_count()], [-load["force"][2], 0, 0])

    def test_averages_and_overlap(self):
        floor = carom.Wall(carom.Plane(point=(0, 0, 0), normal=(0, 0, 1)))
        world = carom.World(law=carom.Hooke(kn=100, corrected_friction=True), walls=[floor])
        world.add(carom.Balls([[0, 0, 0.75]], 1))
        world.restart_averages()
        world.step()
        self.same(world.mean_wall_loads()["force"], world.wall_loads()["force"])
        self.same(world.peak_overlap(), world.measure().deepest_overlap)

    def test_equipment(self):
        bin = carom.Cylinder(from_=(0, 0, 0), to=(0, 0, 9), radius=5, closed=True)
        funnel = carom.Cone(from_=(0, 0, 0), to=(0, 0, 9), from_radius=6, to_radius=7, closed=False)
        mesh = carom.Mesh(triangles=carom.read_mesh(path=FILES / "ramp.stl").triangles, scale=2,
                          pose=carom.Pose(position=(0, 0, -5), rotation=(1, 0, 0, 1)))
        spout = carom.Sphere(center=(0, 0, 20), radius=3)
        supplies = [
            carom.Grains(sizes=sizes, density=2, type=1, velocity=(0, 0, -1), velocity_spread=0.1, seed=3)
            for sizes in [0.25, carom.UniformSizes(min_radius=0.2, max_radius=0.3),
                          carom.LogNormalSizes(median_radius=0.25, sigma=0.1, min_radius=0.2, max_radius=0.3),
                          carom.SieveSizes(diameters=[0.4, 0.6], passing=[0, 100])]]
        fills = [carom.Fill(region=bin, grains=grains, count=10, mass=None, packing_fraction=None)
                 for grains in supplies]
        options = dict(
            gravity=(0, 0, 0), law=carom.Hertz(), periodic=None, outlets=[carom.Outlet(region=spout)],
            materials=[carom.Material(type=1, youngs_modulus=1e4, poissons_ratio=0.25, restitution=0.5,
                                      friction=0.5, rolling_friction=0.1)],
            walls=[carom.Wall(shape=bin, type=1, velocity=(0.1, 0, 0), spin=(0, 0, 1), pivot=(0, 0, 0),
                              start=0, stop=1, remove_at=2), carom.Wall(funnel), carom.Wall(mesh)],
            pours=[carom.Pour(region=spout, grains=supplies[0], rate=500, mass_rate=None, count=5, mass=99,
                              start=0, stop=1, interval=0.01)])
        dt = carom.suggest_dt(balls=carom.Balls(), fills=fills, **options)
        world = carom.World(dt=dt, skin=0.1, method="octree", threads=1, **options)
        self.same([len(world.fill(fill=fill)) for fill in fills], [10] * 4)
        world.advance(0.1)
        self.same([world.pour_tallies()["balls"], world.outlet_tallies()["balls"]], [[5], [5]])
        self.assertGreater(world.pour_tallies()["mass"][0], 0)

    def test_cohesion_bonds_and_drag(self):
        wet = dict(twisting_friction=0.1, surface_energy=None, cohesion_energy_density=None,
                   surface_tension=0.07, bridge_volume=1e-3, contact_angle=0.2)
        cement = carom.Bonds(youngs_modulus=100, tensile_strength=1, shear_strength=1, gap=0.1,
                             poissons_ratio=0.3, radius_ratio=1, damping=0.1, types=[1], pairs=(), start=9)
        options = dict(law=carom.Hertz(cohesion="liquid_bridge"), bonds=[cement], record_events=True,
                       materials=[carom.Material(youngs_modulus=100, **wet)],
                       material_pairs=[carom.MaterialPair(types=(1, 1), friction=0.1)],
                       fluid=carom.Fluid(density=0.1, viscosity=1e-3, velocity=(0, 0, 0)),
                       damping=carom.Damping(viscous=0.1, local=0.1))
        world, other = carom.World(**options), carom.World(**options)
        world.add(carom.Balls(centers=[[0, 0, 0], [1, 0, 0]], radii=0.5, velocities=[[-1, 0, 0], [1, 0, 0]]))
        self.same([world.bond(kind=0, pairs=[[0, 1]]), world.bond_count(), world.bonds()["length"][0]], 1)
        world.step(2)
        state = world.state()
        self.assertTrue(state.histories and not state.started_bonds and len(state.breaks) == 0)
        other.restore(state)
        other.step(20)
        self.same(other.take_breaks()[["a", "b", "in_shear"]].tolist(), [(0, 1, False)])

    def test_stages_and_walls_that_move(self):
        floor = carom.Plane(point=(0, 0, 0), normal=(0, 0, 1))
        walls = [carom.Wall(floor, name="plate", surface_velocity=(1, 0, 0),
                            oscillation=carom.Oscillation(amplitude=(0, 0, 2), frequency=0.25)),
                 carom.Wall(floor, poses=[carom.Keyframe(time=1, pose=carom.Pose(position=(0, 0, 3)))]),
                 carom.Wall(floor, mass=1, free="z", free_spin="z", force=(0, 0, 2), torque=(0, 0, 0),
                            inertia=(1, 1, 1)),
                 carom.Wall(floor, servo=carom.Servo(stress=1, area=1, direction=(0, 0, 1), max_speed=1))]
        empty = carom.Condition(measure="balls", below=1, above=None, wall="")
        stages = [carom.Stage(name="all", duration=1, steps=None, until=empty, remove_walls=(),
                              stop_pours=())]
        world = carom.World(dt=1e-3, law=carom.Hooke(kn=1e3), walls=walls, stages=stages)
        world.add(carom.Balls(centers=[[0, 0, 99]], radii=1))
        self.same([world.run_stage(most=10), world.stage], [10, 0])
        world.run()
        self.same(world.wall_poses()["position"][:3, 2].round(9), [2, 3, 1])
        self.assertTrue(world.state().stages.is_over)

    def test_changes_between_steps(self):
        world = carom.World(law=carom.Hertz(), materials=[carom.Material(youngs_modulus=1e3)])
        world.set_options(damping=carom.Damping(viscous=1))
        world.set_gravity((0, 0, -2))
        world.set_dt(0.25)
        world.set_materials([carom.Material(youngs_modulus=2e3)])
        number = world.add_wall(carom.Wall(carom.Plane(normal=(0, 0, 1))))
        world.set_wall(number, carom.Wall(velocity=(0, 0, 1)))
        world.move_wall(number, carom.Pose(position=(0, 0, 5)))
        world.step(4)
        self.same(world.wall_poses()["position"], [[0, 0, 6]])
        world.remove_wall(number=number)

    def test_clumps_in_a_flat_cell_that_deforms(self):
        shear = carom.CellMotion(shear_rate=carom.ShearRate(xy=0.25, xz=0, yz=0), strain_rate=(0, 0, 0),
                                 pressure=(0, 0, 0), max_strain_rate=None)
        world = carom.World(dt=1e-3, law=carom.Hooke(kn=1e3), periodic=(16, 16, 0), cell=shear, flat="xy")
        world.add(carom.Balls(centers=[[1, 1, 0], [2, 1, 0]], radii=0.5, clumps=7))
        pair = carom.Grains(clump=[carom.Sphere((0, 0, 0), 0.5), carom.Sphere((0.5, 0, 0), 0.5)])
        world.fill(carom.Fill(region=carom.Box((4, 4, -1), (9, 9, 1)), grains=pair, count=1))
        world.step(1000)
        self.assertAlmostEqual(world.domain.xy, 4)
        self.same([len(world.clumps()), len(world.state().clump_offsets)], [2, 4])

    def test_measurements(self):
        gate = carom.Probe(name="gate", measure="flow", plane=carom.Plane(normal=(1, 0, 0)), bin_size=None)
        row = carom.Field(box=carom.Box((-2, -1, -1), (2, 1, 1)), bins=(2, 1, 1), smoothing=0.1, every=2)
        world = carom.World(dt=1, probes=[gate], fields=[row])
        world.add(carom.Balls(centers=[[-1, 0, 0]], radii=0.5, velocities=[[1, 0, 0]], masses=8))
        world.step(2)
        world.restore(world.state())
        self.assertEqual(world.probes(), {"gate_flow_balls": 1, "gate_flow_mass": 8})
        self.assertEqual(world.probe(carom.Probe(measure=["mass"])), {"mass": 8})
        self.same([world.log_row()["gate_flow_mass"], world.state().flows[0][0]], [8, 1])
        means: carom.FieldValues = world.fields()[0]
        self.same([means.samples, *means.values["density"][:, 0, 0]], [1, 0, 1])
        carom.write_field(Path(self.enterContext(tempfile.TemporaryDirectory())) / "row.csv", field=means)
        run: carom.Run = carom.run_scene(FILES / "measured.toml", overrides={"world.steps": 10}, every=5)
        self.same([run.world.steps, *run.log["step"]], [10, 0, 5, 10])

    def test_files(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        world = carom.World.from_scene(path=FILES / "plant.toml", threads=1)
        world.write_checkpoint(path=folder / "run.h5")
        resumed = carom.World.from_checkpoint(path=folder / "run.h5", threads=1)
        self.assertEqual((resumed.digest(), resumed.last_step), (world.digest(), 200))
        carom.write_balls(path=folder / "balls.dump", balls=world.balls(), periodic=40, step=0, time=0)
        file: carom.BallFile = carom.read_balls(folder / "balls.dump", radius=1, columns="", format="dump",
                                                frame=0, decimal="point")
        self.assertTrue(file.cell == file.domain and not file.step and not file.time)
        for column in ["centers", "ids", "velocities", "spins", "masses", "types", "frozen"]:
            self.same(getattr(file.balls, column), getattr(world.balls(), column))
