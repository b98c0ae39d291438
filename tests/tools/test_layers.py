"""The check of the direction of includes tells right from wrong."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from samples import ROOT


def complaint_about(file, included):
    with tempfile.TemporaryDirectory() as lib:
        (Path(lib) / file).parent.mkdir(parents=True)
        (Path(lib) / file).write_text(f"#include <vector>\n#include {included}\n")
        outcome = subprocess.run([sys.executable, ROOT / ".ci/layers.py", lib], capture_output=True,
                                 text=True)
    return outcome.stderr if outcome.returncode != 0 else None


class Layers(unittest.TestCase):
    def test_an_include_may_point_down(self):
        self.assertIsNone(complaint_about("src/dynamics/step/engine.cpp", '"geometry/periodic_cell.hpp"'))

    def test_an_include_up_or_across_is_named(self):
        for file, included in [
            ("src/geometry/rule.hpp", '"dynamics/step/engine.hpp"'),
            ("src/hash/tile.cpp", '"octree/tree.hpp"'),
            ("src/hash/tile.cpp", "<carom/world.hpp>"),
            ("src/hash/tile.cpp", '"../io/cell.hpp"'),
            ("src/hash/tile.cpp", "<oneapi/tbb/parallel_for.h>"),
            ("src/dynamics/step/engine.cpp", "<fmt/format.h>"),
            ("src/io/stream/draft.cpp", '"io/table/quantity.hpp"'),
            ("src/unknown/file.cpp", '"geometry/periodic_cell.hpp"'),
            ("include/carom/pair.hpp", '"numeric/mix.hpp"'),
            ("include/carom/pair.hpp", "<hwy/highway.h>"),
        ]:
            self.assertIn(f"{file}:2: {included[1:-1]}", complaint_about(file, included) or "")
