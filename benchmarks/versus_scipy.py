#!/usr/bin/python3
"""Times carom.find_pairs and scipy's cKDTree in turns on a million balls of `uniform`, and prints JSON."""

import json
import time
from collections.abc import Callable
from typing import Any

import carom
import numpy as np
from scipy.spatial import cKDTree  # type: ignore[import]


def timed(search: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    pairs = search()
    return 1e3 * (time.perf_counter() - start), pairs


def main() -> None:
    balls = carom.generate("uniform", 1_000_000)
    ours, theirs = [], []
    for _ in range(3):
        took, expected = timed(
            lambda: cKDTree(balls.centers).query_pairs(2 * balls.radii[0], output_type="ndarray"))
        theirs.append(took)
        took, pairs = timed(lambda: carom.find_pairs(balls.centers, balls.radii))
        ours.append(took)
    if not np.array_equal(pairs, np.unique(expected, axis=0)):
        raise SystemExit("carom and scipy disagree")
    print(json.dumps({"pairs": len(pairs), "carom_ms": min(ours), "scipy_ms": min(theirs)}))


if __name__ == "__main__":
    main()
