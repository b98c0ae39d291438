"""The page in headless Chromium, and the picture."""

import io
import shutil

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from command import CommandTest


DRUM = """
[world]
dt = 0.01
steps = 30
[[wall]]
cylinder = { from = [0, 0, 0], to = [0, 2, 0], radius = 3 }
spin = [0, 1, 0]
[[fill]]
sphere = { center = [0, 1, 0], radius = 0.5 }
count = 1
radius = 0.2
"""
# A loaded row of three balls, a bonded pair, and a clump beside a ball of another type.
GRAINS = """x,y,z,r,type,clump
0,0,0,1,1,0\n1.9,0,0,1,1,0\n3.89,0,0,1,1,0\n0,0,3,1,3,0\n2.05,0,3,1,3,0\n0,0,6,1,1,5\n1,0,6,1,1,5\n4,0,6,1,7,0
"""
BONDED = """
[balls]
file = "grains.csv"
[world]
dt = 1e-4
steps = 1
[contact]
law = "hooke"
kn = 100
[[bonds]]
types = [3]
gap = 0.1
youngs_modulus = 1
tensile_strength = 1
shear_strength = 1
"""


def has_color(image, color):
    """In any light."""
    pixels = np.asarray(image.convert("RGB"), float).reshape(-1, 3) + 1e-9
    return np.sum(pixels @ color / np.linalg.norm(pixels, axis=1) / np.linalg.norm(color) > 0.9995) > 100


BLUE, ORANGE, GREEN, CHAIN, BOND = [.2, .47, .8], [.98, .62, .16], [.25, .7, .42], [.81, .46, .31], [.2, .25,
                                                                                                     .35]


def painted(image):
    return (np.asarray(image.convert("RGB")) < 250).any(axis=2)


