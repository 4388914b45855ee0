from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vision.pictures.keyframes import keyframe_windows
from vision.pictures.strip import Exposure, slit_scan


def exposure(moment, *subjects, width=40):
    """Blue says which column of the window a pixel came from, and green which moment."""
    picture = np.zeros((1, width, 3), np.uint8)
    picture[..., 0], picture[..., 1] = np.arange(width), moment
    return Exposure(picture, list(subjects))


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
            return exposure(1, range(left, left + 15), width=width)

    filled = slit_scan(len(slices), 1, expose)[0, :, 3].reshape(-1, 4)
    assert filled.tolist() == [[255 if part else 0] * 4 for part in slices]


@given(st.floats(0, 10_000), st.lists(st.floats(-10, 10_000), max_size=20))
def test_windows_cover_an_activity_in_order_with_four_frames_each(seconds, moments):
    windows = keyframe_windows(0, seconds, moments)
    assert 1 <= len(windows) <= 7
    assert (windows[0][0], windows[-1][-1]) == (0, seconds)
    assert all(earlier[-1] == later[0] for earlier, later in pairwise(windows))
    assert all(list(window) == sorted(window) and len(window) == 4 for window in windows)


def test_a_middle_frame_moves_to_the_moment_when_an_object_arrives():
    assert keyframe_windows(0, 12, [2.5]) == [(0, 2.5, 8, 12)]
