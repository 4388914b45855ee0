from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.video import VideoInfo, find_start

ZONE = ZoneInfo("America/New_York")
LOCAL = datetime(2026, 3, 4, 15, 6, 7, tzinfo=ZONE)
UNIX = int(LOCAL.timestamp())


def info(stated=None, seconds=60.0):
    return VideoInfo(seconds, 640, 360, "h264", "mov", 15.0, stated)


@pytest.mark.parametrize(
    "path",
    [
        "ch01_20260304150607.mp4",
        "192.168.1.64_01_20260304150607123.mp4",
        "Hall_NVR_20260304150607_20260304160607_4417102.mp4",
        "NVR_ch12_main_20260304150607_20260304160000.dav",
        "2026-03-04/001/dav/15/15.06.07-15.07.00[M][0@0][0].dav",
        "2026-03-04\\002\\15.06.07-15.20.00[R][@3f2a][0].h264",
        "2026/03/04/Room 12_00_20260304150607.mp4",
        "Mp4Record/2026-03-04/RecM02_DST20260304_150607_150700_6D28808_1A468F9.mp4",
        "0120260304150607.mp4",
        "20260304_140000_1A2B_ACCC8E000000/20260304_15/20260304_150607_77C1.mkv",
        "video26-03-04_15-06-07-45.mkv",
        "Room 2 - 3-4-2026, 3.06.07pm.mp4",
        "G4 Dome 3-4-2026, 12.06.07pm PST - 3-4-2026, 12.10.00pm PST.mp4",
        "G4 Dome 3-4-2026, 21.06.07 GMT+1 - 3-4-2026, 21.10.00 GMT+1.mp4",
        "Room (a1b2) - 2026-03-04 - 12.06.07-0800.mp4",
        "FCECDA000000_0_rotating_2026-03-04T20.06.07Z.mp4",
        "Room/2026-03-04/2026-03-04T15-07-07 motion.mp4",
        "recordings/2026-03-04/20/room_2/06.07.mp4",
        "recordings/2026-03/04/15/room_2/06.07.mp4",
        "room_20260304_150607-20260304_160000_k2j4h5.mp4",
        f"room-{UNIX}.120431-ab12cd.mp4",
        "Cam1.20260304_150607_1.mp4",
        "Cam1.20260304_200607Z.mp4",
        "Cam1 2026-03-04 03.06.07 PM.mp4",
        "videos/a1/b2/2026-03-04T15-06-07.mp4",
        "Camera1/2026-03-04/15-06-07.mp4",
        "2026-03-04/room_15-06-07.mp4",
        "2026/03/04/000002/15-06-07.mkv",
        "2026/03/04/15/06.07.mp4",
        "20260304/150607.mp4",
        "07-20260304150607.mkv",
        "20260304_150607_tp00012.mp4",
        "2026-03-04 15_06_07-2026-03-04 15_07_00.mp4",
        f"{UNIX}-{UNIX + 60}.mp4",
        f"{UNIX}123.mp4",
        f"2026/03/04/15/{UNIX}000_60000.mkv",
        f"20260304PM/Room 720260304-150607-{UNIX}123-1.mp4",
        "MDalarm_20260304_150607.avi",
        "A260304_150607_150622.264",
        "events/3/26/03/04/15/06/07/88-video.mp4",
        "2026Y03M04D15H/E106M07S53.mp4",
        "2026030415/06M07S.mp4",
        "blink/26-03/26-03-04/20-06-07_Room_001.mp4",
        "Room_2026-03-04T21_06_07+0100.mp4",
        "PXL_20260304_200607144.TS.mp4",
        "VID20260304150607.mp4",
        "WIN_20260304_15_06_07_Pro.mp4",
        "2026_0304_150607_001F.MP4",
        "GMT20260304-200607_Recording.mp4",
        "Screen Recording 2026-03-04 at 3.06.07\u202fPM.mov",
        "4 March 2026 15h06m07s.avi",
        "Mar 4, 2026 15.06.07.mp4",
        "2026年3月4日15时06分07秒.mp4",
        "2026-03-04_15-06-07-123456.ts",
        "2026-03-04_cam1_15-06-07.mp4",
        "backup 2026-09-09_10-00-00/ch1_20260304150607.mp4",
    ],
)
def test_a_recorder_s_path_gives_the_start(path):
    assert abs(find_start(path, info(), ZONE).time - LOCAL) < timedelta(seconds=1)


