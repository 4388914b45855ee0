import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.findings import Figure
from vision.pictures import palette
from vision.pictures.masking import Cutout, Overlay, mask

SIZE = (640, 360)
SQUARE = [(0.4, 0.3), (0.6, 0.3), (0.6, 0.7), (0.4, 0.7)]
INSIDE = np.s_[130:230, 280:360]


def noise(seed=0):
    return np.random.default_rng(seed).integers(0, 256, (360, 640, 3), np.uint8)


@pytest.mark.parametrize("period", [8, 12, 16, 24])
def test_detail_as_fine_as_a_face_is_lost_though_nobody_was_detected(period):
    stripes = np.tile(128 + 100 * np.sin(np.arange(640) * 2 * np.pi / period), (360, 1))
    picture = cv2.cvtColor(stripes.astype(np.uint8), cv2.COLOR_GRAY2BGR)
    assert mask(picture, Overlay(), SIZE)[INSIDE][..., 1].std() < stripes.std() / 30


def test_a_sketch_adds_long_straight_edges_and_nothing_of_a_face():
    bed = np.full((360, 640, 3), 200, np.uint8)
    bed[200:300, 100:500] = 60
    lying = bed.copy()
    cv2.circle(lying, (300, 250), 24, (220, 220, 220), -1)
    for feature in ((291, 243), (309, 243), (300, 262)):
        cv2.circle(lying, feature, 4, (0, 0, 0), -1)
    added = (mask(lying, Overlay(), SIZE, edges=True) != mask(lying, Overlay(), SIZE)).any(axis=2)
    assert added[196:204, 120:480].any(axis=0).all()
    assert not added[236:268, 286:314].any()


def test_colour_is_lost_so_that_bare_skin_does_not_show():
    picture = cv2.GaussianBlur(noise(), (0, 0), 9)
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert np.array_equal(mask(picture, Overlay(), SIZE), mask(grey, Overlay(), SIZE))


@pytest.mark.parametrize(("fallen", "colour"), [(False, palette.PERSON), (True, palette.FALLEN)])
def test_a_person_is_one_flat_colour(fallen, colour):
    figure = Figure(person=1, posture="lie", outline=SQUARE, fallen=fallen)
    assert (mask(noise(), Overlay(figures=[figure]), SIZE)[INSIDE] == colour).all()


def test_an_object_is_sharp_from_its_cutout_whatever_passes_in_front_of_it():
    cutout = Cutout((0.4, 0.3, 0.6, 0.7), noise(7)[:144, :128])
    for seed in (1, 2):
        shown = mask(noise(seed), Overlay(cutouts=[cutout]), SIZE)
        assert np.array_equal(shown[INSIDE], cutout.picture[22:122, 24:104])


@pytest.mark.parametrize("how", [{}, {"clear": True}, {"edges": True}])
def test_nothing_under_a_privacy_mask_reaches_the_picture(how):
    other = noise()
    other[108:252, 256:384] = 255
    figure = Figure(person=1, posture="sit", outline=SQUARE)
    overlay = Overlay([figure], [Cutout((0.45, 0.4, 0.55, 0.6), noise())], (), [SQUARE])
    first, second = (mask(picture, overlay, SIZE, **how) for picture in (noise(), other))
    assert np.array_equal(first, second)
    assert (first[INSIDE] == palette.PRIVATE).all()


def test_a_clear_view_is_the_frame_itself():
    assert np.array_equal(mask(noise(), Overlay(), SIZE, clear=True), noise())


corners = st.tuples(
    st.floats(0, 0.8), st.floats(0, 0.8), st.floats(0.02, 0.2), st.floats(0.02, 0.2)
)
boxes = corners.map(lambda box: (box[0], box[1], box[0] + box[2], box[1] + box[3]))


@given(boxes, boxes)
def test_any_window_of_any_cutout_fills_the_size_asked_for(window, box):
    picture = np.zeros((36, 64), np.uint8)
    overlay = Overlay(cutouts=[Cutout(box, np.zeros((8, 8, 3), np.uint8))])
    assert mask(picture, overlay, (60, 40), window).shape == (40, 60, 3)
