"""carom-mpi beside carom."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np

from command import CAROM, HOPPER, PRESS, CommandTest

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1", "-n"]

CHUTE = """
[balls]
file = "bed.csv"
frozen_types = [2]
[world]
steps = 500
gravity = [4.4, 0, -9]
periodic = [22, 11, 0]
[contact]
law = "hooke"
kn = 2e3
kt = 570
gamma_n = 20
friction = 0.5
"""


class Ranks(CommandTest):
    def launch(self, ranks, line):
        return subprocess.Popen([*MPIRUN, str(ranks), f"{CAROM}-mpi", *line.split()], cwd=self.folder,
                                text=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.PIPE)

    def shared(self, ranks, line):
        with self.launch(ranks, line + " --json") as process:
            output, errors = process.communicate()
        self.assertEqual(process.returncode, 0, errors)
        return json.loads(output)

    def assert_same_files(self, *endings):
        for ending in endings:
            many, one = ((self.folder / f"{stem}.{ending}").read_bytes() for stem in ["many", "one"])
            self.assertTrue(many == one, ending)

    def test_stages_with_clumps_resume_on_other_ranks(self):
        self.write("press.toml", PRESS)
        alone = self.report("run press.toml -o one.dump --log one.csv")
        self.shared(2, "run press.toml --steps 700 --checkpoint c.h5 --log many.csv")
        result = self.shared(3, "run --resume c.h5 --checkpoint c.h5 -o many.dump --log many.csv")
        self.assertEqual([result["digest"], result["stages"]], [alone["digest"], alone["stages"]])
        self.assert_same_files("dump", "csv")

    def test_a_chute_has_one_digest_on_any_number_of_ranks(self):
        i, j, k = np.indices((20, 10, 12)).reshape(3, -1)
        rows = [1.1 * (i + k % 2 / 2), 1.1 * (j + k % 2 / 2), 0.72 * k, 0.5 + 0 * k, 0.5 * k,
                np.sin(i * j + k), 1 + (k == 0)]
        np.savetxt(self.folder / "bed.csv", np.column_stack(rows), header="x y z r vx vy type")
        (self.folder / "chute.toml").write_text(CHUTE)
        alone = self.report("run chute.toml")
        for ranks in [1, 2, 3, 5]:
            result = self.shared(ranks, "run chute.toml")
            for key in ["digest", "dt", "balls", "contacts", "kinetic_energy", "rotational_energy"]:
                self.assertEqual(result[key], alone[key], f"{key} on {ranks}")

    def test_each_ranks_time_adds_up_and_all_are_in_one_trace(self):
        self.carom("generate uniform -n 50000 -o balls.npy")
        for line, stages in [("run hopper.toml --steps 300", "integrate search contact other"),
                             ("contacts balls.npy", "bin test reduce share")]:
            report = self.shared(3, line + " --trace t.json")
            parts = [report[f"{name}_milliseconds"] for name in [*stages.split(), "exchange", "wait"]]
            self.assertTrue(min(parts) > 0 and 0.8 < sum(parts) / report["milliseconds"] < 1.001, report)
            for rank in report["ranks"]:
                times = [rank[f"{name}_milliseconds"] for name in ["compute", "exchange", "wait"]]
                self.assertGreater(min(times), 0)
            events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
            self.assertEqual({event["pid"] for event in events if event["name"] == "wait"}, {1, 2, 3})

    def test_a_fill_of_several_slabs_has_one_digest(self):
        (self.folder / "fill.toml").write_text(
            "[world]\ndt = 1\nsteps = 0\n[[fill]]\nsphere = { center = [0, 0, 0], radius = 150 }\n"
            "count = 400_000\nradius = 0.5\n")
        self.assertEqual(self.shared(2, "run fill.toml")["digest"], self.report("run fill.toml")["digest"])

    def test_contacts_are_those_of_one_process(self):
        self.carom("generate boulder -n 20000 -o balls.npy")
        np.save(self.folder / "columns.npy", np.asfortranarray(np.load(self.folder / "balls.npy")))
        alone = self.report("contacts balls.npy --margin 0.1 -o one.npy --contacts one.csv")
        many = self.shared(3, "contacts balls.npy --margin 0.1 -o many.npy --contacts many.csv")
        self.assertEqual((many["digest"], many["balls"]), (alone["digest"], 20000))
        self.assert_same_files("npy", "csv")
        self.assertEqual(self.shared(5, "contacts columns.npy --margin 0.1 --count")["pairs"], alone["pairs"])

    def test_a_checkpoint_passes_between_any_numbers_of_ranks(self):
        files = "--log {0}.csv --trajectory {0}.xyz --contacts {0}.npy --checkpoint {0}.h5"
        alone = self.report("run hopper.toml " + files.format("one"))
        many = files.format("many")
        self.shared(3, f"run hopper.toml --steps 250 {many}")
        self.report(f"run --resume many.h5 --steps 500 {many}")
        self.shared(5, f"run --resume many.h5 --steps 730 {many}")
        result = self.shared(2, f"run hopper.toml --resume many.h5 {many}")
        self.assertEqual(result["digest"], alone["digest"])
        self.assert_same_files("csv", "xyz", "npy")

    def test_a_changed_scene_and_a_blow_up_give_the_files_of_one_process(self):
        self.report("run hopper.toml --steps 300 --checkpoint start.h5")
        bullet = "[[fill]]\nsphere = {center = [0, 6, 20], radius = 1}\ncount = 1\nradius = 0.3\n"
        self.write("more.toml", HOPPER.replace("5e3", "5e60") + bullet)
        line = "run more.toml --resume start.h5 -o {0}.csv --contacts {0}.npy --checkpoint {0}.h5"
        alone = self.carom(line.format("one")).stderr
        with self.launch(3, line.format("many")) as process:
            errors = process.communicate()[1]
        self.assertIn(re.search("step .* too stiffly", alone)[0], errors)
        self.assert_same_files("csv", "npy")
        steps = re.search(r"failed at step (\d+)", alone)[1]
        self.assertEqual(*(self.report(f"run --resume {name}.h5 --steps {steps}")["digest"]
                           for name in ["one", "many"]))

    def test_bad_input_on_one_rank_gives_one_message_and_ends_all(self):
        rows = np.ones((100, 4))
        rows[99, 3] = -1
        np.save(self.folder / "bad.npy", rows)
        for line, message in [("contacts bad.npy", "rank 2: bad.npy: ball 99: radius is -1"),
                              ("run hopper.toml --trajectory no/such.xyz", "no/such.xyz: cannot write")]:
            with self.launch(3, line) as process:
                output, errors = process.communicate()
            self.assertEqual((process.returncode, output, errors.count("carom: ")), (1, "", 1), errors)
            self.assertIn(message, errors)

    def test_the_last_checkpoint_is_whole_after_a_rank_is_killed(self):
        line = "run hopper.toml --steps 1e9 --checkpoint run.h5 --checkpoint-every 3"
        with self.launch(2, line) as process:
            while process.poll() is None and not (self.folder / "run.h5").exists():
                time.sleep(0.01)
            ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            os.kill(int(ranks[-1]), signal.SIGKILL)
            process.communicate()
        self.assertEqual(self.report("run --resume run.h5 --steps 3000")["digest"],
                         self.report("run hopper.toml --steps 3000")["digest"])
