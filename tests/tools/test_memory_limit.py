"""Under `ulimit -v`, the command either gives its usual result or says that memory ran out."""

import json
import os
import resource
import subprocess

from command import CAROM, CommandTest

MEGABYTE = 1 << 20


class MemoryLimit(CommandTest):
    def limited(self, line, megabytes):
        limit = (megabytes * MEGABYTE,) * 2
        return self.carom(line, timeout=60, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))

    def check_rising_limits(self, line, output):
        """From the least in which the program can start, until it succeeds."""
        digest = self.report(line)["digest"]
        whole = (self.folder / output).read_bytes()
        least = next(size for size in range(8, 999, 4) if self.limited("--version", size).returncode == 0)
        for refusals, megabytes in enumerate(range(least, 2000, 3)):
            outcome = self.limited(line + " --json", megabytes)
            # A run that fails writes the state that it has reached.
            if "the run failed" in outcome.stderr:
                self.assertEqual(len((self.folder / output).read_bytes()), len(whole))
                (self.folder / output).write_bytes(whole)
            self.assertEqual((self.folder / output).read_bytes(), whole, f"{megabytes} MB")
            self.assertEqual(list(self.folder.glob("*.partial")), [], f"{megabytes} MB")
            if outcome.returncode == 0:
                break
            self.assertEqual(outcome.returncode, 1, f"{megabytes} MB: {outcome.stderr}")
            self.assertIn("memory", outcome.stderr)
        self.assertEqual(json.loads(outcome.stdout)["digest"], digest)
        self.assertGreater(refusals, 3)

    def test_a_search(self):
        self.carom("generate uniform -n 400000 -o balls.npy")
        for threads in [1, 4]:
            self.check_rising_limits(f"contacts balls.npy --threads {threads} -o pairs.npy", "pairs.npy")

    def test_a_run(self):
        for threads in [1, 4]:
            line = f"run --steps 3 --threads {threads} -o end.npy --checkpoint run.h5 --overwrite"
            self.check_rising_limits(line, "end.npy")

    def peak_bytes(self, line):
        process = subprocess.Popen([CAROM, *line.split()], cwd=self.folder, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        self.assertEqual(process.returncode, 0)
        return usage.ru_maxrss * 1024

    def test_a_checkpoint_adds_at_most_a_tenth_to_the_peak(self):
        for name, margin in [("packed", 1.001), ("dilute", 1)]:
            self.carom(f"generate {name} -n 300000 -o b.npy")
            self.write("s.toml", f'balls = {{file = "b.npy", radius = {0.5 * margin}}}\nworld.dt = 1e-5\n'
                                 'contact = {law = "hooke", kn = 1, kt = 1, friction = 0.5}')
            plain = self.peak_bytes("run s.toml --steps 2")
            self.assertLess(self.peak_bytes(f"run s.toml --steps 2 --checkpoint {name}.h5"), 1.1 * plain)
            self.assertLess(self.peak_bytes(f"run --resume {name}.h5 --steps 4"), 1.1 * plain)
