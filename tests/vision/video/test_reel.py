"""Which frames are decoded, with the real eye for change and no watcher asking for more."""

import os
from itertools import pairwise

import cv2
import numpy as np
import pytest

from tests.vision.video.films import count_of, counting, film, room, spliced, spoil, visited
from vision.attention import Attention, AttentionState
from vision.findings import Gap
from vision.state import pack, unpack
from vision.video.decoder import Decoder
from vision.video.reel import Reel, ReelState


class Viewer:
    def __init__(self, before=None):
        self.state = unpack(pack(before.state), ReelState) if before else ReelState()
        self.eye = unpack(pack(before.eye), AttentionState) if before else AttentionState()
        self.frames, self.busy, self.gaps = (before or self).__dict__.get("logs", ([], [], []))
        self.logs = (self.frames, self.busy, self.gaps)
        self.attention = Attention(self.eye)
        self.reel = Reel(self.state, self.attention, ())

    def read(self, path, origin=0.0, start=0.0, end=None):
        return self._watch(self.reel.read(path, origin, start, end))

    def finish(self):
        self._watch(self.reel.finish())
        return self._watch(self.reel.missing())

    def _watch(self, events):
        for event in events:
            if isinstance(event, Gap):
                self.gaps.append((event.reason, round(event.start, 1), round(event.end, 1)))
            else:
                self.frames.append(event)
                if self.attention.note(event, restless=False):
                    self.busy.append(round(event.time, 1))
        return self


def fifths(start, end):
    return {round(step / 5, 1) for step in range(int(np.ceil(start * 5)), int(end * 5))}


@pytest.fixture
def decoded(monkeypatch):
    offsets, decode = [], Decoder.decode

    def note(self, packet, wanted=True):
        offsets.append(packet.pts / 1e6)
        return decode(self, packet, wanted)

    monkeypatch.setattr(Decoder, "decode", note)
    return offsets


@pytest.mark.parametrize(
    "kind",
    [
        {"key": 1},
        {"key": 2},
        {"key": 2, "b_frames": 2},
        {"key": 4},
        {"key": 5, "b_frames": 3},
        {"key": 600},
        {"codec": "mjpeg"},
        {"codec": "libx265", "b_frames": 2},
        {"options": {"intra-refresh": "1"}},
    ],
    ids=str,
)
def test_every_three_second_visit_is_followed_from_start_to_end(tmp_path, kind):
    visits = [(6.3, 9.3), (17.0, 20.0), (28.5, 31.5)]
    viewer = Viewer().read(film(tmp_path / "a.mkv", visited(*visits), 36, **kind)).finish()
    for start, end in visits:
        seen = [time for time in viewer.busy if start <= time < end]
        assert max(np.diff([start, *seen, end])) < 0.45
    assert not fifths(13, 16.5) & set(viewer.busy)
    times = [frame.time for frame in viewer.frames]
    assert all(0 < later - earlier < 2.9 for earlier, later in pairwise(times))
    assert (times[-1], viewer.gaps) == (pytest.approx(35.9), [])


@pytest.mark.parametrize(("key", "most"), [(1, 10), (2, 10), (4, 90)])
def test_a_quiet_room_is_hardly_decoded_and_nothing_twice(tmp_path, decoded, key, most):
    Viewer().read(film(tmp_path / "a.mp4", visited((5, 8)), 32, key=key))
    assert len([offset for offset in decoded if offset >= 12]) <= most
    assert len(decoded) == len(set(decoded))


def test_a_clock_a_television_and_a_sleeper_do_not_keep_it_busy_but_a_visitor_does(tmp_path):
    random = np.random.default_rng(1)

    def draw(time):
        picture = visited((30, 33))(time)
        picture[8:32, 110:150] = cv2.resize(random.integers(0, 255, (3, 4, 3), np.uint8), (40, 24))
        cv2.putText(picture, f"03:14:{int(time):02}", (2, 8), 0, 0.2, (255, 255, 255))
        picture[84:90, 20:60] = 120 + 4 * np.sin(time * 1.5)
        return picture

    busy = set(Viewer().read(film(tmp_path / "a.mp4", draw, 36)).busy)
    assert not busy & fifths(10, 29.5)
    assert busy >= fifths(30, 33)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
@pytest.mark.parametrize("kind", [{}, {"b_frames": 2}, {"key": 60}], ids=str)
def test_chunks_resumed_from_saved_state_see_what_one_read_does(tmp_path, name, kind):
    video = film(tmp_path / name, visited((5.2, 9), (13.3, 17)), 24, **kind)
    viewer = Viewer()
    for start in np.arange(0, 24, 2.75):
        viewer = Viewer(viewer.read(video, 1.8e9, start, start + 2.75))
    whole = Viewer().read(video, 1.8e9).finish()
    assert (viewer.finish().busy, viewer.gaps) == (whole.busy, [])


def test_a_change_in_one_file_s_last_second_is_found_when_the_next_arrives(tmp_path):
    draw, viewer = visited((9, 13)), Viewer()
    for start in (0, 10):
        viewer = Viewer(viewer.read(film(tmp_path / f"{start}.mp4", draw, 10, start=start), start))
    assert viewer.busy == Viewer().read(film(tmp_path / "whole.mp4", draw, 20)).busy
    assert viewer.gaps == []


