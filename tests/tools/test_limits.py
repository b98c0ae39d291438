"""What is past a limit is refused by name, in little memory and processor time."""

import os
import resource

from command import CommandTest

FILL = """world.steps = 1
world.dt = 1e-3
[[fill]]
box = {min = [0, 0, 0], max = [300, 300, 300]}
radius = 0.5
"""
POUR = FILL.replace("fill", "pour")


def confine():
    """To try any of these requests would take far more."""
    resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(CommandTest):
    def assert_confined_refusal(self, line, message):
        self.assert_refused(line + " --threads 2", message, preexec_fn=confine)

    def test_scenes(self):
        for text, message in [
            (FILL + "packing_fraction = 60",
             "s.toml:6: fill.packing_fraction is 60; it must be above 0 and at"),
            (FILL + "packing_fraction = 0.9", "not per cent"),
            (FILL + "packing_fraction = 0.64", "the limit for these sizes is 0.55"),
            (FILL + "count = 1e9", "1e+09 balls would take 19.4 of the region's volume"),
            (FILL + "mass = 1e9", "of the region's volume"),
            (FILL.replace("300", "9e9") + "count = 1e9", "out of memory for 1e+09 balls"),
            (POUR + "rate = 1e30", "more balls are due in one batch than the limit"),
            (POUR + "mass_rate = 1e30", "more balls are due in one batch than the limit"),
            ("world.skin = 1e150\n" + FILL + "count = 1e5",
             "more than the limit of 1000 times the largest radius"),
            ("a" + ".a" * 100_000 + " = 1", "more dotted parts than the limit of 32"),
            ('["a,"' + '. "a,"' * 100_000 + "]", "more dotted parts"),
            ("a = " + "[" * 100_000, "nested"),
            ("#" * (17 << 20), "the limit of 16 MiB"),
            ("world.steps = 1e30", "world.steps is 1e+30, which is more than the limit"),
            (FILL + 'count = 1\n[[wall]]\nmesh = "/dev/zero"', "/dev/zero: the file holds more than the 0"),
        ]:
            self.write("s.toml", text)
            with self.subTest(message):
                self.assert_confined_refusal("run s.toml", message)
        self.assert_confined_refusal("run /dev/zero", "not UTF-8 text")

    def test_an_endless_rate_with_a_count_pours_that_many(self):
        self.write("s.toml", POUR + "rate = 1e30\ncount = 50")
        self.assertEqual(self.report("run s.toml")["balls"], 50)

    def test_a_wide_skin_within_the_limit_needs_little_memory(self):
        self.write("s.toml", "world.skin = 400\n" + FILL + "count = 2e4")
        self.assertEqual(self.carom("run s.toml --threads 2", preexec_fn=confine).returncode, 0)

    def test_files_of_balls(self):
        for text, message in [
            ("x,y,z,r" + ",a" * 100_000 + "\n", "more columns than the limit of 4096"),
            ("x,y,z,r,note\n0,0,0,1,\"" + '""\n' * 300_000, "a quote is never closed"),
            ("1\nProperties=pos:R:3:a:R:99999999999\n", "more columns than the limit"),
            ("1," * (1 << 20), "longer than the limit of 1 MiB"),
        ]:
            self.write("b.txt", text)
            self.assert_confined_refusal("contacts b.txt", message)
        for name in ["table", "vtk", "dump", "data", "xyz", "npy", "checkpoint"]:
            self.assert_confined_refusal(f"contacts /dev/zero --format {name}", "/dev/zero")

    def test_a_name_that_is_not_utf8_is_refused_only_where_it_must_be(self):
        name = os.fsdecode("m\xfcsli".encode("latin-1"))
        self.assert_refused(f"run hopper.toml --trajectory {name}.vtk", "this name is not UTF-8",
                            errors="replace")
        (self.folder / "hopper.toml").rename(self.folder / f"{name}.toml")
        self.report(f"run {name}.toml --steps 1 --trajectory {name}.xyz --view {name}.html "
                    f"--checkpoint {name}.h5")
