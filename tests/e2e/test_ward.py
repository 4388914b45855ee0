from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from activities.models import Alert, FallReview
from tests.support.browser import assert_accessible, on_desktop_and_tablet
from tests.support.channels import SECRET, webhook_server
from tests.support.watching import add_room, ago, fall, go_live, present, tend

# Automation lifts the browser's ban on sound, so put it back, and count the notes played.
STRICT_SPEAKER = """
  let touched = false;
  addEventListener("pointerdown", () => { touched = true; }, true);
  Object.defineProperty(AudioContext.prototype, "state", {
    get: () => (touched ? "running" : "suspended"),
  });
  window.notes = 0;
  OscillatorNode.prototype.start = () => { window.notes += 1; };
  OscillatorNode.prototype.stop = () => {};
"""


def expect_sound(page, tune):
    tend()
    page.clock.fast_forward(6000)
    expect(page.locator("#alarm")).to_have_attribute("data-sounding", tune, timeout=20_000)
    before = page.evaluate("notes")
    page.clock.run_for(5500)
    assert (page.evaluate("notes") > before) == bool(tune)


@on_desktop_and_tablet
def test_a_nurse_hears_of_a_fall_takes_it_and_reviews_it(ward, page_of, look):
    present(go_live(ward.camera), "visit", 90, 80)
    neighbour = go_live(add_room(ward.unit, "14"))
    tend()
    page = page_of(ward.staff, look)
    page.clock.install()
    page.add_init_script(STRICT_SPEAKER)
    page.goto("/")
    page.get_by_role("button", name="Turn sound on").click()
    expect(page.get_by_text("Sound is off.")).to_be_hidden()
    fall(ward.camera)
    fall(neighbour)
    expect_sound(page, "urgent")
    expect(page.get_by_text("On the floor")).to_have_count(2)
    page.get_by_role("button", name="Take Fall: Room 12").click()
    expect(page.get_by_text("Taken by staff")).to_be_visible()
    expect_sound(page, "urgent")
    assert_accessible(page)
    page.get_by_role("button", name="With the resident in Room 12").click()
    expect(page.get_by_text("Attended at")).to_be_visible()

    page.get_by_role("link", name="Record outcome").click()
    page.get_by_role("button", name="Take Fall: Room 14").click()
    page.get_by_label("Lowered themselves").check()
    page.get_by_label("Injury").fill("None found")
    page.get_by_role("button", name="Save the review").click()
    expect(page.get_by_text("The review is saved.")).to_be_visible()
    assert_accessible(page)
    assert FallReview.objects.get().outcome == "lowered"
    assert Alert.objects.open().get(state="taken").room == neighbour.room

    page.get_by_role("link", name="Falls", exact=True).click()
    expect(page.get_by_text("False alarms per room-day")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Enter a fall").click()
    page.get_by_label("Room", exact=True).select_option(label="Room 12, Garden")
    page.get_by_label("When they fell").fill("2024-03-03T04:10")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("main").get_by_role("link", name="María Álvarez")).to_be_visible()


def test_a_board_that_has_lost_the_server_or_its_session_sounds(ward, page_of):
    tend()
    page = page_of(ward.staff)
    page.clock.install()
    page.add_init_script(STRICT_SPEAKER)
    page.goto("/")
    page.get_by_role("button", name="Turn sound on").click()
    page.context.set_offline(True)
    expect_sound(page, "")
    page.clock.fast_forward(14_000)
    expect_sound(page, "trouble")
    expect(page.get_by_text("No contact with Wardlight")).to_be_visible()
    page.get_by_role("button", name="Quieten this warning").click()
    expect_sound(page, "")

    page.context.set_offline(False)
    fall(ward.camera)
    expect_sound(page, "urgent")
    expect(page.get_by_text("No contact with Wardlight")).to_be_hidden()
    Alert.objects.update(state="closed", closed_at=ago(0))
    expect_sound(page, "")
    Session.objects.all().delete()
    expect_sound(page, "trouble")
    expect(page.get_by_text("This screen is signed out.")).to_be_visible()


@on_desktop_and_tablet
def test_an_admin_adds_a_channel_and_tests_it(ward, page_of, look):
    page = page_of(ward.admin, look)
    page.goto("/setup/alerts/")
    page.get_by_role("link", name="Add a webhook").click()
    with webhook_server() as hook:
        page.get_by_label("Name").fill("Nurse call")
        page.get_by_label("Webhook address").fill(hook.url)
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("Working")).to_be_visible()
    assert hook.titles == ["Test message from Wardlight"]
    assert SECRET not in page.content()
    assert_accessible(page)
