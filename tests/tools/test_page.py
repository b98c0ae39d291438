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

    def test_balls_are_discs_of_the_right_areas(self):
        (self.folder / "two.csv").write_text("x,y,z,r\n0,0,0,1\n0,0,9,2\n")
        self.assertEqual(self.carom("view two.csv -o two.png").returncode, 0)
        rows = painted(Image.open(self.folder / "two.png"))[:, :1050].sum(axis=1)
        self.assertAlmostEqual(rows[:450].sum() / rows[450:].sum(), 4, delta=0.05)
