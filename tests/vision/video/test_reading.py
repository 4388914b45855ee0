import os
from datetime import UTC, datetime
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vision.video.films import count_of, counting, film, room, spliced, spoil
from vision.errors import UnreadableVideo
from vision.video import copy_without, frames_at, frames_between, opening, probe
from vision.video.clock import Clock, offset_of
from vision.video.file import VideoFile

KINDS = {
    "plain.mp4": {},
    "reordered.mp4": {"b_frames": 2},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}, "b_frames": 2},
    "reordered.mkv": {"b_frames": 2},
    "stream.ts": {"b_frames": 2},
    "program.mp4": {"format": "vob"},
    "raw.264": {"format": "h264"},
    "flash.flv": {},
    "jpeg.avi": {"codec": "mjpeg"},
    "old.asf": {"codec": "mpeg4"},
    "open_groups.mkv": {"codec": "libx265", "b_frames": 2},
}


@pytest.fixture(scope="module", params=KINDS)
def video(request, tmp_path_factory):
    return film(
        tmp_path_factory.mktemp("kind") / request.param, counting, 26, **KINDS[request.param]
    )


def test_every_kind_of_file_has_its_true_length_and_size(video):
    info = probe(video)
    assert (info.seconds, info.width, info.height) == (pytest.approx(25.9, abs=0.01), 160, 96)


def test_seeking_finds_the_frame_that_reading_from_the_top_would(video):
    probe(video)
    for offset in (0, 7.3, 12, 21.9, 24.1):
        [frame] = frames_at(video, [offset])
        assert (frame.time, count_of(frame)) == pytest.approx((offset, offset), abs=0.01)


def test_playback_gives_each_frame_once_at_the_rate_asked_for(video):
    assert [count_of(frame) for frame in frames_between(video, 11, 13, 2)] == [
        11,
        11.5,
        12,
        12.5,
        13,
    ]
    assert [count_of(frame) for frame in frames_between(video, 25.7, 99, 50)] == [25.7, 25.8, 25.9]


def test_a_copy_resumes_at_a_keyframe_and_keeps_every_other_offset(video, tmp_path):
    copy = tmp_path / "copy.mkv"
    kept = copy_without(video, copy, [(0, 1.75), (7.95, 11.75)])
    assert np.ravel(kept) == pytest.approx([2, 7.9, 12, 25.9], abs=0.25)
    assert next(frames_at(copy, [0])).time > 1.75 and not list(frames_between(copy, 8, 11.7, 5))
    frames = [*frames_between(copy, 2, 7, 1), *frames_between(copy, 12, 13, 1)]
    assert [frame.time for frame in frames] == pytest.approx([2, 3, 4, 5, 6, 7, 12, 13], abs=0.01)
    assert [count_of(frame) for frame in frames] == [2, 3, 4, 5, 6, 7, 12, 13]
    assert [count_of(frame) for frame in frames_at(copy, [20.5])] == [20.5]


def test_a_copy_keeps_what_leads_up_to_a_cut_between_keyframes(video, tmp_path):
    copy = tmp_path / "copy.mkv"
    (_, until), (resumes, _) = copy_without(video, copy, [(5.55, 5.85)])
    assert 5.2 < until < 5.55 and resumes >= 5.85
    assert [count_of(frame) for frame in frames_at(copy, [5.2, 7])] == [5.2, 7]
    with VideoFile(copy) as cut:
        assert not [packet for packet in cut.packets() if 5.55 <= offset_of(packet) < 5.85]


def test_a_copy_has_no_sound_or_tags_and_nothing_is_written_when_nothing_may_be_kept(tmp_path):
    source = film(tmp_path / "a.mkv", counting, 4, sound=True, tags={"title": "Mrs Smith"})
    assert copy_without(source, tmp_path / "none.mkv", [(0, 4)]) == []
    assert not (tmp_path / "none.mkv").exists()
    copy_without(source, tmp_path / "all.mkv", [])
    with av.open(tmp_path / "all.mkv") as copy:
        assert [stream.type for stream in copy.streams] == ["video"]
    assert b"Smith" not in (tmp_path / "all.mkv").read_bytes()


def test_offsets_past_the_end_give_the_last_frame(tmp_path):
    video = film(tmp_path / "a.mp4", counting, 3, b_frames=2)
    assert [count_of(frame) for frame in frames_at(video, [500, 1, 1])] == [1, 1, 2.9]


@pytest.mark.parametrize(
    ("clocks", "seconds"),
    [((1000, 1), 23.9), ((80_000, 1), 23.9), ((1000, 1600), 611.9), ((95_440, 95_452), 23.9)],
    ids=["reset", "late reset", "pause", "wrap"],
)
def test_a_clock_reset_is_removed_and_a_pause_is_kept(tmp_path, clocks, seconds):
    video = spliced(tmp_path / "a.ts", counting, (0, 12, clocks[0]), (12, 12, clocks[1]))
    assert probe(video).seconds == pytest.approx(seconds, abs=0.01)
    assert [count_of(frame) for frame in frames_at(video, [seconds - 0.9])] == [23]


