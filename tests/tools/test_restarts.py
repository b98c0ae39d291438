"""Runs that are stopped, killed or short of disk."""

import resource
import signal
import subprocess
import time

from command import CAROM, CommandTest


class Restarts(CommandTest):
    def files(self, stem, kind):
        return f"--log {stem}.csv --trajectory {stem}.{kind} --checkpoint {stem}.h5 --every 70"

    def assert_same_as_unbroken(self, result, kind, steps=900):
        unbroken = self.report(f"run hopper.toml --steps {steps} --overwrite {self.files('whole', kind)}")
        self.assertEqual(result["digest"], unbroken["digest"])
        for ending in ["csv", "vtk.series" if kind == "vtk" else kind]:
            self.assertEqual((self.folder / f"part.{ending}").read_text().replace("part", "whole"),
                             (self.folder / f"whole.{ending}").read_text())

    def stop(self, line, how, rows):
        """Sends a signal once the log has some rows. Returns the exit status."""
        log = self.folder / "part.csv"
        with subprocess.Popen([CAROM, *line.split()], cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (log.exists() and log.read_text().count("\n") > rows):
                time.sleep(0.001)
            process.send_signal(how)
            return process.wait()

    def test_a_resumed_run_leaves_the_files_of_an_unbroken_one(self):
        for kind in ["xyz", "dump", "vtk"]:
            files = self.files("part", kind)
            self.report(f"run hopper.toml --steps 333 --overwrite {files}")
            self.report(f"run hopper.toml --resume part.h5 --steps 560 --threads 3 {files}")
            self.assert_same_as_unbroken(self.report(f"run --resume part.h5 --steps 900 {files}"), kind)

    def test_a_signal_saves_the_run(self):
        for how in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
            (self.folder / "part.csv").unlink(missing_ok=True)
            files = self.files("part", "xyz")
            self.assertEqual(self.stop(f"run hopper.toml --steps 1e9 --overwrite {files}", how, 3), 3)
            steps = (self.folder / "part.csv").read_text().count("\n") * 70
            result = self.report(f"run --resume part.h5 --steps {steps} {files}")
            self.assert_same_as_unbroken(result, "xyz", steps)

    def test_a_run_that_is_killed_while_it_saves_at_every_step_goes_on(self):
        files = self.files("part", "dump")
        start = "hopper.toml --steps 1e9"
        for rows in [2, 3, 4]:
            self.assertEqual(self.stop(f"run {start} --checkpoint-every 1 {files}", signal.SIGKILL, rows), -9)
            start = "--resume part.h5"
        steps = (self.folder / "part.csv").read_text().count("\n") * 70
        result = self.report(f"run --resume part.h5 --steps {steps} {files}")
        self.assert_same_as_unbroken(result, "dump", steps)
        self.assertEqual([path for path in self.folder.glob("*.partial") if path.stat().st_size > 0], [])

    def test_a_changed_scene_is_noted_and_a_foreign_log_is_left_alone(self):
        self.report("run hopper.toml --steps 10 --checkpoint part.h5")
        scene = self.folder / "hopper.toml"
        scene.write_text(scene.read_text().replace("-10]", "-9]"))
        errors = self.carom("run hopper.toml --resume part.h5").stderr
        self.assertIn("differs from part.h5 in gravity", errors)
        scene.write_text(scene.read_text().replace("1e-3", "5e-4"))
        self.assertAlmostEqual(self.report("run hopper.toml --resume part.h5")["time"], 0.01 + 890 * 5e-4)
        (self.folder / "mine.csv").write_text("a,b\n1,2\n")
        self.assert_refused("run --resume part.h5 --log mine.csv", "mine.csv: this log has other columns")
        self.assertEqual((self.folder / "mine.csv").read_text(), "a,b\n1,2\n")

    def test_a_full_disk_is_an_error_and_spares_the_last_checkpoint(self):
        self.report("run hopper.toml --steps 10 --checkpoint part.h5")
        saved = (self.folder / "part.h5").read_bytes()
        for limit in [100, 20000, 160000]:
            def cap(limit=limit):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
            for option, name in [("--checkpoint", "part.h5"), ("--trajectory", "a.xyz")]:
                line = f"run hopper.toml --every 10 --overwrite {option} {name}"
                self.assert_refused(line, f"{name}: cannot write", preexec_fn=cap)
        self.assertEqual((self.folder / "part.h5").read_bytes(), saved)
        (self.folder / "full.dump").symlink_to("/dev/full")
        self.assert_refused("run hopper.toml --trajectory full.dump", "No space left")
