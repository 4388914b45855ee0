import re

from playwright.sync_api import expect

from tests.support.drawing import BED, TABLE, outline
from tests.support.site import serving, wait_for
from tests.support.ward import PASSWORD


def test_an_admin_gets_from_an_empty_install_to_a_recognised_activity(
    tmp_path, new_page, blood_pressure_clip
):
    with serving(tmp_path) as site:
        page = new_page(site.url)

        def press(name):
            found = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name))
            found.first.click()

        def fill(typed):
            for label, text in typed.items():
                page.get_by_label(label, exact=True).fill(text)

        def reload_until(pattern):
            def appears():
                page.wait_for_timeout(1500)
                reply = page.request.get(page.url)
                assert reply.ok
                return re.search(pattern, reply.text())

            wait_for(appears)
            page.reload()

        page.goto(site.link)
        fill({"Username": "ada", "Password": PASSWORD, "Password confirmation": PASSWORD})
        press("Create admin")
        press("Add a room")
        fill({"Name or number": "12", "Unit": "Garden"})
        press("Save")
        checklist = page.url

        press("Add a resident")
        fill({"First name": "Ida", "Last name": "Berg", "Moved in": "2026-03-01T10:00"})
        fill({"Consent given by": "Ida Berg"})
        press("Add resident")
        press("Add a camera")
        press("Save")
        camera = page.url

        press("Upload a video")
        page.get_by_label("Videos").set_input_files(blood_pressure_clip.path)
        fill({"Start time": "2026-03-03T09:00"})
        press("Upload")
        expect(page.locator("#sent")).to_contain_text("Analysed", timeout=120_000)

        page.goto(checklist)
        press("Draw the bed")
        outline(page, "bed", BED)
        outline(page, "table", TABLE)
        press("Add table line")
        press("Save the drawing")
        press("Analyse it again")

        press("Teach an object from it")
        reload_until("Seen on the table")
        page.get_by_label("This is").select_option(label="Blood pressure monitor")
        press("Unknown")
        press("Add this picture")
        expect(page.get_by_role("status").first).to_contain_text("Added a picture")
        page.goto(f"{camera}?changed")
        press("Analyse it again")

        page.goto("/search/?q=blood+pressure+3+March+2026")
        reload_until(r"/activities/\d+/")
        page.locator("main a[href^='/activities/']", has_text="Blood pressure").first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Blood pressure")
        expect(page.locator("main")).to_contain_text("Ida Berg")
        page.goto(checklist)
        expect(page.locator("main")).to_contain_text("6 of 8 steps done")
