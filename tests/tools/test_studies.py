"""What scaling studies and profiles write, as other programs read it."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from collections import Counter

import numpy as np
from PIL import Image

from command import CAROM, CommandTest
from samples import ROOT


class Studies(CommandTest):
    def test_samples_open_as_csv_and_the_plot_in_each_format(self):
        name = '=a,"b".npy'
        self.carom(f"generate uniform -n 20000 -o {name}")
        report = self.report(f"scale {name} --threads 1,2 --repeat 3 -o s.csv -o p.svg -o p.png -o p.pdf")
        with open(self.folder / "s.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([float(row["milliseconds"]) for row in rows],
                         [sample["milliseconds"] for sample in report["samples"]])
        self.assertEqual({row["input"] for row in rows}, {"'" + name})
        self.assertIn(rows[0]["version"], self.carom("--version").stdout)
        self.assertEqual(int(rows[0]["cpus"]), os.cpu_count())
        self.assertTrue(ElementTree.parse(self.folder / "p.svg").getroot().tag.endswith("svg"))
        self.assertEqual(Image.open(self.folder / "p.png").width, 2100)

    def test_a_speed_up_far_below_one_is_drawn_there(self):
        self.carom("generate uniform -n 3000 -o b.npy")
        one_cpu = {min(os.sched_getaffinity(0))}
        outcome = self.carom("scale b.npy --threads 1,64 --repeat 1 --no-projection -o p.png --json",
                             preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))
        report = json.loads(outcome.stdout)
        self.assertEqual(report["affinity"], str(*one_cpu))
        self.assertIn("may use 1 CPUs", outcome.stderr)
        # The first panel's curves, at 1 and at 64 threads: the ideal in gray, and the measured in blue.
        plot = np.asarray(Image.open(self.folder / "p.png").convert("RGB"))[106:668].astype(int)

        def height(column, color):
            return np.flatnonzero(np.abs(plot[:, column] - color).sum(axis=1) < 12).mean()

        one, ideal, measured = height(220, (0, 115, 179)), height(962, (140,) * 3), height(962, (0, 115, 179))
        self.assertAlmostEqual((one - measured) / (one - ideal) * np.log(64),
                               np.log(report["strong"][-1]["speedup"]), delta=0.05)

    def test_a_study_prints_and_saves_as_it_goes(self):
        line = "scale hopper.toml --threads 1,2,3,4,5,6,7,8 --repeat 10 -o s.json"
        with subprocess.Popen([CAROM, *line.split()], cwd=self.folder, stdout=subprocess.PIPE,
                              text=True) as process:
            next(row for row in process.stdout if re.match("strong +2 ", row))
            process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.returncode, 0)
        report = json.loads((self.folder / "s.json").read_text())
        self.assertGreaterEqual(len(report["samples"]), 10)
        self.assertFalse(report["complete"])
        self.assertEqual(len({sample["balls"] for sample in report["samples"]}), 1)

    def test_a_refused_run_leaves_an_earlier_trace_and_an_interrupted_one_writes_its_own(self):
        self.carom("run hopper.toml --steps 10 --checkpoint c.h5")
        (self.folder / "t.json").write_text("earlier")
        (self.folder / "foreign.csv").write_text("a,b\n1,2\n")
        line = [CAROM, *"run --resume c.h5 --steps 20 --log foreign.csv --trace t.json".split()]
        self.assertIn(b"foreign.csv", subprocess.run(line, cwd=self.folder, capture_output=True).stderr)
        self.assertEqual((self.folder / "t.json").read_text(), "earlier")
        line = ["timeout", "-s", "INT", "2", CAROM, *"run hopper.toml --steps 9999999 --trace t.json".split()]
        subprocess.run(line, cwd=self.folder, capture_output=True)
        self.assertTrue(self.events_of("t.json"))

    def test_the_stages_of_a_run_fit_its_time_though_a_log_makes_it_search(self):
        report = self.report("run hopper.toml --steps 300 --threads 1 --log l.csv --every 1")
        stages = sum(report[f"{stage}_milliseconds"] for stage in ["integrate", "search", "contact", "other"])
        self.assertLessEqual(max(stages, report["busy_milliseconds"]), 1.01 * report["milliseconds"])

    def events_of(self, name):
        events = json.loads((self.folder / name).read_text())["traceEvents"]
        return [event for event in events if event["ph"] == "X"]

    def test_a_trace_nests_and_has_each_task_once_within_its_stage(self):
        self.carom("generate uniform -n 100000 -o b.npy")
        self.report("contacts b.npy --threads 3 --trace t.json")
        events = sorted(self.events_of("t.json"), key=lambda event: (event["ts"], -event["dur"]))
        ends = {}
        for event in events:
            stack = [end for end in ends.get(event["tid"], []) if end > event["ts"] + 5e-4]
            self.assertLessEqual(event["ts"] + event["dur"], min(stack, default=np.inf) + 5e-4)
            ends[event["tid"]] = [*stack, event["ts"] + event["dur"]]
        self.assertLessEqual(len(ends), 3)
        [stage] = [event for event in events if (event["cat"], event["name"]) == ("stage", "reduce")]
        tasks = [event for event in events if (event["cat"], event["name"]) == ("task", "reduce")]
        self.assertTrue(all(0 <= task["ts"] - stage["ts"] <= stage["dur"] for task in tasks))
        # It sorts parts of 4,096 rows.
        self.assertEqual({task["args"]["task"] for task in tasks}, set(range(25)))

    def test_a_trace_has_each_step_and_is_written_when_a_run_fails(self):
        report = self.report("run hopper.toml --steps 30 --trace t.json")
        parts = 30 - report["divided_steps"] + report["step_parts"]
        stages = Counter(event["name"] for event in self.events_of("t.json") if event["cat"] == "stage")
        self.assertEqual([stages[name] for name in ["step", "drift", "contact"]], [30, parts, parts])
        self.write("stiff.toml", (self.folder / "hopper.toml").read_text().replace("5e3", "5e60"))
        self.assertEqual(self.carom("run stiff.toml --trace failed.json").returncode, 1)
        self.assertIn("step", {event["name"] for event in self.events_of("failed.json")})
        self.assertIn("must end in .json", self.carom("run hopper.toml --trace t.csv").stderr)


class Perf(CommandTest):
    def test_each_kernels_samples_lie_under_its_stage_and_main_on_every_thread(self):
        record = ["perf", "record", "-q", "-e", "cpu-clock:u", "-g", "-o", str(self.folder / "perf.data")]
        if not shutil.which("perf") or subprocess.run([*record, "true"], capture_output=True).returncode != 0:
            self.skipTest("perf is missing, or may not record here")
        self.carom("generate uniform -n 300000 -o b.npy")
        subprocess.run([*record, CAROM, "contacts", "b.npy", "--repeat", "40", "--threads", "2"],
                       cwd=self.folder, capture_output=True, check=True)
        script = subprocess.check_output(["perf", "script", "--no-inline", "-F", "tid,ip,sym"],
                                         cwd=self.folder, text=True)
        for kernel, stage in [("bin_block", "::fill"), ("test_within", "test_tiles"),
                              ("PartSorter", "PairCollector::sort_into")]:
            stacks = [stack for stack in script.split("\n\n") if kernel in stack]
            true = [stack for stack in stacks if stage in stack and " main\n" in stack]
            self.assertGreater(len(true), 0.97 * len(stacks), kernel)
            self.assertEqual(len({stack.split()[0] for stack in true}), 2, kernel)

        drawer = ROOT / "benchmarks/figures/flame_graph.py"
        shares = subprocess.check_output([sys.executable, "-B", drawer, "perf.data", "flame.svg"],
                                         cwd=self.folder, text=True)
        stacks = script.strip().split("\n\n")
        share = float(re.search(r"([0-9.]+)%.*% +carom::hash::Binner::bin_block\n", shares)[1])
        binning = sum("bin_block" in stack for stack in stacks)
        self.assertAlmostEqual(share, 100 * binning / len(stacks), delta=0.06)
        labels = {text.text for text in ElementTree.parse(self.folder / "flame.svg").iterfind(".//{*}text")}
        self.assertLessEqual({"main", "Bins::fill", "SpatialHash::test_tiles"}, labels)