class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in ["headless", "no-sandbox", "disable-dev-shm-usage", "enable-unsafe-swiftshader",
                     "window-size=800,700", "host-resolver-rules=MAP * ~NOTFOUND"]:
            options.add_argument(f"--{flag}")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *words):
        outcome = self.carom([*words, "page.html"])
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.browser.get((self.folder / "page.html").as_uri())
        self.assertEqual([line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"], [])
        return outcome

    def find(self, name):
        return self.browser.find_element("id", name)

    def drawn(self):
        self.browser.execute_async_script("requestAnimationFrame(arguments[0])")
        return Image.open(io.BytesIO(self.find("canvas").screenshot_as_png))

    def test_each_control_changes_the_drawing(self):
        self.report("run hopper.toml --trajectory run.dump")
        self.open("view", "run.dump", "--scene", "hopper.toml", "-o")
        canvas = self.find("canvas")
        for name, action in {
            "turn": ActionChains(self.browser).drag_and_drop_by_offset(canvas, 60, 10).perform,
            "scrub": lambda: self.find("frame").send_keys(Keys.END),
            "color": lambda: Select(self.find("coloring")).select_by_visible_text("contacts"),
            "cut": lambda: self.find("cut").send_keys("x"),
            **{name: self.find(name).click for name in ["walls", "pairs", "cubes"]},
            "zoom": ActionChains(self.browser).scroll_from_origin(ScrollOrigin(canvas, 0, 0), 0, 99).perform,
        }.items():
            before = self.drawn().tobytes()
            action()
            self.assertTrue(self.drawn().tobytes() != before, name)
        self.assertIn("frame 10 of 10, step 900", self.find("status").text)
        self.find("play").click()
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: "frame 10" not in self.find("status").text)

    def size_window(self, width, height):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": width, "height": height, "deviceScaleFactor": 1,
                                      "mobile": False})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def pose(self):
        return self.browser.execute_script("return camera.pose")

    def scroll(self, x, y, pixels, times=1):
        self.browser.execute_script("""
            const [x, y, deltaY, times] = arguments;
            for (let k = 0; k < times; ++k)
                canvas.dispatchEvent(new WheelEvent("wheel", {clientX: x, clientY: y, deltaY}));
            """, x, y, pixels, times)

    def test_a_narrow_window_keeps_its_picture_and_a_slider_of_one_width(self):
        self.open("run", "hopper.toml", "--view")
        for width, height in [(320, 600), (400, 800), (740, 360), (740, 900)]:
            self.size_window(width, height)
            self.find("frame").send_keys(Keys.HOME)
            self.assertGreater(painted(self.drawn()).mean(), 0.02)
            slider, canvas = self.find("frame").rect, self.find("canvas").rect
            self.assertGreater(min(slider["width"], canvas["height"]), 200)
            self.assertGreater(canvas["width"], 0.65 * width)
            self.assertEqual(self.browser.execute_script("return document.body.scrollWidth"), width)
            self.find("frame").send_keys(Keys.END)
            self.drawn()
            self.assertEqual(self.find("frame").rect, slider)

    def test_keys_move_the_view_a_button_resets_it_and_back_brings_all_as_it_was(self):
        self.open("run", "hopper.toml", "--view")
        first = self.pose()
        for keys, member in [(Keys.LEFT, "turn"), (Keys.UP, "tilt"), ("+", "halfSize"),
                             (Keys.SHIFT + Keys.RIGHT, "center")]:
            self.find("canvas").send_keys(keys)
            self.assertNotEqual(self.pose()[member], first[member])
        Select(self.find("coloring")).select_by_visible_text("radius")
        self.find("frame").send_keys(Keys.END)
        left = self.drawn().tobytes(), self.find("high").text, self.find("status").text
        self.browser.get("data:text/html,elsewhere")
        self.browser.back()
        self.assertEqual(self.find("coloring").get_property("value"), "radius")
        self.assertTrue((self.drawn().tobytes(), self.find("high").text, self.find("status").text) == left)
        self.find("reset").click()
        self.assertEqual(self.pose(), first)

    def test_zoom_goes_to_the_pointer_and_what_it_shows_stays_in_sight_as_it_turns(self):
        self.write("far.csv", "x,y,z,r\n0,0,0,1\n2,0,0,1\n900,-900,500,1\n902,-900,500,1\n")
        self.open("view", "far.csv", "-o")
        y, x = np.argwhere(painted(self.drawn()))[0]
        for _ in range(4):
            self.scroll(int(x), int(y), -300, 2)
            y, x = np.argwhere(painted(self.drawn())).mean(axis=0)
        ActionChains(self.browser).drag_and_drop_by_offset(self.find("canvas"), 5, 5).perform()
        after = np.argwhere(painted(self.drawn()))
        self.assertGreater(len(after), 100)
        self.assertLess(np.hypot(*(after.mean(axis=0) - [y, x])), 20)

    def test_small_steps_of_the_wheel_zoom_little_and_a_pinch_does_not_turn(self):
        self.open("view", "hopper.toml", "-o")
        first = self.pose()
        self.scroll(200, 200, 2, 30)
        self.assertAlmostEqual(self.pose()["halfSize"] / first["halfSize"], 1.1, delta=0.05)
        self.find("reset").click()
        for kind, half in [("Start", 40), ("Move", 60), ("Move", 80), ("End", None)]:
            fingers = [{"id": side + 1, "x": 250 + side * half, "y": 250} for side in [-1, 1] if half]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent",
                                         {"type": f"touch{kind}", "touchPoints": fingers})
        self.assertAlmostEqual(first["halfSize"] / self.pose()["halfSize"], 2)
        self.assertEqual([self.pose()[key] for key in ["turn", "tilt"]], [first["turn"], first["tilt"]])

    def test_the_cut_keeps_its_side_and_a_drum_is_seen_to_turn(self):
        self.write("drum.toml", DRUM)
        self.open("run", "drum.toml", "--cut", "x", "--view")
        before = np.asarray(self.drawn(), int), self.browser.execute_script("return cutPlane()")
        self.find("frame").send_keys(Keys.END)
        self.assertGreater(np.mean(np.abs(np.asarray(self.drawn(), int) - before[0]) > 8), 0.02)
        self.find("canvas").send_keys(Keys.LEFT * 20)
        self.assertEqual(self.browser.execute_script("return cutPlane()"), before[1])

    def test_it_says_so_when_a_chosen_ball_leaves_or_the_graphics_are_lost(self):
        self.write("drum.toml", DRUM + "[[outlet]]\nsphere = { center = [0, 1, 0], radius = 1 }\n")
        self.open("run", "drum.toml", "--set", "wall=unset", "--view")
        self.find("canvas").click()
        first = self.drawn().tobytes()
        self.find("frame").send_keys(Keys.END)
        self.drawn()
        self.assertEqual(self.find("ball").text, "Ball 0 is not in this frame.")
        self.find("frame").send_keys(Keys.HOME)
        self.browser.execute_script(
            "(window.lose = drawing.gl.getExtension('WEBGL_lose_context')).loseContext()")
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: "graphics" in self.find("alert").text)
        self.browser.execute_script("lose.restoreContext()")
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: not self.find("alert").text)
        self.find("canvas").click()
        self.assertTrue(self.drawn().tobytes() == first)

    def test_it_shows_types_clumps_force_chains_and_bonds(self):
        self.write("grains.csv", GRAINS)
        self.write("bonded.toml", BONDED)
        self.open("run", "bonded.toml", "--view")
        self.assertEqual([span.text for span in self.find("swatches").find_elements("tag name", "span")],
                         ["1", "3", "7"])
        self.assertTrue(all(has_color(self.drawn(), color) for color in [BLUE, ORANGE, GREEN]))
        Select(self.find("coloring")).select_by_visible_text("clump")
        self.assertEqual([has_color(self.drawn(), color) for color in [BLUE, ORANGE]], [True, False])
        for name, color in [("forces", CHAIN), ("bonds", BOND)]:
            self.assertFalse(has_color(self.drawn(), color))
            self.find(name).click()
            self.assertTrue(has_color(self.drawn(), color))

    def test_a_click_gives_the_values_of_the_ball_and_text_stays_text(self):
        name = "<img src=x onerror=document.title=1><!--<script>&amp;.csv"
        (self.folder / name).write_text(f"id,x,y,z,r,vx\n{2**64 - 2},100,0,0,2,-3\n7,100,0,2.5,0.6,0\n")
        self.open("view", name, "-o")
        self.assertEqual((self.browser.title, self.find("title").text), (name, name))
        self.assertEqual((self.find("low").text, self.find("high").text), ("0", "3"))
        self.find("canvas").click()
        self.drawn()
        values = dict(line.split() for line in self.find("ball").text.splitlines())
        self.assertEqual([values[key] for key in ["id", "x", "radius", "speed", "contacts"]],
                         ["18446744073709551614", "100", "2", "3", "1"])

    def test_a_large_input_is_thinned_out_and_says_so(self):
        self.carom("generate uniform -n 250000 -o many.npy")
        self.assertIn("of 250000 balls", self.open("view", "many.npy", "-o").stderr)
        self.assertIn("of 250000 balls", self.find("notes").text)
        self.assertGreater(painted(self.drawn()).mean(), 0.2)


