"""No slip, signal or failure costs a file that the user had, or one that the run could have written."""

import ctypes
import errno
import json
import os
import platform
import re
import signal
import struct
import subprocess
import time
import unittest

from command import CAROM, HOPPER, CommandTest

BLOW_UP = """
balls.file = "b.csv"
world = {dt = 0.1, steps = 50, gravity = [0, 0, -10]}
contact = {law = "hooke", kn = 1e40}
wall = [{point = [0, 0, 0], normal = [0, 0, 1]}]
"""
ONE_MORE_WALL = "[[wall]]\npoint = [0, 0, 99]\nnormal = [0, 0, -1]\n"
FOREIGN_DUMP = """ITEM: TIMESTEP
5000
ITEM: NUMBER OF ATOMS
1
ITEM: BOX BOUNDS pp pp pp
0 9
0 9
0 9
ITEM: ATOMS id x y z radius
1 1 2 3 0.5
"""


def forbid_fallocate():
    """Has the kernel answer as a file system without it does, by a seccomp filter of four instructions."""
    number = {"x86_64": 285, "aarch64": 47}[platform.machine()]
    steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, 0x50000 | errno.EOPNOTSUPP),
             (6, 0, 0, 0x7FFF0000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    if (prctl(no_new_privileges, word(1), word(0), word(0), word(0))
            or prctl(set_seccomp, word(by_filter), struct.pack("HP", len(steps), ctypes.addressof(code)))):
        raise OSError("no seccomp")


class LostData(CommandTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused_unchanged(self, line, *messages):
        before = self.contents()
        for message in messages:
            self.assert_refused(line, message)
        self.assertEqual(self.contents(), before)

    def page_steps(self, name):
        scene = re.search(r'id="scene">(.*?)</script>', (self.folder / name).read_text())[1]
        return [frame["step"] for frame in json.loads(scene)["frames"]]

    def signal_when(self, line, is_ready, how):
        with subprocess.Popen([CAROM, *line.split()], cwd=self.folder, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            while process.poll() is None and not is_ready():
                time.sleep(0.001)
            process.send_signal(how)
            return process.wait()

    def test_no_output_replaces_an_input(self):
        self.report("run hopper.toml --steps 200 -o start.csv --trajectory run.vtk --checkpoint run.h5")
        self.report("run hopper.toml --steps 200 --trajectory run.xyz")
        (self.folder / "link.csv").symlink_to("start.csv")
        os.link(self.folder / "start.csv", self.folder / "hard.csv")
        for balls, outputs in [('"start.csv"', "-o start.csv"), ('"start.csv"', "-o link.csv"),
                               ('"link.csv"', "--log hard.csv"), ('"run.xyz", frame = 1', "-o ./run.xyz"),
                               ('"run_000000100.vtk"', "--trajectory run.vtk"),
                               ('"run.h5"', "--checkpoint run.h5 --overwrite"),
                               ('"start.csv"', "--checkpoint s.toml")]:
            self.write("s.toml", f"balls = {{file = {balls}}}\nworld = {{dt = 1e-3, steps = 1}}")
            self.assert_refused_unchanged(f"run s.toml {outputs}", "would overwrite the input")
        self.assert_refused_unchanged("run hopper.toml -o run_000000000.vtk --trajectory run.vtk",
                                      "another output")
        self.assert_refused_unchanged("run hopper.toml -o a.csv --log a.csv", "another output")

    def test_the_first_command_again_is_refused_unless_it_says_overwrite(self):
        line = "run hopper.toml --steps 200 --checkpoint run.h5 --log run.csv --trajectory run.xyz"
        digest = self.report(line)["digest"]
        self.assert_refused_unchanged(line, "--resume run.h5", "--overwrite")
        self.assertEqual(self.report(line + " --overwrite")["digest"], digest)
        self.report("run hopper.toml --steps 9 --checkpoint early.h5")
        self.assert_refused_unchanged("run --resume early.h5 --steps 20 --checkpoint run.h5", "--overwrite")
        (self.folder / "run.h5").rename(self.folder / "saved")
        self.assert_refused_unchanged("run hopper.toml -o saved --overwrite",
                                      "would overwrite a checkpoint")

    def test_a_resume_that_is_refused_has_cut_nothing(self):
        self.report("run hopper.toml --steps 100 --checkpoint early.h5")
        self.write("more.toml", HOPPER + ONE_MORE_WALL)
        for trajectory in ["run.xyz", "run.vtk"]:
            files = f"--trajectory {trajectory} --view run.html"
            self.report(f"run hopper.toml --steps 400 {files} --log run.csv")
            self.assert_refused_unchanged(f"run more.toml --resume early.h5 {files} --log run.csv",
                                          "other columns")
            self.assert_refused_unchanged(f"run more.toml --resume early.h5 {files}", "goes on to step 400")
            self.assert_refused_unchanged(f"run --resume early.h5 --steps 200 {files}", "--overwrite")
            self.assert_refused_unchanged(f"run --resume early.h5 --steps 400 --every 200 {files}",
                                          "--overwrite")
            self.report(f"run --resume early.h5 --steps 400 {files}")
            self.report(f"run --resume early.h5 --steps 200 {files} --overwrite")
            self.assertEqual(self.page_steps("run.html"), [0, 100, 200])

    def test_a_resume_cuts_no_file_of_another_run(self):
        self.report("run hopper.toml --steps 400 --log a.csv --trajectory a.xyz --view a.html")
        self.write("b.toml", HOPPER.replace("count = 100", "count = 50"))
        self.report("run b.toml --steps 100 --checkpoint b.h5 --log b.csv")
        for option in ["--log a.csv", "--trajectory a.xyz", "--view a.html"]:
            self.assert_refused_unchanged(f"run --resume b.h5 --checkpoint b.h5 --steps 900 {option}",
                                          "another name")
        self.assert_refused_unchanged("run --log b.toml --steps 1", "a log is plain CSV")

    def test_a_second_run_cannot_write_the_files_of_one_that_is_under_way(self):
        line = "run hopper.toml --steps 1e9 --log run.csv"

        def is_under_way():
            if not (self.folder / "run.csv").exists() or (self.folder / "run.csv").stat().st_size == 0:
                return False
            outcomes.append(self.carom(line.replace("1e9", "1")))
            return True
        outcomes = []
        self.assertEqual(self.signal_when(line, is_under_way, signal.SIGUSR1), 3)
        self.assertIn("run.csv: another run is writing this file", outcomes[0].stderr)

    def test_a_resume_adds_to_no_file_of_another_program(self):
        for steps in [0, 100]:
            self.report(f"run hopper.toml --steps {steps} --checkpoint run.h5 --overwrite")
            for option, name, text in [
                ("--trajectory", "a.dump", FOREIGN_DUMP), ("--trajectory", "b.dump", "a note"),
                ("--trajectory", "a.xyz", "1\nstep=5000\nC 0 0 0\n"), ("--log", "a.csv", "a note"),
                ("--view", "a.html", "<p>a note"),
            ]:
                self.write(name, text)
                self.assert_refused_unchanged(f"run --resume run.h5 --steps 200 {option} {name}",
                                              "cannot add to it")

    def test_a_resume_replaces_no_vtk_frame_of_another_program(self):
        self.report("run hopper.toml --steps 9 --checkpoint run.h5")
        self.write("run_000000100.vtk", "# vtk DataFile Version 2.0\nmine\n")
        self.assert_refused_unchanged("run --resume run.h5 --steps 200 --trajectory run.vtk",
                                      "cannot add to it")

    def test_a_resume_adds_to_no_page_or_series_whose_steps_are_not_counts(self):
        outputs = "--view run.html --trajectory run.vtk"
        self.report(f"run hopper.toml --steps 100 --checkpoint run.h5 {outputs}")
        for name in ["run.html", "run.vtk.series"]:
            text = (self.folder / name).read_text()
            self.assertIn('"step":100', text)
            for step in ["1e99", "-1", "0.5"]:
                self.write(name, text.replace('"step":100', f'"step":{step}'))
                self.assert_refused_unchanged(f"run --resume run.h5 --steps 200 {outputs}", name)
            self.write(name, text)

    def test_a_resumed_page_has_the_earlier_frames(self):
        self.report("run hopper.toml --steps 250 --checkpoint run.h5 --view run.html")
        self.report("run --resume run.h5 --steps 500 --view run.html")
        self.report("run hopper.toml --steps 500 --view whole.html")
        self.assertEqual(self.page_steps("run.html"), [0, 100, 200, 300, 400, 500])
        ids = [sorted(re.findall(r'blob\d+">(AAAAAAAAAAAB.*?)<', (self.folder / name).read_text()))
               for name in ["run.html", "whole.html"]]
        self.assertTrue(ids[0] and ids[0] == ids[1])

    def test_a_run_that_is_stopped_writes_all_that_it_has(self):
        log = self.folder / "run.csv"
        line = "run hopper.toml --steps 1e9 -o end.xyz --contacts touch.csv --view run.html --log run.csv"
        self.assertEqual(self.signal_when(line, lambda: log.exists() and log.stat().st_size > 2000,
                                          signal.SIGINT), 3)
        steps = int(self.table("run.csv")["step"][-1])
        self.report(f"run hopper.toml --steps {steps} -o whole.xyz --contacts whole.csv")
        files = self.contents()
        self.assertEqual((files["end.xyz"], files["touch.csv"]), (files["whole.xyz"], files["whole.csv"]))
        self.assertEqual(self.page_steps("run.html")[-1], steps)

    def test_a_run_that_blows_up_writes_all_that_it_has_and_keeps_its_good_checkpoint(self):
        self.write("b.csv", "x,y,z,radius,mass\n0,0,2,0.5,3\n")
        self.write("s.toml", BLOW_UP)
        self.assert_refused("run s.toml -o end.csv --view run.html --checkpoint last.h5", "step 6: the ball")
        self.assertEqual(self.page_steps("run.html"), [0, 6])
        self.assertAlmostEqual(self.table("end.csv")["z"], 0.5)
        self.assertIn("holds the step at which its run failed",
                      self.carom("run --resume last.h5 --steps 6").stderr)
        self.assert_refused("run s.toml --checkpoint run.h5 --checkpoint-every 4", "step 4 is saved")
        self.assertEqual(self.report("run --resume run.failed.h5 --steps 6")["steps"], 6)
        self.write("s.toml", BLOW_UP.replace("0.1", "1e-3").replace("1e40", "1e5"))
        self.assertAlmostEqual(self.report("run s.toml --resume run.h5")["time"], 0.4 + 46e-3)

    def test_an_output_that_fails_costs_no_other(self):
        self.report("run hopper.toml --steps 300 -o whole.csv --contacts touch.csv")
        for name in ["full.csv", "full.xyz", "full.html"]:
            (self.folder / name).symlink_to("/dev/full")
        for failing in ["--log full.csv", "--trajectory full.xyz", "--contacts full.csv", "--view full.html"]:
            self.assert_refused(f"run hopper.toml --steps 300 {failing} -o end.csv", "No space left")
            self.assertEqual((self.folder / "end.csv").read_text(), (self.folder / "whole.csv").read_text())
            (self.folder / "end.csv").unlink()
        self.assert_refused("run hopper.toml --steps 300 -o full.csv --contacts again.csv", "No space left")
        self.assertEqual((self.folder / "again.csv").read_text(), (self.folder / "touch.csv").read_text())
        self.assert_refused("run hopper.toml --trajectory full.xyz --checkpoint run.h5", "step 0 is saved")

    @unittest.skipUnless(platform.machine() in ("x86_64", "aarch64"),
                         "the number of the system call is unknown")
    def test_a_checkpoint_needs_no_fallocate(self):
        try:
            outcome = self.carom("run hopper.toml --steps 99 --checkpoint run.h5",
                                 preexec_fn=forbid_fallocate)
        except subprocess.SubprocessError:
            self.skipTest("this kernel takes no seccomp filter")
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.assertEqual(self.report("run --resume run.h5 --steps 200")["digest"],
                         self.report("run hopper.toml --steps 200")["digest"])

    def test_a_draft_is_private_and_does_not_stay(self):
        self.write("secret.csv", "old")
        (self.folder / "secret.csv").chmod(0o600)
        (self.folder / "link.csv").symlink_to("secret.csv")

        def drafts():
            try:
                return [path for path in self.folder.glob("*.partial") if path.stat().st_size > 0]
            except FileNotFoundError:
                return []
        line = "generate uniform -n 2e6 -o link.csv"
        self.assertEqual(self.signal_when(line, drafts, signal.SIGINT), -signal.SIGINT)
        self.assertEqual(drafts(), [])
        self.signal_when(line, drafts, signal.SIGKILL)
        self.assertEqual([path.stat().st_mode & 0o777 for path in drafts()], [0o600])
        self.assertEqual((self.folder / "secret.csv").read_text(), "old")
        self.carom("generate uniform -n 2 -o link.csv")
        self.assertEqual((drafts(), len(self.table("secret.csv"))), ([], 2))
        self.assertTrue((self.folder / "link.csv").is_symlink())

    def test_standard_output_is_added_to(self):
        self.write("all.txt", "earlier\n")
        with open(self.folder / "all.txt", "a") as output:
            subprocess.run([CAROM, *"generate uniform -n 2 -o /dev/stdout".split()], stdout=output,
                           check=True)
        self.assertRegex((self.folder / "all.txt").read_text(), "^earlier\nid,x,y,z,radius\n")