def test_a_file_deleted_since_does_not_stop_the_next(tmp_path):
    draw = visited((9, 13))
    viewer = Viewer().read(film(tmp_path / "a.mp4", draw, 10))
    (tmp_path / "a.mp4").unlink()
    viewer.read(film(tmp_path / "b.mp4", draw, 10, start=10), 10)
    assert set(viewer.busy) >= fifths(10, 13)


def test_overlapping_and_repeated_files_give_no_frame_twice(tmp_path):
    first = film(tmp_path / "a.mp4", counting, 6)
    second = film(tmp_path / "b.mp4", counting, 6, start=3)
    viewer = Viewer().read(first).read(first).read(second, 3).read(first).read(second, 3).finish()
    times = [round(frame.time, 1) for frame in viewer.frames]
    assert times == sorted(set(times)) == [count_of(frame) for frame in viewer.frames]
    assert (viewer.state.time, viewer.gaps) == (pytest.approx(8.9), [])


def test_nothing_outside_the_part_asked_for_is_given_out(tmp_path):
    video = film(tmp_path / "a.mp4", counting, 20, key=60, b_frames=2)
    viewer = Viewer().read(video, 0, 3, 5).read(video, 0, 12, 14).finish()
    assert all(3 <= count_of(frame) <= 5 or 12 <= count_of(frame) <= 14 for frame in viewer.frames)
    assert set(viewer.busy) >= fifths(3, 4.6) | fifths(12.3, 13.6)
    assert [reason for reason, *_ in viewer.gaps] == ["no_footage"]


def test_a_late_part_of_a_long_stream_is_reached_without_reading_the_rest(tmp_path):
    video = film(tmp_path / "a.ts", counting, 40)
    viewer = Viewer(Viewer().read(video, end=35))
    with video.open("r+b") as file:  # Reading from the top would now see a different clock.
        file.seek(20_000)
        file.write(film(tmp_path / "b.ts", counting, 3, stamp=lambda n: n + 9000).read_bytes())
    viewer.read(video, start=35).finish()
    assert (count_of(viewer.frames[-1]), viewer.frames[-1].time) == pytest.approx((39.8, 39.8))


@pytest.mark.parametrize("kind", [{"key": 2}, {"key": 600}, {"key": 600, "b_frames": 2}], ids=str)
def test_a_growing_stream_is_decoded_once(tmp_path, decoded, kind):
    source = film(tmp_path / "whole.ts", visited((5.2, 9), (13.3, 17)), 24, **kind)
    whole = Viewer().read(source)
    once, data, live, viewer = len(decoded), source.read_bytes(), tmp_path / "live.ts", Viewer()
    for size in [*range(len(data) // 3, len(data), 997), len(data), len(data)]:
        live.write_bytes(data[:size])
        viewer.read(live, start=viewer.state.time or 0)
    assert (viewer.busy, viewer.gaps, len(decoded)) == (whole.busy, [], 2 * once)


def test_a_pause_in_recording_is_a_gap_however_it_is_chunked(tmp_path):
    video = spliced(tmp_path / "a.ts", visited((4.5, 6)), (0, 6, 100), (6, 6, 700))
    viewer = Viewer().read(video, end=300)
    assert (viewer.state.time, viewer.reel.missing()[0].open) == (300, True)
    viewer = Viewer(viewer).read(video, start=300).finish()
    assert viewer.gaps == [("no_footage", 5.9, 600)]
    assert set(viewer.busy) >= fifths(4.5, 6)


def test_damage_is_a_gap_and_reading_carries_on(tmp_path):
    video = spoil(film(tmp_path / "a.mp4", visited((13, 16)), 20), 5, 12)
    viewer = Viewer().read(video).finish()
    assert viewer.gaps == [("damaged", 4.8, 12)]
    assert set(viewer.busy) >= fifths(13, 16)


def test_what_a_cut_file_promised_is_damaged_and_the_rest_of_the_gap_is_missing(tmp_path):
    video = film(tmp_path / "a.mp4", counting, 20, muxer={"movflags": "faststart"})
    os.truncate(video, video.stat().st_size // 2)
    viewer = Viewer().read(video).read(film(tmp_path / "b.mp4", counting, 2), 60).finish()
    assert viewer.gaps == [("damaged", pytest.approx(9.5, abs=1), 20), ("no_footage", 20, 60)]


@pytest.mark.parametrize("start", [0, 2.5])
def test_every_frame_of_a_turned_video_is_upright(tmp_path, start):
    video = film(tmp_path / "a.mp4", lambda _: room(), 8, rotation=90)
    assert {frame.size for frame in Viewer().read(video, start=start).frames} == {(96, 160)}


def test_a_camera_whose_every_keyframe_is_flawed_is_still_watched(tmp_path):
    video = film(tmp_path / "a.mp4", visited((13, 16)), 20)
    for key in range(0, 20, 2):
        spoil(video, key, key + 0.05, share=0.05)
    viewer = Viewer().read(video).finish()
    assert any(frame.source.is_corrupt for frame in viewer.frames)
    assert set(viewer.busy) >= fifths(13, 16)
    assert viewer.gaps == [("damaged", 0, 2.1)]


def test_a_part_that_was_skipped_stays_skipped_after_a_restart(tmp_path):
    video = spliced(tmp_path / "a.ts", counting, (0, 8, 100), (8, 2, 160))
    viewer = Viewer(Viewer().read(video, end=2).read(video, start=20, end=30))
    viewer.read(video, start=30).finish()
    assert not [frame for frame in viewer.frames if 2 < count_of(frame) < 8]
