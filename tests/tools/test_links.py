"""Every link of the README and the manual leads to a file, and to a heading in it."""

import re
import unittest

from samples import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    return [((page.parent / name).resolve() if name else page, anchor)
            for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page))]


class Links(unittest.TestCase):
    def test_none_is_broken(self):
        self.assertEqual([f"{page.relative_to(ROOT)}: {target.name}#{anchor}"
                          for page in PAGES for target, anchor in links_in(page)
                          if not target.exists() or (anchor and anchor not in anchors_in(target))], [])

    def test_the_readme_leads_to_every_page(self):
        readme = ROOT / "README.md"
        self.assertEqual(set(PAGES) - {readme, *(target for target, _ in links_in(readme))}, set())
