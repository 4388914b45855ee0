import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from monitoring.facility.drawings import drawn, newest_setup
from monitoring.facility.models import ObjectPicture, Zone
from tests.support.browser import DESKTOP, assert_accessible, on_desktop_and_tablet
from tests.support.drawing import BED, TABLE, drag, on_stage, outline
from tests.support.pipeline import upload

SEAT = [[0.28, 0.3], [0.41, 0.3], [0.41, 0.5], [0.28, 0.5]]


def near(points):
    return [pytest.approx(point, abs=0.004) for point in points]


@on_desktop_and_tablet
def test_a_camera_is_set_up_by_mouse_or_touch_and_by_keyboard(
    ward, page_of, look, empty_clip, scene_file
):
    upload(ward.camera, empty_clip.path)
    Zone.objects.create(camera=ward.camera, kind="rest", polygon=SEAT)
    page = page_of(ward.admin, look)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page.goto(reverse("camera-editor", args=[ward.camera.pk]))
    expect(page.locator(".stage img")).to_have_js_property("naturalWidth", 960)
    outline(page, "table", TABLE)
    outline(page, "bed", BED)
    page.get_by_label("Name", exact=True).fill("A")
    press("Add a corner after corner 1")
    page.keyboard.press("Shift+ArrowUp")
    assert_accessible(page)
    press("Add privacy mask")
    press("Undo")
    press("Learned rest zone")
    press("It is a chair or sofa")
    page.keyboard.press("Shift+ArrowRight")
    press("Save the drawing")
    expect(page.get_by_role("button", name="Analyse it again")).to_be_visible()

    scene = drawn(newest_setup(ward.camera))
    chair, bed = scene.rest_zones
    assert scene.table == near(TABLE)
    assert (bed.name, bed.polygon) == ("Bed A", near([BED[0], (0.735, 0.288), *BED[1:]]))
    assert chair.polygon == near([(x + 0.05, y) for x, y in SEAT])
    assert not scene.privacy_masks
    assert not Zone.objects.exists()

    page.get_by_role("link", name="Teach an object from it").click()
    page.get_by_label("This is").select_option(label="Lotion")
    drag(page, on_stage(page, (0.7, 0.7)), on_stage(page, (0.8, 0.8)))
    press("Add this picture")
    expect(page.get_by_role("alert").filter(has_text="must lie on the table")).to_be_visible()

    page.goto(reverse("scene-import", args=[ward.camera.pk]))
    page.get_by_label("whole folder").set_input_files(scene_file.parent)
    press("Import")
    expect(page.get_by_role("heading", name="This camera’s own rules")).to_be_visible()
    assert ObjectPicture.objects.count() == 18
    assert_accessible(page)


@on_desktop_and_tablet
def test_the_set_up_pages_are_accessible(ward, page_of, look):
    page = page_of(ward.admin, look)
    pages = [
        ("setup",),
        ("room-setup", ward.room.pk),
        ("resident", ward.resident.pk),
        ("resident-add",),
        ("objects",),
        ("log",),
    ]
    for name, *arguments in pages[look is DESKTOP :: 2]:
        page.goto(reverse(name, args=arguments))
        assert_accessible(page)


def test_a_list_of_residents_is_previewed_and_imported(ward, page_of):
    page = page_of(ward.admin)
    page.goto(reverse("resident-import"))
    rows = b"Name;Unit;Room\nIda Berg;Garden;14\nTom Lee;Garden;12"
    page.get_by_label("CSV file").set_input_files({"name": "a.csv", "mimeType": "", "buffer": rows})
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("row", name="Tom Lee")).to_contain_text("Álvarez is in Room 12")
    assert_accessible(page)
    page.get_by_role("button", name="Import 1 resident").click()
    expect(page.get_by_role("row", name="Berg, Ida")).to_contain_text("Room 14")


def test_an_idle_page_clears_itself_while_the_board_stays(ward, page_of, settings):
    page = page_of(ward.staff)
    page.context.clock.install()
    board = page.context.new_page()
    board.goto(reverse("board"))
    page.goto(reverse("resident", args=[ward.resident.pk]))
    expect(page.locator("main")).to_contain_text("Álvarez")
    settings.IDLE_SECONDS = 0
    page.context.clock.fast_forward("16:00")
    expect(page).to_have_url(re.compile("/login/"), timeout=20_000)
    expect(board.locator("#idle")).to_be_visible(timeout=20_000)
    expect(board.locator("main")).to_contain_text("Room 12")
