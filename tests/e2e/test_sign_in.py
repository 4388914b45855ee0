from playwright.sync_api import expect

from tests.support.browser import assert_accessible, on_desktop_and_tablet
from tests.support.ward import PASSWORD


@on_desktop_and_tablet
def test_a_stranger_is_asked_to_sign_in_and_then_reaches_the_page(
    ward, live_server, new_page, look
):
    page = new_page(live_server.url, look)
    page.goto("/residents/")
    assert_accessible(page)
    page.get_by_label("Username").fill("staff")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url("/residents/")
