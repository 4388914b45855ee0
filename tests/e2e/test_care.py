import re

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, on_desktop_and_tablet
from tests.support.care import care  # noqa: F401


@on_desktop_and_tablet
def test_a_supervisor_plans_answers_searches_corrects_and_hands_over(care, page_of, look):  # noqa: F811
    care.plan("glucose", "07:00", "08:00")
    care.plan("feeding", "12:00", "13:30")
    care.plan("visit", "00:00", "06:00", every_minutes=180)
    care.blind("03:00", "06:00")
    care.presence("01:00")
    care.presence("00:00", 400, "in_bed")
    care.saw("09:00")
    care.saw("2026-06-09 09:00")
    care.saw("12:10", "handling")
    care.saw("11:00", "fall")
    page = page_of(care.supervisor, look)

    page.goto(f"/residents/{care.resident.pk}/plan/add/")
    assert_accessible(page)
    page.get_by_label("What is due").select_option(label="Blood pressure")
    page.get_by_label("From", exact=True).fill("08:00")
    page.get_by_label("Until").fill("10:00")
    page.get_by_label("First day").fill("2026-06-10")
    page.get_by_role("button", name="Save", exact=True).click()
    item = page.locator(".due").filter
    expect(item(has_text="Blood pressure").locator(".badge")).to_have_text("Seen")
    expect(item(has_text="Camera offline").locator(".badge")).to_have_text("Could not see")
    assert_accessible(page)
    item(has_text="Feeding").get_by_role("button", name="Count it for this").click()
    expect(item(has_text="Feeding").locator(".badge")).to_have_text("Confirmed")

    page.get_by_role("link", name="Care", exact=True).click()
    assert_accessible(page)
    item(has_text="Glucose").get_by_label("Time given").fill("07:20")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="07:00–08:00 Recorded by staff")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("j")
    page.keyboard.press("r")
    expect(page.get_by_text("marked refused")).to_be_visible()

    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_label("Search for").fill("BP alvarex")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Did you mean “alvarez”?").click()
    expect(page.get_by_label("How the search was read")).to_contain_text("María Álvarez")
    assert_accessible(page)
    rows = page.locator("[data-row]")
    page.keyboard.press("j")
    page.keyboard.press("c")
    expect(rows.first).to_contain_text("Confirmed")
    expect(rows.last).to_be_focused()
    page.keyboard.press("o")
    expect(page).to_have_url(re.compile("/activities/"))
    page.wait_for_load_state()
    page.keyboard.press("l")
    page.get_by_role("radio", name="Glucose").check()
    page.locator("#relabel").get_by_label("Reason").fill("No cuff")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Decisions so far")).to_contain_text("was Blood pressure, now Glucose")

    page.get_by_role("link", name="Handover").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Morning shift handover")
    expect(page.get_by_text("3 of 3 known to be given")).to_be_visible()
    assert_accessible(page)
    page.emulate_media(media="print")
    expect(page.get_by_text("Received by")).to_be_visible()
    page.emulate_media(media="screen")

    page.goto(f"/residents/{care.resident.pk}/report/")
    expect(page.get_by_role("img", name="Falls, by day")).to_be_visible()
    assert_accessible(page)
