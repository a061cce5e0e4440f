"""Every command and example in the docs works."""

import re

import pytest
from ruamel.yaml import YAML

import battlesim
from battlesim.scenario.format.schema import ScenarioSpec
from tests import pages
from tests.pages import ROOT

PAGES = [
    page.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/**/*.md", "models/**/*.md")
    for page in sorted(ROOT.glob(pattern))
]
FOLLOWED_ELSEWHERE = {
    page
    for test in ROOT.glob("tests/**/test_*.py")
    for page in re.findall(r'follow\("(\S+\.md)"', test.read_text(encoding="utf-8"))
}
NOT_TO_RUN = ("text", "toml", "csv")
"""What is printed, a packager's settings, and a table that the page's own test reads."""
LEAST = {"start": "6:00", "end": "7:00", "sides": {}, "forces": {}}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if pages.blocks(page) and page not in FOLLOWED_ELSEWHERE]
)
def test_a_reader_can_follow_the_page(page, tmp_path):
    pages.follow(page, tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if pages.blocks(page)])
def test_no_block_escapes_the_tests(page, tmp_path):
    text = (ROOT / page).read_text(encoding="utf-8")
    assert 2 * len(pages.blocks(page)) == len(re.findall(r"^\s*```", text, re.MULTILINE))
    for language, title, block in pages.blocks(page):
        if title:
            named = text.count(title) > 1 or title == "scenario.yaml"
            assert named, f"nothing on the page uses {title}"
        elif language == "yaml":
            check_yaml(block, tmp_path)
        elif language in pages.SHELLS:
            shown = re.findall(r"^(?:\$ )?(battlesim [a-z]+ ?)", block, re.MULTILINE)
            run = [line for line in pages.commands(language, block) if line.startswith("battlesim")]
            assert len(shown) == len(run), f"a command here is not run:\n{block}"
        else:
            assert language in ("python", *NOT_TO_RUN), f"give this block a title:\n{block}"


def check_yaml(block, folder):
    """A whole rulebook or study file, or keys of a scenario, each perhaps in several forms."""
    parts = [YAML(typ="safe", pure=True).load(p) for p in re.split(r"\n(?=\w)", block)]
    keys = {key for part in parts for key in part or ()}
    (file := folder / "block.yaml").write_text(block, encoding="utf-8")
    if "scenario" in keys:
        with pages.large_battles_cut_short():
            battlesim.study(file, n=1)
    elif keys & {"extends", "combat"}:
        battlesim.load("village-assault").with_rules(file)
    else:
        for part in filter(None, parts):
            ScenarioSpec.model_validate(LEAST | part)


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in PAGES:
        text = (ROOT / page).read_text(encoding="utf-8")
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)]+))?\)", text):
            target = (ROOT / page).parent / file if file else ROOT / page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page}: {file}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
