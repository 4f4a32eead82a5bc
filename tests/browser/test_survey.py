import threading

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import sign_up, snap
from tests.samples import QUESTION
from tests.surveys import literature, scores, survey_script

pytestmark = pytest.mark.slow


def test_a_survey_is_watched_read_and_drawn_on(site, open_page):
    may_score = threading.Event()
    site.outside.papers += literature()
    site.outside.fail("github", 403)
    site.model.script |= survey_script() | {"score": lambda call: may_score.wait(60) and scores(8)}
    page = open_page()
    sign_up(page, site.up.admin_link, "Olga Petrova")
    page.get_by_label("Lab name").fill("Reef Lab")
    page.get_by_role("button", name="Create lab").click()
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Research question").fill(QUESTION)
    page.get_by_role("button", name="Create project").click()

    page.get_by_text("Search outside the library").click()
    for source in ("arXiv", "OpenAlex", "GitHub"):
        page.get_by_label(source).check()
    snap(page, "survey-form")
    page.get_by_role("button", name="Survey only").click()
    expect(page.get_by_role("log")).to_contain_text("[2] OpenAlex: 2 results")
    page.get_by_role("link", name="Survey run 1").click()
    expect(page.get_by_role("log")).to_contain_text("[1] GitHub failed.")
    expect(page.get_by_role("progressbar")).to_be_visible()
    may_score.set()
    expect(page.get_by_role("log")).to_contain_text("Findings kept in the lab's memory: 2")
    snap(page, "run")

    page.get_by_role("link", name="Read the survey's report").click()
    expect(page.locator(".finding .mark").first).to_have_attribute("href", "https://doi.org/10.1000/flow")
    page.get_by_role("button", name="Add to the library").first.click()
    expect(page.locator("#reference-1")).to_contain_text("Added to the library")
    snap(page, "report")
    page.goto("/labs/1/library/")
    expect(page.locator("#papers")).to_contain_text("Coral Larvae in Flow")
    page.get_by_role("link", name="Memory").click()
    snap(page, "memory")
    page.get_by_role("button", name="Delete").first.click()
    expect(page.locator(".finding")).to_have_count(1)
