import re

import pytest
from playwright.sync_api import expect

from activities.models import Event
from activities.services.footage.trials import start_trial
from activities.services.footage.worker import drain
from monitoring.facility.models import ActivityType, Consent
from tests.support.browser import TABLET, assert_accessible
from tests.support.pipeline import after, upload


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def assert_plays(page):
    expect(page.locator("video")).to_have_js_property("paused", False, timeout=30_000)
    expect(page.locator("video")).not_to_have_js_property("currentTime", 0, timeout=30_000)


def test_a_supervisor_goes_from_the_day_to_a_moment_and_plays_it(ward, page_of, fall_clip):
    Consent.objects.update(clear_viewing=True)
    upload(ward.camera, fall_clip.path)
    drain()
    glucose = {"kind": "care", "activity_type": ActivityType.objects.get(name="glucose")}
    Event.objects.create(room=ward.room, start=after(2), end=after(6), **glucose)
    page = page_of(ward.supervisor)
    page.goto(f"/rooms/{ward.room.pk}/?date=2026-03-03&zoom=day")
    page.get_by_role("link", name="Zoom in at 08:00").click()
    page.get_by_role("link", name="Later").click()
    page.get_by_role("link", name="Minute", exact=True).click()
    expect(page.locator("#period")).to_contain_text("09:00–09:01")
    assert_accessible(page)

    strip = page.locator(".strip")
    twelve_seconds = {"x": strip.bounding_box()["width"] * 12.5 / 60, "y": 20}
    strip.hover(position=twelve_seconds)
    expect(page.locator(".pointer")).to_contain_text("09:00:12")
    expect(page.locator(".pointer img")).to_have_js_property("naturalWidth", 480)
    strip.click(position=twelve_seconds)
    assert_plays(page)
    page.get_by_role("link", name="View unmasked").click()
    page.get_by_label("Why do you need").fill("To see how she landed")
    page.get_by_role("button", name="View unmasked").click()
    expect(page.get_by_text("Unmasked, and logged")).to_be_visible()
    assert_accessible(page)

    page = page_of(ward.staff, TABLET)
    page.goto(f"/rooms/{ward.room.pk}/?date=2026-03-03")
    assert_accessible(page)
    page.get_by_role("link", name=re.compile("^Glucose, 09:00")).tap()
    expect(page.locator(".keyframes img")).to_have_count(4)
    assert_accessible(page)


def test_a_tried_video_opens_its_result_when_it_is_ready(ward, page_of, fall_clip, tmp_path):
    copy = tmp_path / "mine.mp4"
    copy.write_bytes(fall_clip.path.read_bytes())
    trial, page = start_trial(ward.staff, copy, copy.name), page_of(ward.staff, TABLET)
    page.goto(f"/try/{trial.pk}/?at=12")
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    drain()
    expect(page.get_by_text(re.compile(r"Fall at 0:0[678]"))).to_be_visible()
    assert_plays(page)
    expect(page.get_by_text("To find care")).to_be_visible()
    assert_accessible(page)
