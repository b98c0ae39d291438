"""Bvh from Python, and the manual's table of counterparts to scipy's cKDTree."""

import re
import unittest
from pathlib import Path

import carom
import numpy as np
from scipy.spatial import cKDTree

MANUAL = Path(__file__).resolve().parents[2] / "docs/guide/python.md"


def plain(answer):
    """Sets, arrays and lists of either, as nested lists."""
    if isinstance(answer, set):
        return sorted(map(list, answer))
    if isinstance(answer, np.ndarray) and answer.dtype != object or np.isscalar(answer):
        return np.round(answer, 12).tolist()
    return [plain(part) for part in answer]


class Bvh(unittest.TestCase):
    def setUp(self):
        random = np.random.default_rng(1)
        self.x, self.q = random.random((2000, 3)) * 10, random.random((300, 3)) * 10

    def test_each_counterpart_in_the_manual_gives_what_scipy_does(self):
        table = MANUAL.read_text().split("## From cKDTree")[1].split("\n## ")[0]
        rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", table, re.MULTILINE)
        self.assertGreater(len(rows), 7)
        names = {"carom": carom, "cKDTree": cKDTree, "np": np, "x": self.x, "q": self.q, "r": 0.9, "L": 10}
        for theirs, ours in rows:
            with self.subTest(theirs):
                expected = eval(theirs, {**names, "tree": cKDTree(self.x)})
                found = eval(ours, {**names, "tree": carom.Bvh(self.x)})
                if isinstance(found, carom.Bvh):
                    expected, found = expected.query(self.q, 9)[1], found.nearest(self.q, 9)["id"]
                if isinstance(expected, tuple):
                    ids = np.where(expected[1] == len(self.x), -1, expected[1])
                    expected, found = [expected[0], ids], [found["distance"], found["id"]]
                if "query_ball_tree" in theirs:
                    expected = list(map(sorted, expected))
                self.assertEqual(plain(found), plain(expected))

    def test_answers_are_the_octrees_and_outlive_the_tree(self):
        octree, way = carom.Octree(self.x, 0.2), self.q[::-1] - self.q
        hits = carom.Bvh(self.x, 0.2).all_hits(self.q, way, 1)
        self.assertEqual([row.tobytes() for row in hits],
                         [row.tobytes() for row in octree.all_hits(self.q, way, 1)])
        self.assertEqual(len(hits[-1]), hits.counts[-1])
        self.assertEqual(octree.any_hit(self.q, way, 1).tolist(), (hits.counts > 0).tolist())

    def test_slips_are_named(self):
        tree = carom.Bvh(self.x, 0.2)
        for words, slip in [("one of centers", carom.Bvh), ("needs them too", lambda: tree.refit(self.x)),
                            ("holds 2000 balls", lambda: tree.refit(self.q, 0.2)),
                            ("ids has the shape", lambda: carom.Bvh(self.x, ids=[])),
                            ("mins, maxes", lambda: carom.Bvh(boxes=self.x))]:
            with self.assertRaisesRegex(carom.Error, words):
                slip()
