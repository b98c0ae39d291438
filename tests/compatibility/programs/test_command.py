"""Every subcommand, flag, JSON field and column. A later release may add more."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CAROM = os.environ["CAROM"]
READING = "--strict --margin 0.1 --radius 0.5 --columns id,x,y,z --format dump --frame 0 --periodic xy"
READING += " --decimal point"
SEARCH = "balls pairs digest milliseconds bin_milliseconds test_milliseconds reduce_milliseconds pair_tests"
THREADS = "threads_used busy_milliseconds idle_milliseconds serial_milliseconds"
MACHINE = "input version processor cores cpus affinity simd"
RUN = """balls steps dt time contacts kinetic_energy rotational_energy digest pours outlets milliseconds
    divided_steps step_parts
    rebuilds integrate_milliseconds search_milliseconds contact_milliseconds ball_steps_per_second threads
    simd peak_overlap warnings"""
LOG = """step balls contacts time kinetic_energy rotational_energy gravitational_energy elastic_energy
    coordination_number packing_fraction momentum_x momentum_y momentum_z stress_xx stress_xy stress_xz
    stress_yx stress_yy stress_yz stress_zx stress_zy stress_zz wall0_force_x wall0_force_y wall0_force_z
    wall0_torque_x wall0_torque_y wall0_torque_z pour0_balls pour0_mass outlet0_balls outlet0_mass
    deepest_overlap"""
SETS = """uniform dilute packed graded boulder clusters strays sheet shell slanted_sheet rod wire cusp
    sand_and_gravel two_sizes raisins octaves specks lattice sorted"""


class Command(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(Path(__file__).with_name("files"), self.folder, dirs_exist_ok=True)

    def carom(self, line, status=0, program=(CAROM,), **settings):
        outcome = subprocess.run([*program, *line.split()], cwd=self.folder, capture_output=True, text=True,
                                 env=os.environ | settings)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return json.loads(outcome.stdout) if "--json" in line else outcome.stdout

    def assert_has(self, names, found):
        self.assertEqual(set(names.split()) - set(found), set())

    def columns(self, name):
        return (self.folder / name).read_text().splitlines()[0].split(",")

    def test_usage_and_statuses(self):
        self.assertIn("contacts", self.carom("--help"))
        self.assertRegex(self.carom("--version"), r"^carom \d+\.\d+\.\d+")
        self.carom("contacts missing.csv", status=1)
        self.carom("contacts", status=2)

    def test_generate(self):
        for name in SETS.split():
            self.carom(f"generate {name} -n 1e2 --seed 2 -o balls.npy")
        for ending in ["npy", "csv", "txt", "xyz", "extxyz", "dump", "lammpstrj", "vtk"]:
            self.carom(f"generate uniform -n 1000 --output balls.{ending}")
            self.assertEqual(self.carom(f"contacts balls.{ending} --json")["digest"], "1cd1e482821ec140")

    def test_contacts(self):
        for method in ["hash", "octree", "brute"]:
            report = self.carom(f"contacts cell.dump {READING} --method {method} --threads 2 --repeat 2 "
                                "-o pairs.csv --contacts contacts.csv --json", CAROM_SIMD="scalar")
            self.assert_has(SEARCH, report)
            self.assertEqual((report["pairs"], report["threads"], report["simd"]), (1, 2, "scalar"))
        self.assert_has("i j id_i id_j", self.columns("pairs.csv"))
        self.assert_has("a b with_wall nx ny nz depth x y z", self.columns("contacts.csv"))
        self.assertEqual(self.carom("contacts start.csv --periodic 10,10,0 --count --json")["pairs"], 1)
        self.assertGreater(self.carom("contacts start.csv --periodic .5,0,0 --all-images --json")["pairs"], 1)
        (self.folder / "boxes.csv").write_text("xmin,ymin,zmin,xmax,ymax,zmax\n0,0,0,1,1,1\n")
        self.assertEqual(self.carom("contacts boxes.csv --json")["boxes"], 1)

    def test_compare(self):
        report = self.carom(f"compare cell.dump {READING} --threads 1 --json")
        self.assert_has("balls agree threads simd methods", report)
        self.assert_has("method pair_tests pairs digest milliseconds", report["methods"][0])
        report = self.carom("compare start.csv --sizes 1,2 --skip brute -o plot.png --json")
        self.assert_has("sizes " + MACHINE, report)

    def test_traces(self):
        self.assert_has(THREADS, self.carom("contacts start.csv --trace t.json --json"))
        self.assert_has("other_milliseconds " + THREADS, self.carom("run reflect.toml --trace t.json --json"))

    def test_scale(self):
        self.assertIs(self.carom(f"scale cell.dump {READING} --threads 1 --json")["agree"], True)
        report = self.carom("scale reflect.toml --threads 2 --steps 2 --weak -o plot.svg --json")
        self.assert_has("strong weak projection note agree simd", report)
        self.assert_has("scaling threads balls stage milliseconds speedup efficiency digest",
                        report["weak"][-1])
        self.assert_has("cores projected_speedup projected_efficiency", report["projection"][0])
        report = self.carom("scale reflect.toml --threads 1,2 --repeat 2 --warmup 1 --pin "
                            "--bandwidth 9 --json")
        self.assert_has("work warmup steps pinned serial_percent bandwidth " + MACHINE, report)
        self.assert_has("least_milliseconds most_milliseconds spread", report["strong"][0])
        self.assert_has("sample median_milliseconds " + THREADS, report["samples"][0])
        self.assert_has("bounded_speedup cautious_speedup", report["projection"][0])
        self.assertIs(report["complete"], True)
        self.assert_has("stage milliseconds_on_64 megabytes", report["projected_stages"][0])
        self.assertNotIn("projection", self.carom("scale start.csv --no-projection --json"))

    def test_view(self):
        self.carom(f"view cell.dump {READING} --scene plant.toml --color radius --up z --cut y -o page.html")
        self.carom("view reflect.toml --color contacts --threads 2 -o picture.png")
        self.assertEqual((self.folder / "picture.png").read_bytes()[1:4], b"PNG")

    def test_run(self):
        for law, balls in [("reflect", 3), ("impulse", 3), ("hooke", 2)]:
            self.assertEqual(self.carom(f"run {law}.toml --json")["balls"], balls)
        report = self.carom("run plant.toml --steps 100 --method octree --threads 2 -o end.csv --log log.csv "
                            "--contacts contacts.csv --trajectory run.xyz --view run.html --color speed "
                            "--up z --cut x --every 50 --checkpoint run.h5 --checkpoint-every 50 "
                            "--overwrite --json")
        self.assert_has(RUN, report)
        self.assert_has("pour balls mass", report["pours"][0])
        self.assert_has("outlet balls mass", report["outlets"][0])
        self.assert_has(LOG, self.columns("log.csv"))
        self.assert_has("id x y z radius vx vy vz wx wy wz mass type frozen", self.columns("end.csv"))
        self.assert_has("a b with_wall nx ny nz depth x y z fx fy fz", self.columns("contacts.csv"))
        self.assertEqual(self.carom("run --resume run.h5 --steps 200 --json")["digest"],
                         self.carom("run plant.toml --json")["digest"])

    def test_bonds(self):
        self.assertEqual(self.carom("run rock.toml --bonds bonds.csv --log log.csv --json")["bonds"], 1)
        self.assert_has("bonds", self.columns("log.csv"))
        self.assert_has("a b kind rest_length length fx fy fz mx my mz tensile_stress shear_stress",
                        self.columns("bonds.csv"))

    def test_measurements(self):
        report = self.carom("run measured.toml --set world.steps=10 --log log.csv --fields row.csv "
                            "--fields row.vtk --paraview p --ovito o --view run.png --show forces --json")
        probes = "gate_flow_balls gate_flow_mass probe1_mass probe1_heap_angle"
        self.assert_has(probes, report)
        self.assert_has(probes, self.columns("log.csv"))
        self.assert_has("x y z density packing_fraction vx vy vz granular_temperature stress_xx stress_zy",
                        self.columns("row.csv"))
        self.assert_has("balls.vtk.series contacts.vtk.series", os.listdir(self.folder / "p"))
        self.assert_has("balls.dump contacts.dump", os.listdir(self.folder / "o"))
        self.assertEqual(report["steps"], 10)

    def test_stages(self):
        stages = self.carom("run stages.toml --log log.csv -o end.csv --json")["stages"]
        self.assertEqual([(row["stage"], row["name"], row["steps"]) for row in stages],
                         [(0, "rise", 200), (1, "wait", 50)])
        self.assertAlmostEqual(stages[1]["duration"], 0.05)
        self.assert_has("stage wall0_shift_z period_x tilt_xy", self.columns("log.csv"))
        self.assert_has("clump", self.columns("end.csv"))

    def test_a_cell_shrinks_toward_its_pressure(self):
        self.carom("run pressure.toml --log log.csv --json")
        row = (self.folder / "log.csv").read_text().splitlines()[-1].split(",")
        self.assertLess(float(row[list(self.columns("log.csv")).index("period_x")]), 9)

    def assert_resumes_with_stored_report(self, name, flags=""):
        stored = json.loads((self.folder / f"{name}.json").read_text())
        report = self.carom(f"run --resume {name}.h5 {flags} --json")
        self.assertEqual({key: report[key] for key in stored}, stored)

    def test_a_checkpoint_of_version_one_opens_whole(self):
        self.assert_resumes_with_stored_report("plant")
        self.assertEqual(self.carom("run --resume plant.h5 --steps 200 --json")["steps"], 200)

    def test_a_checkpoint_of_version_two_opens_whole(self):
        self.assert_resumes_with_stored_report("study", "--steps 900 --fields layers.csv")
        self.assertEqual((self.folder / "layers.csv").read_text(),
                         (self.folder / "study_layers.csv").read_text())
        self.assertEqual(self.carom("run --resume study.h5 --json")["digest"],
                         self.carom("run study.toml --json")["digest"])

    def test_ranks(self):
        program = Path(CAROM).with_name("carom-mpi")
        if not program.exists():
            self.skipTest("carom-mpi was not built")
        mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", program]
        self.assert_has(SEARCH + " share_milliseconds exchange_milliseconds wait_milliseconds",
                        self.carom("contacts start.csv --json", program=mpirun))
        report = self.carom("run plant.toml --json", program=mpirun)
        self.assert_has(RUN, report)
        self.assert_has("rank balls ghosts neighbor_ranks bytes_sent peak_bytes", report["ranks"][1])
        self.assert_has("compute_milliseconds exchanges collectives", report["ranks"][1])
