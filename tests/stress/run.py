#!/usr/bin/python3
"""Runs random tests with seed after seed until time is up. Digests must agree between instruction sets."""
import argparse
import itertools
import os
import re
import shlex
import subprocess
import sys
import time

INSTRUCTION_SETS = ["avx512", "avx2", "sse4", "scalar"]
# A seed takes seconds, so one that takes this long has hung.
MOST_SECONDS_FOR_A_SEED = 600


def digests_of(program: str, seed: int, simd: str) -> list[str]:
    settings = {"CAROM_STRESS_SEED": str(seed), "CAROM_SIMD": simd}
    command = " ".join([*(f"{name}={value}" for name, value in settings.items()), program])
    print(command, flush=True)
    result = subprocess.run([*shlex.split(program), "--gtest_brief=1"], env=os.environ | settings, text=True,
                            capture_output=True, timeout=MOST_SECONDS_FOR_A_SEED)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{result.stderr}Failed. To see it again: {command}")
    return re.findall(r"digest (\w+)", result.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    arguments = parser.parse_args()
    end = time.monotonic() + 60 * arguments.minutes
    for seed in itertools.count(arguments.seed):
        first, second = (INSTRUCTION_SETS[turn % len(INSTRUCTION_SETS)] for turn in [seed, seed + 1])
        for program in arguments.programs:
            digests = digests_of(program, seed, first)
            if digests and digests != digests_of(program, seed, second):
                sys.exit("The last two have printed other digests.")
        if time.monotonic() >= end:
            print(f"Seeds {arguments.seed} to {seed} passed.")
            return


if __name__ == "__main__":
    main()