class Picture(CommandTest):
    def test_a_scene_is_not_silently_replaced_by_another(self):
        self.assert_refused("view hopper.toml --scene hopper.toml -o out.png", "leave out --scene")

    def test_it_shows_types_clumps_force_chains_and_bonds_of_a_run_and_of_its_checkpoint(self):
        self.write("grains.csv", GRAINS)
        self.write("bonded.toml", BONDED)
        colors = [BLUE, ORANGE, GREEN, CHAIN, BOND]
        for options, shown in [("", colors[:3]), ("--color clump --show forces", [BLUE, CHAIN]),
                               ("--color clump --show bonds", [BLUE, BOND])]:
            self.report(f"run bonded.toml --checkpoint c.h5 --overwrite --view run.png {options}")
            self.carom(f"view c.h5 -o saved.png {options}")
            run, saved = (Image.open(self.folder / name) for name in ["run.png", "saved.png"])
            self.assertEqual([color for color in colors if has_color(run.crop((0, 0, 1050, 900)), color)],
                             shown)
            self.assertTrue(run.tobytes() == saved.tobytes())
        self.assert_refused("view grains.csv --show forces -o out.png", "view a checkpoint")

    def test_balls_are_discs_of_the_right_areas(self):
        (self.folder / "two.csv").write_text("x,y,z,r\n0,0,0,1\n0,0,9,2\n")
        self.assertEqual(self.carom("view two.csv -o two.png").returncode, 0)
        rows = painted(Image.open(self.folder / "two.png"))[:, :1050].sum(axis=1)
        self.assertAlmostEqual(rows[:450].sum() / rows[450:].sum(), 4, delta=0.05)
