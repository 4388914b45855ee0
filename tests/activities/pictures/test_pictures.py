import cv2
import numpy as np
import pytest
from django.urls import reverse

from activities.models import ObjectCutout, ObjectSpell, Recording, Reel
from activities.pictures import reels
from activities.pictures.playback import masked_clip
from activities.services.footage import discard
from activities.services.footage.worker import drain
from monitoring.facility.models import Consent, PrivacyPause
from tests.support.pipeline import NINE, after, cut, set_up, upload
from tests.vision.video import films
from vision.findings import Figure, Findings, Glimpse
from vision.pictures import encoding, palette
from vision.video import Frame

SQUARE = [(0.4, 0.3), (0.6, 0.3), (0.6, 0.7), (0.4, 0.7)]


def share_of(colour, picture):
    return (abs(picture[..., :3].astype(int) - colour).max(axis=-1) < 12).mean()


def film(camera, start, end, outline=None):
    """A chunk of a quiet room, seen every two seconds. Without an outline it has no glimpse."""
    cutter, picture = reels.ReelCutter(camera), np.full((36, 64, 3), 120, np.uint8)
    for second in range(start + 2, end + 1, 2):
        cutter.see(Frame.of(after(second).timestamp(), picture))
    figures = [Figure(person=1, posture="sit", outline=outline)] if outline else []
    glimpse = Glimpse(time=after(start + 2).timestamp(), figures=figures)
    cutter.save(Findings(glimpses=[] if outline is None else [glimpse]), after(start), after(end))


@pytest.fixture
def strip(ward, client_of):
    def get(start, end, view="room"):
        times = {"start": after(start).timestamp(), "end": after(end).timestamp()}
        address = reverse("camera-strip", args=[ward.camera.pk])
        data = client_of(ward.staff).get(address, times | {"width": 1200, "view": view}).content
        return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)

    return get


def test_a_fall_shows_in_stills_clips_and_strips_and_outlives_its_footage(
    ward, fall_clip, look, strip, is_clear
):
    upload(ward.camera, fall_clip.path)
    drain()
    frames = look(12, "camera-clip")
    assert len(frames) > 15
    assert not any(map(is_clear, frames.values()))
    assert share_of(palette.FALLEN, frames[max(frames)]) > 0.01
    discard(Recording.objects.get())
    assert look(12, "camera-clip") is None
    assert share_of(palette.PERSON, look(0)) == 0 < share_of(palette.PERSON, look(5))
    assert share_of(palette.FALLEN, look(13)) > 0.01
    assert share_of(palette.FALLEN, strip(0, 15)) > 0
    reels.erase(ward.camera, NINE, after(16))
    assert look(13) is None
    assert not Reel.objects.exists()


def test_a_recognised_object_is_sharp_while_it_is_on_the_table(
    ward, scene_file, blood_pressure_clip, look, strip, tmp_path
):
    def sharp_blue(picture):
        return (picture[..., 0].astype(int) - picture[..., 1] > 35).sum()

    set_up(ward.camera, scene_file)
    upload(ward.camera, cut(blood_pressure_clip.path, tmp_path / "part.mp4", 2, 20), after(2))
    drain()
    assert sharp_blue(look(11)) > 100
    assert sharp_blue(look(5)) == sharp_blue(look(19)) == 0
    assert sharp_blue(strip(2, 20, "table")) > 100
    reels.erase(ward.camera, NINE, after(20))
    assert not ObjectCutout.objects.exists()


def test_someone_who_keeps_still_stays_drawn_across_chunks_and_minutes(ward, look):
    film(ward.camera, 0, 50, SQUARE)
    film(ward.camera, 50, 130)
    assert all(share_of(palette.PERSON, look(second)) > 0.05 for second in (3, 51, 60, 129))
    assert sum(len(reel.film) for reel in Reel.objects.all()) < 1000


def test_a_rerun_replaces_its_own_time_and_no_other(ward, look):
    film(ward.camera, 0, 130, SQUARE)
    film(ward.camera, 40, 80, [])
    shown = [share_of(palette.PERSON, look(second)) > 0 for second in (38, 44, 78, 84)]
    assert shown == [True, False, False, True]


def test_a_pause_hides_pictures_and_strips_before_anything_is_erased(ward, look, strip):
    film(ward.camera, 0, 120, SQUARE)
    PrivacyPause.objects.create(room=ward.room, start=after(30), end=after(60), by=ward.staff)
    assert [look(second) is None for second in (29, 31, 59, 61)] == [False, True, True, False]
    filled = strip(0, 120)[0, :, 3] > 0
    assert not filled[300:600].any()
    assert filled[20:290].all() and filled[610:].all()


