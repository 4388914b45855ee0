import pytest

from tests.vision.video.films import film, room, visited
from vision.analyser import Analyser
from vision.findings import Findings
from vision.scene import Scene
from vision.synthetic import room_scene, stories
from vision.video import copy_without

EPOCH = 1_800_000_000


def spans(gaps):
    return [(gap.reason, round(gap.start), round(gap.end), gap.open) for gap in gaps]


def test_a_fall_across_files_and_restarts_is_the_one_that_a_single_read_finds(tmp_path):
    video, scene = tmp_path / "fall.mp4", room_scene()
    stories.fall(14).render(video)
    whole = Analyser(scene)
    whole.read(video)
    [fall] = whole.take(final=True).falls

    state, found = None, Findings()
    for start in range(0, round(whole.time), 4):
        part = tmp_path / f"{start}.mkv"
        copy_without(video, part, [(-1, start - 0.05), (start + 3.95, 999)])
        analyser = Analyser(scene, state)
        analyser.read(part, origin=EPOCH)
        found.falls += [fall for fall in analyser.take().falls if not fall.open]
        state = analyser.save()
    found.extend(Analyser(scene, state).take(final=True))
    assert [(each.start - EPOCH, each.end - EPOCH) for each in found.falls] == [
        pytest.approx((fall.start, fall.end), abs=0.5)
    ]
    assert found.gaps == []


def test_darkness_is_an_open_gap_until_the_light_returns_and_nobody_is_shown_it(tmp_path):
    video = film(tmp_path / "a.mp4", lambda time: room() * (not 3 <= time < 11), 14)
    shown = []
    analyser = Analyser(Scene(), on_frame=lambda frame: shown.append(frame.time))
    assert analyser.read(video, end=8) is True
    assert spans(analyser.take().gaps) == [("dark", 3, 8, True)]
    assert analyser.read(video, start=8) is False
    assert spans(analyser.take(final=True).gaps) == [("dark", 3, 11, False)]
    assert not [time for time in shown if 3 <= time < 11]
    assert shown[-1] == analyser.time == pytest.approx(13.9)


def test_a_pause_between_files_and_a_moved_camera_are_gaps(tmp_path):
    analyser = Analyser(Scene())
    analyser.read(film(tmp_path / "a.mp4", lambda _: room(), 2))
    analyser.read(film(tmp_path / "b.mp4", lambda _: room(shift=20), 6), origin=60)
    assert spans(analyser.take().gaps) == [("no_footage", 2, 60, False), ("moved", 60, 62, False)]


def test_nothing_behind_a_privacy_mask_is_shown_or_draws_attention(tmp_path):
    scene = Scene(privacy_masks=[[(0, 0.28), (1, 0.28), (1, 0.87), (0, 0.87)]])
    shown = []
    analyser = Analyser(scene, on_frame=shown.append)
    analyser.read(film(tmp_path / "a.mp4", visited((9, 13)), 14))
    assert not any(frame.small[60:160].any() for frame in shown)
    assert [frame.time for frame in shown if frame.time > 9] == [10, 12]


@pytest.mark.parametrize("state", [b"", b"PK\x03\x04 not a state", b"\x93NUMPY"])
def test_state_that_cannot_be_read_means_a_cold_start(state):
    assert Analyser(Scene(), state).time is None
