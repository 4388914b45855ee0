import av
import cv2
import numpy as np
import pytest

from tests.vision.video.films import room
from vision.video import Frame

PICTURE = cv2.GaussianBlur(cv2.resize(room(), (1280, 768)), (0, 0), 6)


@pytest.mark.parametrize("layout", ["yuv420p", "yuvj420p", "yuv444p", "yuv420p10le", "bgr24"])
def test_every_pixel_layout_gives_the_same_colours(layout):
    frame = Frame(0, av.VideoFrame.from_ndarray(PICTURE, "bgr24").reformat(format=layout))
    wanted = cv2.resize(PICTURE, (320, 192), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(frame.small, wanted).mean() < 2


@pytest.mark.parametrize("turns", range(4))
def test_a_crop_is_that_part_of_the_upright_picture(turns):
    frame = Frame(0, av.VideoFrame.from_ndarray(PICTURE, "bgr24").reformat(format="yuv420p"), turns)
    upright = np.rot90(PICTURE, turns)
    height, width = upright.shape[:2]
    wanted = upright[height // 2 :, width // 4 : width // 2]
    part = frame.crop((0.25, 0.5, 0.5, 1.2), max(wanted.shape))
    assert np.abs(part.astype(int) - wanted).mean() < 2


def test_a_mask_is_black_in_every_picture_and_leaves_the_source_alone():
    frame = Frame.of(0, PICTURE)
    frame.masks = [[(0.5, 0), (1, 0), (1, 1), (0.5, 1)]]
    assert not frame.small[:, 160:].any() and frame.small[:, :158].all()
    part = frame.crop((0.4, 0.4, 0.6, 0.6), 100)
    assert not part[:, 50:].any() and part[:, :48].all()
    assert not frame.picture(1280)[:, 640:].any()
    assert frame.source.to_ndarray().all()


def test_a_picture_stored_at_half_width_is_stretched_back():
    frame = Frame(0, av.VideoFrame.from_ndarray(PICTURE[:, ::2].copy(), "bgr24"), pixel_aspect=2)
    assert frame.small.shape == (192, 320, 3)


def test_an_empty_or_outside_box_still_gives_a_picture():
    assert Frame.of(0, PICTURE).crop((1.2, 0.5, 1.2, 0.5), 8).shape == (8, 8, 3)
