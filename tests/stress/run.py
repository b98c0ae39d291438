#!/usr/bin/python3
"""Runs the stress tests with one seed after another, on each instruction set in turn, until time is up."""
import argparse
import itertools
import os
import subprocess
import sys
import time

INSTRUCTION_SETS = ["avx512", "avx2", "sse4", "scalar"]
# A seed takes seconds, so one that takes this long has hung.
MOST_SECONDS_FOR_A_SEED = 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    arguments = parser.parse_args()
    end = time.monotonic() + 60 * arguments.minutes
    for seed in itertools.count(arguments.seed):
        simd = INSTRUCTION_SETS[seed % len(INSTRUCTION_SETS)]
        settings = {"CAROM_STRESS_SEED": str(seed), "CAROM_SIMD": simd}
        command = " ".join([*(f"{name}={value}" for name, value in settings.items()), arguments.program])
        print(command, flush=True)
        result = subprocess.run([arguments.program, "--gtest_brief=1"], env=os.environ | settings, text=True,
                                capture_output=True, timeout=MOST_SECONDS_FOR_A_SEED)
        if result.returncode != 0:
            sys.exit(f"{result.stdout}{result.stderr}Failed. To see it again: {command}")
        if time.monotonic() >= end:
            print(f"Seeds {arguments.seed} to {seed} passed.")
            return


if __name__ == "__main__":
    main()
