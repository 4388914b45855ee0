from functools import partial

import pytest

from activities.models import Absence, Alert, Coverage, PlanLine, Presence, Recording
from activities.services import alerts, corrections
from activities.services.alerts import causes, rounds
from activities.services.footage.disk import GB, Disk
from monitoring.facility.models import (
    ActivityType,
    Camera,
    Consent,
    Home,
    PrivacyPause,
    Resident,
    Stay,
)
from tests.support.ward import LONG_AGO, ZONE, move_in
from tests.support.watching import ago, cover, go_live, present, tend


@pytest.fixture(autouse=True)
def no_finder_fails(caplog, monkeypatch):
    monkeypatch.setattr(causes, "disk", partial(Disk, 100 * GB, 50 * GB))
    yield
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]


def raised():
    rounds.check_causes()
    tend()
    return sorted(Alert.objects.open().values_list("kind", flat=True))


def clock_at(minutes_ago):
    return ago(minutes_ago).astimezone(ZONE).time()


def footage(camera, source, start, end, **fields):
    times = {"start": ago(start), "end": ago(end), "imported_at": ago(end)}
    return Recording.objects.create(camera=camera, source=source, **times, **fields)


def test_a_camera_that_takes_only_uploads_is_never_offline(ward):
    Camera.objects.update(created_at=LONG_AGO)
    assert raised() == []


def test_an_outage_alerts_once_closes_by_itself_and_the_next_alerts_again(ward):
    go_live(ward.camera, seen_to=2)
    assert raised() == raised() == ["offline"]
    alerts.close(Alert.objects.get(kind="offline"), ward.staff)
    assert raised() == []
    go_live(ward.camera)
    assert raised() == []
    Camera.objects.update(last_contact=ago(2))
    assert raised() == ["offline"]
    go_live(ward.camera)
    assert raised() == []


@pytest.mark.parametrize(("minutes", "expected"), [(50, []), (75, ["offline"])])
def test_a_folder_is_given_the_time_that_its_files_take(ward, minutes, expected):
    go_live(ward.camera, "folder", seen_to=minutes)
    footage(ward.camera, "folder", minutes + 60, minutes, status="done")
    assert raised() == expected


@pytest.mark.parametrize(("minutes", "expected"), [(1, []), (3, ["blind"])])
def test_a_covered_lens_alerts_but_a_moment_of_darkness_does_not(ward, minutes, expected):
    go_live(ward.camera)
    Coverage.objects.update(end=ago(minutes))
    cover(ward.camera, "dark", minutes)
    assert raised() == expected


@pytest.mark.parametrize("status", ["analysing", "failed"])
def test_footage_that_arrives_but_is_not_analysed_is_a_stall(ward, status):
    go_live(ward.camera)
    Coverage.objects.update(end=ago(4))
    footage(ward.camera, "live", 4, 3, status=status)
    assert raised() == ["stalled"]


@pytest.mark.parametrize(("ended", "expected"), [(-10, []), (0.5, []), (3, ["offline"])])
def test_a_pause_is_no_fault_until_the_camera_has_had_time_to_resume(ward, ended, expected):
    go_live(ward.camera, seen_to=20)
    PrivacyPause.objects.create(room=ward.room, start=ago(20), end=ago(ended), by=ward.staff)
    assert raised() == expected


def test_lack_of_consent_alerts_the_supervisor_and_is_no_camera_fault(ward):
    go_live(ward.camera, seen_to=20)
    Consent.objects.update(end=ago(20))
    assert raised() == ["no_consent"]
    about_consent = Alert.objects.filter(kind="no_consent")
    assert about_consent.visible_to(ward.supervisor)
    assert not about_consent.visible_to(ward.staff)
    Consent.objects.create(stay=ward.stay, given_by="Herself", start=ago(0))
    assert raised() == []


def test_files_refused_for_lack_of_consent_make_one_alert(ward):
    came = ago(1)
    for refusal in ("no_consent", "no_consent", "paused"):
        Recording.objects.create(
            camera=ward.camera, source="upload", refusal=refusal, imported_at=came
        )
    assert raised() == ["no_consent"]
    assert Alert.objects.get().detail.startswith("2 files")


