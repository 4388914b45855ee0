import cv2
import numpy as np
import pytest

from tests.vision.video.films import room, visited
from vision.sight import Sight, SightState
from vision.video import Frame


def faults(draw, seconds, masks=()):
    """Each fault's reason and start, over one keyframe a second."""
    sight, found = Sight(SightState()), []
    for time in range(seconds):
        frame = Frame.of(time, cv2.resize(draw(time).clip(0, 255).astype(np.uint8), (320, 192)))
        frame.source.key_frame, frame.masks = True, masks
        if (gap := sight.fault(frame, quiet=True)) and (not found or found[-1][0] != gap.reason):
            found.append((gap.reason, gap.start))
    return found


def noisy(picture, time, levels=2):
    return picture + np.random.default_rng(time).normal(0, levels, picture.shape)


def captioned(picture, time):
    picture = picture.clip(0, 255).astype(np.uint8)
    return cv2.putText(picture, f"Room 12  03:14:{time:02}", (2, 7), 0, 0.25, (255, 255, 255))


def infrared(time):
    grey = np.random.default_rng(3).permutation([0.2, 0.3, 0.9]) @ room().transpose(0, 2, 1)
    falloff = np.exp(-(np.linspace(-1.2, 1.2, grey.shape[1]) ** 2))
    return np.dstack([(255 - grey * 0.7) * falloff] * 3)


@pytest.mark.parametrize(
    "after",
    [
        lambda time: room(),
        lambda time: noisy(room() * 0.12, time, 1),
        lambda time: noisy(room() * 1.6, time),
        infrared,
        visited((5, 40)),
        lambda time: room(shift=1),
    ],
    ids=["still and noise-free", "dim", "lamp", "infrared", "visitor", "nudged"],
)
def test_a_camera_that_can_see_has_no_fault(after):
    assert faults(lambda time: room() if time < 5 else after(time), 40) == []


@pytest.mark.parametrize(
    "after",
    [
        lambda time: captioned(noisy(room() * 0 + 6, time, 4), time),
        lambda time: room() * 0 + np.linspace(90, 150, 160)[None, :, None],
    ],
    ids=["black with noise and a clock", "a cloth"],
)
@pytest.mark.parametrize("masks", [(), [[(0.3, 0.3), (0.6, 0.3), (0.6, 0.7)]]], ids=["", "masked"])
def test_a_picture_with_nothing_in_it_is_dark(after, masks):
    assert faults(lambda time: room() if time < 5 else after(time), 20, masks) == [("dark", 5)]


def test_a_noisy_camera_that_repeats_one_picture_is_frozen_even_if_its_clock_ticks():
    assert faults(lambda t: captioned(noisy(room(), min(t, 12)), t), 40) == [("frozen", 12)]


@pytest.mark.parametrize(
    "after", [room(shift=20), np.roll(room(), 8, axis=0), np.rot90(np.roll(room(), 5, (0, 1)))]
)
def test_a_camera_that_points_elsewhere_has_moved(after):
    assert faults(lambda time: room() if time < 5 else after, 30) == [("moved", 5)]
