from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vision.findings import Figure, Glimpse
from vision.pictures.keyframes import keyframe_windows
from vision.pictures.motion import figures_at
from vision.pictures.strip import Exposure, slit_scan


def exposure(moment, *subjects, width=40, headlines=()):
    """Blue says which column of the window a pixel came from, and green which moment."""
    picture = np.zeros((1, width, 3), np.uint8)
    picture[..., 0], picture[..., 1] = np.arange(width), moment
    return Exposure(picture, list(subjects), dict.fromkeys(headlines, *subjects[:1]))


def test_the_slit_sweeps_across_the_window_as_time_passes_and_starts_again():
    strip = slit_scan(20, 1, exposure)[0]
    assert strip[2:40, 0].tolist() == strip[42:, 0].tolist() == list(range(2, 40))
    assert strip[3::4, 1].tolist() == list(range(20))


def test_someone_who_crosses_the_slit_for_one_slice_appears_whole():
    strip = slit_scan(10, 1, lambda i: exposure(i, range(10, 30)) if i == 4 else exposure(i))[0]
    assert set(strip[10:30, 1]) == {4}
    assert strip[:, 0].tolist() == list(range(40))


@given(
    st.lists(st.none() | st.tuples(st.integers(0, 30), st.sampled_from([4, 40, 50])), min_size=1)
)
def test_a_slice_without_a_picture_stays_empty_whatever_its_neighbours_hold(slices):
    def expose(index):
        if slices[index]:
            left, width = slices[index]
            return exposure(
                1,
                range(left, left + 15),
                width=width,
                headlines=[left] * (left + 15 < width and left % 2),
            )

    filled = slit_scan(len(slices), 1, expose)[0, :, 3].reshape(-1, 4)
    assert filled.tolist() == [[255 if part else 0] * 4 for part in slices]


@given(st.floats(0, 10_000), st.lists(st.floats(-10, 10_000), max_size=20))
def test_windows_cover_an_activity_in_order_with_four_frames_each(seconds, moments):
    windows = keyframe_windows(0, seconds, moments)
    assert 1 <= len(windows) <= 7
    assert (windows[0][0], windows[-1][-1]) == (0, seconds)
    assert all(earlier[-1] == later[0] for earlier, later in pairwise(windows))
    assert all(list(window) == sorted(window) and len(window) == 4 for window in windows)


def test_a_fall_shows_at_its_own_time_wherever_the_slit_was():
    def expose(index):
        return exposure(index, range(12, 20), headlines=["fall"]) if index == 7 else exposure(index)

    strip = slit_scan(20, 1, expose)[0]
    assert strip[38:46, :2].tolist() == [[column, 7] for column in range(12, 20)]


def test_an_outline_glides_from_one_glimpse_to_the_next():
    def glimpse(time, x):
        outline = [(x, 0.2), (x + 0.1, 0.2), (x, 0.8)]
        return Glimpse(time=time, figures=[Figure(person=1, posture="walk", outline=outline)])

    glimpses = [glimpse(1, 0.2), glimpse(1.5, 0.4), glimpse(60, 0.6)]
    lefts = [figures_at(glimpses, time)[0].outline[0][0] for time in (1, 1.25, 30, 99)]
    assert np.allclose(lefts, [0.2, 0.3, 0.4, 0.6])
    assert figures_at(glimpses, 0) == []


def test_a_middle_frame_moves_to_the_moment_when_an_object_arrives():
    assert keyframe_windows(0, 12, [2.5]) == [(0, 2.5, 8, 12)]
