#!/usr/bin/python3
"""Checks that every include points down the layers of docs/design.md, and that libraries stay in theirs."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each folder of lib/src stands on directly. It may also include whatever those stand on.
STANDS_ON: dict[str, list[str]] = {
    "parallel": [],
    "simd": [],
    "numeric": [],
    "geometry": ["parallel", "simd", "numeric"],
    "options": ["geometry"],
    "rigid": ["geometry"],
    "generate": ["geometry"],
    "reduce": ["geometry"],
    "hash": ["reduce"],
    "query": ["geometry"],
    "octree": ["query"],
    "bvh": ["query"],
    "search": ["hash", "octree"],
    "lists": ["search"],
    "bodies": ["search"],
    "walls": ["search", "bvh", "options", "rigid"],
    "insertion": ["walls"],
    "dynamics/state": ["rigid"],
    "dynamics/neighbors": ["dynamics/state", "walls"],
    "laws": ["dynamics/neighbors"],
    "laws/terms": ["laws"],
    "laws/impulse": ["laws"],
    "dynamics/step": ["laws", "insertion"],
    "dynamics/step/division": ["dynamics/step"],
    "dynamics/step/clumps": ["dynamics/step"],
    "dynamics/step/cell": ["dynamics/step"],
    "dynamics/step/contacts": ["dynamics/step"],
    "dynamics/step/flow": ["dynamics/step"],
    "dynamics/step/meters": ["dynamics/step"],
    "dynamics/observe": ["dynamics/step"],
    "dynamics/probing": ["dynamics/observe"],
    "dynamics/staging": ["dynamics/probing"],
    "dynamics": ["dynamics/staging"],
    "io/stream": ["geometry"],
    "io/table": ["io/stream", "options"],
    "io/checkpoint": ["io/stream", "dynamics"],
    "io/formats": ["io/table", "io/checkpoint"],
    "io/results": ["io/formats"],
    "io/scene": ["io/formats"],
    "mpi": ["io/scene", "generate", "lists"],
}
# The public headers that bring in a layer's work. The rest hold plain data, which any layer may use.
PUBLIC_HEADERS = {
    "generate": "generate", "octree": "octree", "detector": "search", "neighbor_list": "search",
    "contacts": "search", "impacts": "search", "bvh": "bvh", "bodies": "bodies", "world": "dynamics/step",
    "io": "io/stream", "mpi": "mpi", "carom": "mpi",
}
# For each library's headers, the only files under lib that may include them.
LIBRARIES = {
    r"(oneapi/)?tbb": r"src/parallel/threads\.cpp",
    r"hwy/": r"src/",
    r"Eigen/": r"src/rigid/own_eigen\.hpp|include/carom/eigen\.hpp",
    r"hdf5|H5": r"src/io/checkpoint/hdf5_file\.",
    r"(fmt|nlohmann|toml\+\+)/|zlib|tiny_obj": r"src/(io|mpi)/|python/",
    r"mpi\.h": r"src/mpi/|include/carom/mpi/",
}


def reach_of(layer: str) -> set[str]:
    # A layer is composed of the folders inside it that stand on it alone.
    inner = [folder for folder in STANDS_ON if folder.rpartition("/")[0] == layer]
    own = {layer, *(folder for folder in inner if STANDS_ON[folder] == [layer])}
    return own.union(*map(reach_of, STANDS_ON[layer]))


def fault_in(file: str, included: str, is_quoted: bool) -> str | None:
    """`file` is relative to lib."""
    for header, users in LIBRARIES.items():
        if re.match(header, included) and not re.match(users, file):
            return "that library does not belong here"
    top, _, folder = file.rpartition("/")[0].partition("/")
    first, second, *_ = *re.split(r"[/.]", included), ""
    if top == "include":
        return "a public header includes only public ones" if is_quoted and first != "carom" else None
    if top != "src" or not (is_quoted or first == "carom"):
        return None
    if folder not in STANDS_ON:
        return f"{folder} is not among the layers"
    layer = PUBLIC_HEADERS.get(second, folder) if first == "carom" else included.rpartition("/")[0]
    return None if layer in reach_of(folder) else f"{folder} does not stand on {layer}"


def faults_under(lib: Path) -> Iterator[str]:
    for path in sorted(path for path in lib.rglob("*") if path.suffix in (".cpp", ".hpp", ".h")):
        file = path.relative_to(lib).as_posix()
        for number, line in enumerate(path.read_text().splitlines(), 1):
            found = re.match(r'\s*#\s*include\s*(["<])(.+?)[">]', line)
            if found and (fault := fault_in(file, found[2], found[1] == '"')):
                yield f"lib/{file}:{number}: {found[2]}: {fault}"


if __name__ == "__main__":
    lib = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "lib"
    sys.exit("\n".join(faults_under(lib)) or None)
