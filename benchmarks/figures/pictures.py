"""The manual's pictures that carom's own commands draw."""

import subprocess
from pathlib import Path

import flame_graph
from canvas import save
from command import Command

HOPPER = str(Path(__file__).parents[2] / "apps/examples/hopper.toml")


def draw(carom: Command, folder: Path) -> None:
    carom.report("run", HOPPER, "--steps", "14000", "--cut", "y", "--view", str(folder / "hopper.png"))
    carom.report("scale", HOPPER, "--pin", "-o", str(folder / "scaling.png"))
    recording = carom.scratch / "perf.data"
    subprocess.run(["perf", "record", "-q", "-e", "cpu-clock", "-g", "-o", recording, carom.program.resolve(),
                    "contacts", carom.generate("uniform", 1_000_000), "--repeat", "60"], check=True)
    save(flame_graph.draw(flame_graph.read_stacks(recording)), folder / "flame.png")
