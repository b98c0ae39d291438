"""Files from other projects, with pair counts by scipy. They lie beside the checkout, if anywhere."""

import gzip
import unittest
from pathlib import Path

from command import CommandTest

FILES = Path(__file__).resolve().parents[3] / "shared/data/files"
SIDE = 20.0823593086113


@unittest.skipUnless(FILES.is_dir(), f"{FILES} is absent")
class PublicFiles(CommandTest):
    def test_each_gives_its_known_count_plain_or_gzipped(self):
        for name, options, balls, pairs in [
            ("simphony_billiards.data", "--margin 0.0025", 22, 45),
            ("lammps_triclinic.data", "--periodic xyz", 300, 710),
            ("pygran_hcp.dump", "--margin 0.01", 1000, 5130),
            ("yade_triax.spheres", "", 100, 211),
            ("yade_100spheres.txt", "--columns x,y,z,radius,-", 100, 0),
            ("chrono_teddybear.csv", "", 18, 65),
            ("liggghts_coal_clump.vtk", "", 20, 52),
            ("liggghts_bed.vtk", "", 500, 1058),
            ("baranau_packing.xyzd", f"--margin 0.00499596 --periodic {SIDE},{SIDE},{SIDE}", 10000, 32024),
        ]:
            (self.folder / name).symlink_to(FILES / name)
            (self.folder / f"{name}.gz").write_bytes(gzip.compress((FILES / name).read_bytes()))
            for file in [name, f"{name}.gz"]:
                with self.subTest(file):
                    found = self.report(f"contacts {file} {options}")
                    self.assertEqual((found["balls"], found["pairs"]), (balls, pairs))

    def test_a_dump_with_a_repeated_id_is_refused(self):
        self.assert_refused(["contacts", str(FILES / "pygran_two_frames.dump"), "--frame", "1"],
                            "is repeated")

    def test_a_run_can_start_from_those_with_more_columns(self):
        for name, balls in [("simphony_billiards.data", 22), ("liggghts_coal_clump.vtk", 20),
                            ("liggghts_bed.vtk", 500)]:
            scene = f'balls.file = "{FILES / name}"\nworld = {{dt = 1e-9, steps = 1}}'
            (self.folder / "start.toml").write_text(scene)
            self.assertEqual(self.report("run start.toml")["balls"], balls)