def test_another_file_under_the_same_name_is_not_read_by_the_first_one_s_bookmarks(tmp_path):
    probe(film(tmp_path / "a.ts", counting, 14))
    film(tmp_path / "a.ts", counting, 14, key=0.7, start=30)
    assert [count_of(frame) for frame in frames_at(tmp_path / "a.ts", [13])] == [43]


@given(st.integers(0, 10**6), st.integers(2, 17), st.integers(30, 10**7), st.booleans())
def test_one_wild_timestamp_moves_no_other_frame(first, wild, leap, back):
    packets = [av.Packet(b"x") for _ in range(20)]
    for number, packet in enumerate(packets):
        packet.time_base, packet.duration = Fraction(1, 10), 1
        packet.pts = packet.dts = first + number + (number == wild) * (-leap if back else leap)
    offsets = list(map(offset_of, Clock(unit=0.1, step=0.1, wraps=False).retime(iter(packets))))
    assert offsets == pytest.approx([number / 10 for number in range(20)], abs=1e-3)


def test_a_file_cut_short_or_damaged_gives_what_can_be_read(tmp_path):
    video = film(tmp_path / "a.mp4", counting, 10, muxer={"movflags": "faststart"})
    spoil(video, 0, 2)
    assert count_of(next(frames_at(video, [0]))) == 2
    os.truncate(video, int(video.stat().st_size * 0.7))
    assert 5 < probe(video).seconds < 8


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_phone_s_picture_is_turned_upright_in_a_copy_too(tmp_path, name):
    video = film(tmp_path / name, lambda _: room(), 1, rotation=-90)
    copy_without(video, tmp_path / "copy.mkv", [])
    for path in (video, tmp_path / "copy.mkv"):
        assert (probe(path).width, probe(path).height) == (96, 160)
        picture = next(frames_at(path, [0])).picture(160)
        assert cv2.absdiff(picture, cv2.rotate(room(), cv2.ROTATE_90_CLOCKWISE)).mean() < 8


def test_android_s_creation_time_is_the_end_and_others_is_the_start(tmp_path):
    tags = {"creation_time": "2026-03-04T15:00:02Z"}
    muxer = {"movflags": "use_metadata_tags"}
    axis = film(tmp_path / "a.mkv", counting, 2.1, tags=tags)
    tags["com.android.version"] = "15"
    phone = film(tmp_path / "a.mp4", counting, 2.1, tags=tags, muxer=muxer)
    assert probe(axis).stated_start == datetime(2026, 3, 4, 15, 0, 2, tzinfo=UTC)
    assert probe(phone).stated_start == datetime(2026, 3, 4, 15, 0, 0, tzinfo=UTC)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear all,\n" * 50, "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nreal.ts\n#EXT-X-ENDLIST\n", "not a video"),
        (b"ffconcat version 1.0\nfile real.ts\n", "not a video"),
        (cv2.imencode(".png", room())[1].tobytes(), "not a video"),
    ],
    ids=["empty", "text", "playlist", "concat", "picture"],
)
def test_what_is_no_video_is_refused_with_the_cause(tmp_path, content, cause):
    film(tmp_path / "real.ts", counting, 1)
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(UnreadableVideo, match=cause):
        probe(tmp_path / "a.mp4")


def test_a_missing_file_a_pipe_and_an_unfinished_mp4_are_refused_with_the_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    os.truncate(film(tmp_path / "cut.mp4", counting, 2), 3000)
    for name, cause in [("gone", "No such file"), ("pipe", "device"), ("cut.mp4", "cut short")]:
        with pytest.raises(UnreadableVideo, match=cause):
            probe(tmp_path / name)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_BYTES", "larger"), ("MAX_PIXELS", "160 × 96"), ("MAX_SECONDS", "longer")],
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, name, limit, cause):
    video = film(tmp_path / name, counting, 2)
    monkeypatch.setattr(opening, limit, 1)
    with pytest.raises(UnreadableVideo, match=cause):
        probe(video)


def test_a_name_that_looks_like_an_address_is_only_a_name(tmp_path, monkeypatch):
    film(tmp_path / "a.mp4", counting, 1).rename(tmp_path / "concat:a%03d|b.mp4")
    monkeypatch.chdir(tmp_path)
    assert probe(next(tmp_path.iterdir()).relative_to(tmp_path)).codec == "h264"


def test_streams_that_appear_late_in_a_file_do_not_stop_it_being_read(tmp_path):
    data = film(tmp_path / "a.ts", counting, 60).read_bytes()
    for pid in range(300, 340):
        muxer = {"mpegts_start_pid": str(pid)}
        data += film(tmp_path / "b.ts", counting, 0.2, muxer=muxer).read_bytes()
    (tmp_path / "a.ts").write_bytes(data)
    assert probe(tmp_path / "a.ts").seconds == pytest.approx(59.9)
