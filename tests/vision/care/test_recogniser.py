import cv2
import numpy as np
import pytest

from tests.vision.care.tabletop import ENROLLED, MIDDLE, draw, empty_room
from vision.care import filters, look_alikes
from vision.care.closeup import CloseUp
from vision.care.cutout import Cutout
from vision.care.masks import bounds
from vision.care.recogniser import Match, Recogniser
from vision.errors import BadScene
from vision.network import load_network
from vision.scene import EnrolledObject


def cutout(name, turn=0):
    picture = draw(empty_room(), name, MIDDLE, turn)
    return Cutout.of(picture, (picture != empty_room()).any(axis=2).view(np.uint8))


def named(objects, name, turn=0):
    return Recogniser(objects, load_network()).match(cutout(name, turn), False, {}, True).name


@pytest.mark.parametrize("turn", [0, 50, 130, 200, 290])
def test_the_filters_alone_know_an_object_at_any_turn(turn):
    banks = {name: filters.build_filters(cutout(name)) for name in ENROLLED}
    seen = filters.spectrum(cutout("bp_monitor", turn))
    assert max(banks, key=lambda name: filters.peak(banks[name], seen)) == "bp_monitor"


def test_an_object_is_known_upside_down(scene):
    assert named(scene.objects, "bp_monitor", turn=170) == "bp_monitor"


def test_a_large_photo_taken_elsewhere_is_enough(tmp_path):
    carpet = np.random.default_rng(0).integers(40, 90, (300, 400, 3), np.uint8)
    photo = draw(cv2.GaussianBlur(carpet, (5, 5), 0), "bp_monitor", MIDDLE)[90:210, 120:280]
    cv2.imwrite(str(tmp_path / "photo.jpg"), cv2.resize(photo, (1600, 1200)))
    objects = [EnrolledObject(name="monitor", pictures=[tmp_path / "photo.jpg"])]
    assert [named(objects, name) for name in ("bp_monitor", "lotion")] == ["monitor", "unknown"]


@pytest.mark.parametrize("margin", [0, 2, 5])
def test_a_tight_crop_teaches_the_whole_object_and_not_its_middle(tmp_path, margin):
    picture = draw(empty_room(), "tray", MIDDLE)
    left, top, right, bottom = bounds((picture != empty_room()).any(axis=2).view(np.uint8))
    crop = picture[top - margin : bottom + margin, left - margin : right + margin]
    cv2.imwrite(str(tmp_path / "crop.png"), crop)
    assert named([EnrolledObject(name="tray", pictures=[tmp_path / "crop.png"])], "tray") == "tray"


def test_only_objects_that_look_alike_are_warned_of(scene):
    twin = EnrolledObject(name="twin", pictures=scene.objects[1].pictures[:1])
    pairs = look_alikes([*scene.objects, twin], load_network())
    assert [pair[:2] for pair in pairs] == [("saline", "twin")]


@pytest.mark.parametrize("content", [None, b"", b"not a picture"])
def test_an_unreadable_picture_is_named(tmp_path, content):
    path = tmp_path / "cuff.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BadScene, match=r"cuff\.jpg"):
        named([EnrolledObject(name="cuff", pictures=[path])], "saline")


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (50, 50)])
def test_a_picture_of_nothing_matches_nothing(tmp_path, shape):
    cv2.imwrite(str(tmp_path / "blank.png"), np.full(shape, 200, np.uint8))
    objects = [EnrolledObject(name="blank", pictures=[tmp_path / "blank.png"])]
    assert named(objects, "saline") == "unknown"


def test_one_object_is_not_cut_into_two_of_its_kind():
    class ByArea:
        """Knows the whole, and likes its larger half better still."""

        def match(self, cutout, grey, leanings, turning):
            return Match("cuff", 0.7, leanings["margin"])

    shape = np.zeros((60, 90), np.uint8)
    shape[15:45, 10:45] = shape[27:33, 45:52] = shape[20:40, 52:70] = 1
    margins = {shape.sum(): 0.05}

    def leanings(mask):
        return {"margin": margins.get(mask.sum(), 0.1 if mask.sum() > 800 else 0.01)}

    close_up = CloseUp(empty_room()[:60, :90], ByArea(), leanings)
    assert len(close_up.name_each(shape * 18, thorough=False)) == 1


class ByArea:
    def match(self, cutout, grey, leanings, turning):
        return Match(leanings["name"], 0.7, leanings["margin"])


def waisted_shape():
    shape = np.zeros((60, 90), np.uint8)
    shape[15:45, 10:45] = shape[27:33, 45:47] = shape[20:40, 47:65] = 1
    return shape


@pytest.mark.parametrize(("foot", "names"), [(0.04, ["bottle"]), (0.12, ["bottle", "meter"])])
def test_a_piece_is_another_object_only_if_it_scores_above_the_whole(foot, names):
    shape = waisted_shape()

    def leanings(mask):
        if mask.sum() < 800:
            return {"name": "meter", "margin": foot}
        return {"name": "bottle", "margin": 0.08 if mask.sum() == shape.sum() else 0.15}

    seen = CloseUp(empty_room()[:60, :90], ByArea(), leanings).name_each(shape * 18, False)
    assert sorted(part.match.name for part in seen if part.match.known) == names


@pytest.mark.parametrize(("whole", "area"), [("tray", "all"), ("unknown", "end")])
def test_in_grey_the_end_of_a_known_object_does_not_stand_for_it(whole, area):
    shape = waisted_shape()

    def leanings(mask):
        if mask.sum() == shape.sum():
            return {"name": whole, "margin": 0.02 if whole == "tray" else -0.02}
        if mask.sum() < 800:
            return {"name": "tray", "margin": 0.15}
        return {"name": "unknown", "margin": -0.2}

    close_up = CloseUp(np.full((60, 90, 3), 128, np.uint8), ByArea(), leanings)
    [tray] = [part for part in close_up.name_each(shape * 18, False) if part.match.known]
    assert (tray.mask.sum() >= shape.sum()) == (area == "all")
