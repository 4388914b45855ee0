import pytest
from playwright.sync_api import expect

from tests.support.site import serving, wait_for


@pytest.mark.slow
def test_the_demo_fills_itself_through_the_workers_in_a_folder_of_its_own(tmp_path, new_page):
    with serving(tmp_path, "--demo") as site:
        page = new_page(site.url)
        page.goto(site.link)
        expect(page.get_by_text("Its footage is synthetic")).to_be_visible()
        wait_for(lambda: page.request.get("/footage/").text().count(">Analysed<") == 3, 300)

        page.goto("/")
        # The board's exceptions follow by themselves, with the worker's next round.
        expect(page.locator("main")).to_contain_text("Care not seen", timeout=60_000)
        expect(page.locator("main")).to_contain_text("review")
        page.goto("/search/?q=room+12")
        for what in ("Blood pressure", "Glucose", "Feeding", "Hygiene", "Fall"):
            expect(page.locator("tbody").get_by_role("link", name=what)).to_have_count(1)
    assert not (tmp_path / "data" / "wardlight.sqlite3").exists()
