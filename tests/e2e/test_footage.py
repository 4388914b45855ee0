import shutil

from playwright.sync_api import expect

from activities.models import Hold
from activities.services.footage.worker import drain
from tests.support.browser import assert_accessible, on_desktop_and_tablet


@on_desktop_and_tablet
def test_a_folder_is_uploaded_and_each_file_says_how_it_fared(
    ward, page_of, look, fall_clip, empty_clip, tmp_path
):
    folder = tmp_path / "card" / "2026-03-03"
    folder.mkdir(parents=True)
    shutil.copy(fall_clip.path, folder / "09.00.00.mp4")
    shutil.copy(empty_clip.path, folder.parent / "undated.mp4")
    (folder / "broken.mp4").write_text("not a video")
    (folder / "09.00.00.idx").write_text("what the recorder leaves beside it")

    page = page_of(ward.supervisor, look)
    page.goto("/footage/")
    page.get_by_text("Upload videos to…").click()
    page.get_by_role("link", name="Room 12").click()
    page.get_by_label("Or a whole folder").set_input_files(folder.parent)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Sent 3 of 3.")).to_be_visible(timeout=30_000)
    drain()
    expect(page.get_by_role("row", name="09.00.00.mp4")).to_contain_text("Analysed")
    expect(page.get_by_role("row", name="broken.mp4")).to_contain_text("Failed")
    assert_accessible(page)

    page.get_by_role("link", name="Enter the start").click()
    page.get_by_label("It began at").fill("2026-03-03T14:00")
    page.get_by_role("button", name="Save and analyse").click()
    expect(page.get_by_text("Tuesday 3 March 2026, 14:00:00")).to_be_visible()
    assert_accessible(page)

    page.goto(f"/residents/{ward.resident.pk}/holds/")
    page.get_by_label("From").fill("2026-03-03T08:00")
    page.get_by_label("Until").fill("2026-03-03T10:00")
    page.get_by_label("Reason").fill("Family’s complaint")
    page.get_by_role("button", name="Hold").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export records").click()
    assert download.value.suggested_filename == f"wardlight-hold-{Hold.objects.get().pk}.zip"
    assert_accessible(page)
    for address, text in (("/status/", "Uploads only"), ("/storage/", "3 Mar 2026, 09:00")):
        page.goto(address)
        expect(page.get_by_text(text).first).to_be_visible()
        assert_accessible(page)


def test_a_tried_video_opens_its_result(ward, page_of, fall_clip):
    page = page_of(ward.staff)
    page.goto("/try/")
    assert_accessible(page)
    page.get_by_label("Video", exact=True).set_input_files(fall_clip.path)
    page.get_by_role("button", name="Try it").click()
    page.wait_for_url("/try/*/")
    drain()
    expect(page.locator("main").get_by_text("Fall").first).to_be_visible(timeout=15_000)


def test_the_api_docs_draw_with_nothing_from_another_site(ward, page_of, live_server):
    page, asked = page_of(ward.supervisor), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/tokens/")
    assert_accessible(page)
    page.get_by_role("link", name="Read the API’s docs").click()
    page.get_by_text("/api/v1/falls/", exact=True).click(timeout=30_000)
    expect(page.get_by_text("unreviewed", exact=True)).to_be_visible()
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