def test_a_strip_that_begins_as_a_pause_ends_borrows_nothing_from_it(ward, strip):
    film(ward.camera, 0, 30, SQUARE)
    PrivacyPause.objects.create(room=ward.room, start=NINE, end=after(31), by=ward.staff)
    assert not strip(31, 40)[..., 3].any()


def test_an_object_cut_from_a_forbidden_frame_does_not_show_later(ward, look):
    red = np.full((8, 8, 3), (0, 0, 255), np.uint8)
    thing = {"camera": ward.camera, "name": "tray", "box": [0, 0, 0.5, 0.5], "start": after(5)}
    ObjectSpell.objects.create(**thing, end=after(120), score=1)
    ObjectCutout.objects.create(**thing, recognised_at=after(6), jpeg=encoding.jpeg(red))
    film(ward.camera, 0, 120)
    assert share_of(red[0, 0], look(100)) > 0.2
    Consent.objects.update(start=after(60))
    assert share_of(red[0, 0], look(100)) == 0


def test_the_editors_picture_has_the_rooms_edges_and_obeys_the_same_gate(ward, stored, look):
    assert (look(2, edges=1).astype(int) - look(2) < -40).mean() > 0.005
    PrivacyPause.objects.create(room=ward.room, start=NINE, end=after(8), by=ward.staff)
    assert look(2, edges=1) is None


def lit_on_the_left(time):
    picture = np.zeros((films.HEIGHT, films.WIDTH, 3), np.uint8)
    picture[:, : films.WIDTH // 2] = 255 * (time < 2)
    picture[:, films.WIDTH // 2 :] = 255 * (time >= 2)
    return picture


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("h265.mp4", {"codec": "libx265", "b_frames": 2}),
        ("h265.ts", {"codec": "libx265"}),
        ("mjpeg.avi", {"codec": "mjpeg"}),
        ("mpeg4.avi", {"codec": "mpeg4"}),
        ("grey.mkv", {"pixels": "gray"}),
        ("ten-bit.mkv", {"pixels": "yuv420p10le"}),
        ("rotated.mp4", {"rotation": -90}),
    ],
)
def test_any_codec_plays_upright_from_the_moment_asked_for(ward, look, tmp_path, name, options):
    upload(ward.camera, films.film(tmp_path / name, lit_on_the_left, 4, **options))
    frames = look(1, "camera-clip")
    assert max(frames) == pytest.approx(2.9, abs=0.2)
    for time, picture in [*frames.items(), (0, look(1)), (2, look(3))]:
        picture = np.rot90(picture) if "rotation" in options else picture
        left, right = (half.mean() for half in np.hsplit(picture, 2))
        assert picture.shape[1] == 640
        assert abs(time - 1) < 0.15 or (left > right + 30 if time < 1 else right > left + 30)


def test_playback_skips_a_pause_and_keeps_time(ward, stored, look):
    PrivacyPause.objects.create(room=ward.room, start=after(2), end=after(8), by=ward.staff)
    frames = look(0, "camera-clip")
    in_pause = [picture for time, picture in frames.items() if 2 <= time < 8]
    assert [share_of(palette.BLANK, picture) > 0.95 for picture in in_pause] == [True]
    assert max(frames) == pytest.approx(9.9, abs=0.15)


def test_nothing_is_served_of_a_time_without_consent(ward, stored, look):
    assert look(2) is not None
    Consent.objects.all().delete()
    assert look(2) is look(2, "camera-clip") is None
    assert masked_clip(ward.camera, NINE, after(10)) == b""


def test_a_missing_file_is_no_picture_rather_than_a_fault(stored, look):
    stored.path.unlink()
    assert look(2) is look(2, "camera-clip") is None
    assert share_of(palette.BLANK, look(2, slate=1)) > 0.95


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("camera-picture", "at=nan"),
        ("camera-picture", "width=99999"),
        ("camera-clip", "at=1e18"),
        ("playback", "at=noon"),
        ("camera-strip", "start=9&end=9&width=100&view=room"),
        ("camera-strip", "start=0&end=2e9&width=100&view=room"),
    ],
)
def test_a_bad_address_is_refused(ward, client_of, name, query):
    address = f"{reverse(name, args=[ward.camera.pk])}?{query}"
    assert client_of(ward.staff).get(address).status_code == 400
    assert client_of(ward.outsider).get(address).status_code == 404
