"""Under `ulimit -v`, the command either gives its usual result or says that memory ran out."""

import json
import resource

from command import CommandTest

MEGABYTE = 1 << 20


class MemoryLimit(CommandTest):
    def limited(self, line, megabytes):
        limit = (megabytes * MEGABYTE,) * 2
        return self.carom(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))

    def check_rising_limits(self, line, output):
        """From the least in which the program can start, until it succeeds."""
        digest = self.report(line)["digest"]
        whole = (self.folder / output).read_bytes()
        least = next(size for size in range(8, 999, 4) if self.limited("--version", size).returncode == 0)
        for refusals, megabytes in enumerate(range(least, 2000, 3)):
            outcome = self.limited(line + " --json", megabytes)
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
            line = f"run --steps 3 --threads {threads} -o end.npy --checkpoint run.h5"
            self.check_rising_limits(line, "end.npy")