@pytest.mark.parametrize(
    "path",
    [
        "record/20260304/15/06.mp4",
        "Ring_Room_20260304_1506.mp4",
        "2026-03-04 15.06.mp4",
        "room_2026_03_04_15_06__2026_03_04_16_00.mp4",
    ],
)
def test_a_path_with_no_seconds_gives_the_minute(path):
    assert find_start(path, info(), ZONE).time == LOCAL.replace(second=0)


@pytest.mark.parametrize(
    "path",
    [
        "IMG_0412.MOV",
        "GX010153.MP4",
        "00000001230000100.mp4",
        "ch0001_00000000123000000.mp4",
        "6912345678901234567.mp4",
        "15.06.07-15.07.00[M][0@0][0].dav",
        "2026-03-04/2735/2735-video.mp4",
        "2026-03-04/000012.mp4",
        "2026-03-04/01_02.mp4",
        "2026-03-04/192.168.10.12.mp4",
        "2026-03-04/10.10.12.14.mp4",
        "2026-03-04_15-06-07/part2.mp4",
        "VID-20260304-WA0007.mp4",
        "VID_20260304_0001.mp4",
        "WhatsApp Video 2026-03-04 at 15.06.07.mp4",
        "03-04-2026 15.06.07.mp4",
        "20000101_000312.mp4",
        "20260230_150607.mp4",
        "2026-03-04_25-06-07.mp4",
        "2026030415.mp4",
        "a1772654767f.mp4",
    ],
)
def test_a_path_that_states_no_certain_time_gives_none(path):
    assert find_start(path, info(), ZONE) is None


def test_a_day_past_the_twelfth_or_the_file_s_own_time_settles_the_order_of_day_and_month():
    assert find_start("24.03.2026 15.06.07.mp4", info(), ZONE).time.day == 24
    assert find_start("03-04-2026 15.06.07.mp4", info(LOCAL), ZONE).time == LOCAL


def test_the_repeated_autumn_hour_offers_both_readings_unless_the_file_settles_it():
    start = find_start("20261101_013000.mp4", info(), ZONE)
    assert start.alternative.timestamp() - start.time.timestamp() == 3600
    later = datetime(2026, 11, 1, 6, 30, tzinfo=UTC)
    settled = find_start("20261101_013000.mp4", info(later), ZONE)
    assert (settled.time.timestamp(), settled.alternative) == (later.timestamp(), None)


def test_the_missing_spring_hour_is_a_clock_that_has_yet_to_change():
    start = find_start("20260308_023000.mp4", info(), ZONE)
    assert (start.time, start.alternative) == (datetime(2026, 3, 8, 7, 30, tzinfo=UTC), None)


def test_the_file_s_own_time_is_used_when_the_path_has_none_unless_its_clock_was_never_set():
    assert find_start("a.mkv", info(LOCAL.astimezone(UTC)), ZONE).time == LOCAL
    assert find_start("a.dav", info(LOCAL.replace(tzinfo=None)), ZONE).time == LOCAL
    assert find_start("a.mp4", info(datetime(1970, 1, 1, tzinfo=UTC)), ZONE) is None


@given(
    st.datetimes(datetime(2006, 1, 1), datetime(2098, 1, 1)),
    st.sampled_from(["%Y%m%d", "%Y-%m-%d", "%Y_%m_%d", "%Y.%m.%d", "%d %b %Y"]),
    st.sampled_from(["_", " ", "T", "-", " - "]),
    st.sampled_from(["%H%M%S", "%H-%M-%S", "%H.%M.%S", "%H_%M_%S", "%I.%M.%S %p"]),
    st.sampled_from(["", "Room 12 ", "ch3_", "wing/"]),
)
def test_any_usual_spelling_of_a_date_and_time_reads_back(time, date, joint, clock, prefix):
    path = f"{prefix}{time:{date}{joint}{clock}}.mp4"
    assert find_start(path, None, UTC).time == time.replace(microsecond=0, tzinfo=UTC)


@given(st.lists(st.sampled_from([*"-_./T Z+:9²٣", "2026", "03", "15", "59", "pm", "GMT", "Mar"])))
def test_no_path_raises(pieces):
    start = find_start("".join(pieces), info(), ZONE)
    assert start is None or start.time.tzinfo is ZONE