def test_a_filling_disk_alerts_once_however_it_hovers_and_again_when_critical(ward, monkeypatch):
    for free_gb, expected in ((50, 0), (9.9, 1), (10.1, 1), (9.9, 1), (2, 2), (50, 0)):
        monkeypatch.setattr(causes, "disk", partial(Disk, 100 * GB, int(free_gb * GB)))
        assert raised() == ["disk"] * expected
    assert Alert.objects.visible_to(ward.supervisor).count() == 2
    assert not Alert.objects.visible_to(ward.staff)


def test_overdue_care_alerts_where_chosen_until_someone_records_it(ward):
    kind = ActivityType.objects.get(name="glucose")
    window = {"opens": clock_at(90), "closes": clock_at(30)}
    PlanLine.objects.create(
        resident=ward.resident, activity_type=kind, start=LONG_AGO, created_at=LONG_AGO, **window
    )
    assert raised() == []
    Resident.objects.update(alert_overdue_care=True)
    assert raised() == ["overdue_care"]
    corrections.add(ward.room, kind, ago(50), ago(45), ward.staff, resident=ward.resident)
    assert raised() == []


@pytest.fixture
def night(ward):
    Home.objects.update(night_starts=clock_at(180), morning_starts=clock_at(-180))
    Resident.objects.update(alert_leaving_bed=True)
    return go_live(ward.camera)


def get_up(camera, zone="bed"):
    present(camera, "in_bed", 200, 1, zone)
    present(camera, "out_of_bed", 1)


def test_leaving_bed_alerts_and_waits_for_an_answer_even_once_she_is_back(ward, night):
    get_up(night)
    assert raised() == ["left_bed"]
    present(night, "in_bed", 0.1, zone="bed")
    assert raised() == ["left_bed"]
    alerts.take(Alert.objects.get(kind="left_bed"), ward.staff)
    assert raised() == []


@pytest.mark.parametrize(
    "excuse", ["day", "not chosen", "away", "upload", "blind", "second camera"]
)
def test_what_is_not_leaving_bed_at_night(ward, night, excuse):
    get_up(night)
    {
        "day": lambda: Home.objects.update(morning_starts=clock_at(30)),
        "not chosen": lambda: Resident.objects.update(alert_leaving_bed=False),
        "away": lambda: Absence.objects.create(resident=ward.resident, start=ago(600)),
        "upload": lambda: Camera.objects.update(source="upload"),
        "blind": lambda: Presence.objects.filter(kind="out_of_bed").delete(),
        "second camera": lambda: present(go_live(ward.room.cameras.create()), "in_bed", 200),
    }[excuse]()
    assert raised() == []


@pytest.mark.parametrize(("then", "expected"), [("out_of_bed", ["left_bed"]), ("out_of_sight", [])])
def test_leaving_bed_while_the_camera_blinks_alerts_once_she_is_seen_up(night, then, expected):
    present(night, "in_bed", 200, 2, "bed")
    present(night, then, 1)
    assert raised() == expected


@pytest.mark.parametrize(
    ("left", "slept", "expected"),
    [("Bed A", "Bed B", ["left_bed"]), ("Bed B", "Bed A", []), ("window", "door", ["left_bed"])],
)
def test_in_a_shared_room_only_a_bed_that_may_be_hers_alerts(ward, night, left, slept, expected):
    Stay.objects.update(bed="a")
    move_in(ward.room, "Ida", "Berg", bed="B")
    get_up(night, left)
    present(night, "in_bed", 200, zone=slept)
    assert raised() == expected


@pytest.mark.parametrize(("minutes", "expected"), [(14, []), (16, ["out_of_sight"])])
def test_staying_out_of_sight_alerts_after_her_chosen_time(ward, night, minutes, expected):
    Resident.objects.update(alert_leaving_bed=False, alert_out_of_sight_minutes=15)
    present(night, "in_bed", 200, 60)  # Then the camera was blind, which does not count.
    present(night, "out_of_sight", minutes)
    assert raised() == expected
