"""The programs use every public name, so that none can change unnoticed."""

import dataclasses
import inspect
import os
import re
import subprocess
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAMS = sorted((HERE / "programs").rglob("*"))


def text_of(*suffixes):
    return "\n".join(path.read_text() for path in PROGRAMS if path.suffix in suffixes)


def declared_in(header):
    """Types, functions, members and constants, as far as their layout gives them away."""
    text = re.sub(r"//.*", "", header.read_text())
    text = re.sub(r"namespace (detail|dynamics) \{.*?\n\} *\n|\n private:.*?\n\};", "", text, flags=re.DOTALL)
    types = re.findall(r"(?:struct|class|enum|using) (?:CAROM_API |class )?(\w+) *[{=:]", text)
    functions = re.findall(r"^ {0,2}(?:\w[\w:<>,&* ]*[ &])(\w+)\(", text, re.MULTILINE)
    members = re.findall(r"^(?:  (?=\w)|inline constexpr )([^(\n]*)[;,] *$", text, re.MULTILINE)
    names = [name for line in members if not line.startswith("return")
             for name in re.findall(r"(\w+)(?:\{\}|\[\d+\]| = [^,]*)?(?:, |$)", re.sub("<.*>", "", line))]
    return {*types, *functions, *names} - {"operator", "alignas"}


class Coverage(unittest.TestCase):
    def assert_all_used(self, names, text):
        self.assertGreater(len(names), 20)
        self.assertEqual([name for name in names if not re.search(rf"(?<!\w){name}(?!-?\w)", text)], [])

    def test_every_header_and_its_names_are_used(self):
        headers = [path for path in (ROOT / "lib/include").rglob("*.h*")
                   if path.name not in ("export.h", "empty_braces.hpp")]
        names = {str(path.relative_to(ROOT / "lib/include")) for path in headers}
        self.assert_all_used(names.union(*map(declared_in, headers)), text_of(".cpp", ".c"))

    def test_every_flag_is_used(self):
        usage = "".join(subprocess.check_output([os.environ["CAROM"], name, "--help"], text=True)
                        for name in ["contacts", "compare", "run", "scale", "view", "generate"])
        self.assert_all_used(set(re.findall(r"--[a-z-]+", usage)), text_of(".py"))

    def test_every_field_of_a_report_is_used(self):
        source = "".join(path.read_text() for path in (ROOT / "apps").glob("carom*/**/*.cpp")
                         if path.parent.name != "study")
        fields = re.findall(r'\.add_(?:count|number|measurement|text|flag|rows|sentences)\("(\w+)",', source)
        self.assert_all_used(set(fields), text_of(".py"))

    def test_every_scene_key_is_used(self):
        """A scene lists a table's keys when it meets an unknown one."""
        keys = set()
        for table in ["", "[balls]", "[world]", "[world.periodic]", "[[material]]", "[[wall]]", "[[fill]]",
                      "[[pour]]", "[[material_pair]]", "[[bonds]]", "[fluid]", "[damping]",
                      "[[fill]]\ncount = 1\nbox = {min = [0, 0, 0], max = [1, 1, 1]}\n[fill.radius]",
                      "[[wall]]\n[wall.cone]",
                      *(f"[[wall]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n{part}"
                        for part in ["[wall.servo]", "[wall.oscillation]", "[[wall.poses]]"]),
                      "[cell]", "[cell.shear_rate]", "[[stage]]", "[[probe]]", "[[field]]",
                      "[[stage]]\n[stage.until]",
                      *(f"[contact]\nlaw = '{law}'" for law in ["impulse", "hooke"])]:
            errors = subprocess.run([os.environ["CAROM"], "run", "/dev/stdin"],
                                    input=table + "\nunheard_of = 1",
                                    capture_output=True, text=True).stderr
            keys |= set(re.findall(r"\w+", errors.split("known here:")[1]))
        self.assert_all_used(keys, text_of(".toml"))

    def test_every_python_name_and_keyword_is_used(self):
        import carom
        names = set(carom.__all__)
        for thing in [getattr(carom, name) for name in carom.__all__ if name not in ("Error", "simd_target")]:
            members = {name: getattr(thing, name) for name in vars(thing) if not name.startswith("_")}
            names |= set(members)
            if dataclasses.is_dataclass(thing):
                names |= {field.name for field in dataclasses.fields(thing)}
            for function in filter(callable, [thing, *members.values()]):
                names |= set(inspect.signature(function).parameters)
        self.assert_all_used(names, text_of(".py"))
