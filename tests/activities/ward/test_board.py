import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from activities.models import Absence, Alert, AlertRound, Coverage, Glance, PlanLine
from activities.services.alerts import rounds
from activities.ward import glances
from monitoring.facility.models import ActivityType, Camera, Consent, PrivacyPause, Zone
from tests.support.ward import LONG_AGO, ZONE
from tests.support.watching import add_room, ago, cover, fall, go_live, present, tend


def plan(camera, activity=None, **fields):
    return PlanLine.objects.create(
        resident=camera.room.stays.get().resident,
        activity_type=ActivityType.objects.filter(name=activity).first(),
        start=ago(300),
        created_at=LONG_AGO,
        **fields,
    )


def needs(client):
    glances.renew_all()
    return {group.title: group for group in client.get("/").context["needs"]}


@pytest.fixture
def staff(ward, client_of):
    go_live(ward.camera)
    return client_of(ward.staff)


@pytest.mark.parametrize(
    "state",
    ["In bed", "On the floor", "Privacy pause", "No consent", "Camera offline", "Uploads only"],
)
def test_a_room_says_its_state_in_words(ward, staff, state):
    present(ward.camera, "in_bed", 60)
    {
        "In bed": lambda: fall(ward.camera, pages=False),  # An upload that stopped on a fall.
        "On the floor": lambda: (fall(ward.camera, 30), Camera.objects.update(last_contact=ago(9))),
        "Privacy pause": lambda: PrivacyPause.objects.create(
            room=ward.room, start=ago(1), end=ago(-9), by=ward.staff
        ),
        "No consent": Consent.objects.all().delete,
        "Camera offline": lambda: Camera.objects.update(last_contact=ago(9)),
        "Uploads only": lambda: Camera.objects.update(source="upload"),
    }[state]()
    [card] = staff.get("/").context["cards"]
    assert card["state"] == state
    assert ("would raise no alert" in card["body"]) == (state != "In bed")


def test_the_board_lists_each_kind_of_exception(ward, staff, client_of):
    window = {"opens": ago(120).astimezone(ZONE).time(), "closes": ago(60).astimezone(ZONE).time()}
    plan(ward.camera, **window)
    fall(ward.camera, 500, 499, pages=False)
    Zone.objects.create(camera=ward.camera, kind="rest", polygon=[])
    dark = go_live(add_room(ward.unit, "14"))
    Coverage.objects.filter(camera=dark).update(end=ago(200))
    cover(dark, "dark", 200)
    plan(dark, "glucose", **window)
    assert {
        title: str(group.first[0].place)
        for title, group in needs(client_of(ward.supervisor)).items()
    } == {
        "Falls to review": "Room 12",
        "Care not seen": "Room 12",
        "Long since a visit": "Room 12",
        "Cameras that cannot see": "Room 14",
        "Care that cameras could not see": "Room 14",
        "Rest zones to confirm": "Room 12",
    }


def test_long_since_a_visit_follows_the_plan_and_not_a_resident_who_is_away(ward, staff):
    present(ward.camera, "visit", 160, 150)
    assert "Long since a visit" not in needs(staff)
    plan(ward.camera, every_minutes=120)
    assert needs(staff)["Long since a visit"].first[0].text == "None seen for 2 h 30 min"
    Absence.objects.create(resident=ward.resident, start=ago(100))
    assert "Long since a visit" not in needs(staff)


def test_the_boards_queries_do_not_grow_with_its_rooms(ward, staff):
    def queries_with(names):
        for name in names:
            camera = go_live(add_room(ward.unit, name), seen_to=5)
            plan(camera, every_minutes=60)
            plan(camera, "glucose")
            fall(camera)
        rounds.check_causes()
        Glance.objects.all().delete()
        tend()
        with CaptureQueriesContext(connection) as queries:
            staff.get("/")
        return len(queries)

    assert queries_with("1") == queries_with("2345")


def test_a_board_worked_out_ahead_shows_a_fall_and_a_change_at_once_and_is_never_old(ward, staff):
    def state():
        return staff.get("/").context["cards"][0]["state"]

    glances.renew_all()
    present(ward.camera, "in_bed", 60)
    assert state() == "Waiting for footage"
    Glance.objects.update(at=ago(0.6))
    assert state() == "In bed"
    staff.post(f"/rooms/{ward.room.pk}/pause/")
    assert state() == "Privacy pause"
    fall(ward.camera)
    assert state() == "On the floor"
    assert glances.TOKEN_GAP not in staff.get("/").text


def test_with_the_worker_dead_the_board_says_so_and_still_shows_a_fall(ward, staff):
    tend()
    assert "not running" not in staff.get("/alerts/now/?all=1").text
    AlertRound.objects.update(at=ago(1))
    fall(ward.camera)
    shown = staff.get("/alerts/now/?all=1").text
    assert "not running" in shown
    assert "Fall: Room 12" in shown


def test_an_idle_board_names_nobody_and_its_alerts_can_be_taken_but_not_closed(
    ward, staff, settings
):
    fall(ward.camera)
    plan(ward.camera, every_minutes=60)
    assert "Álvarez" in staff.get("/").text
    settings.IDLE_SECONDS = 0
    for address in ("/", "/board/rooms/", "/alerts/now/"):
        assert "Room 12" in staff.get(address).text
        assert "Álvarez" not in staff.get(address).text
    address = Alert.objects.get().get_absolute_url()
    staff.post(f"{address}take/")
    staff.post(f"{address}close/")
    assert Alert.objects.get().state == "taken"
    assert Alert.objects.get().steps.get().note == "At an unattended board."


def test_taking_all_routine_alerts_leaves_urgent_and_unlisted_ones(ward, staff):
    listed, urgent, later = (
        Alert.objects.create(kind=kind, room=ward.room) for kind in ("offline", "fall", "blind")
    )
    staff.post("/alerts/take/", {"alerts": f"{listed.pk} {urgent.pk} x"})
    assert set(Alert.objects.filter(state="sounding")) == {urgent, later}


def test_another_units_supervisor_sees_and_changes_nothing(ward, client_of):
    event = fall(ward.camera)
    tend()
    client, alert = client_of(ward.outsider), Alert.objects.get()
    for address in (
        f"/?unit={ward.unit.pk}",
        "/alerts/now/?all=1",
        "/alerts/",
        "/falls/",
        "/falls/add/",
    ):
        assert "Room 12" not in client.get(address).text
    targets = [f"/alerts/{alert.pk}/{step}" for step in ("", "take/", "attend/", "close/")]
    targets += [event.get_absolute_url(), f"/rooms/{ward.room.pk}/test-alert/"]
    assert {client.post(target, {"outcome": "fall"}).status_code for target in targets} == {404}
    client.post("/alerts/take/", {"alerts": alert.pk})
    assert Alert.objects.get().state == "sounding"
    assert client.get("/setup/alerts/").status_code == 403


def test_a_moved_camera_asks_for_its_drawing_to_be_checked_until_it_is_redrawn(ward, client_of):
    client = client_of(ward.supervisor)
    ward.camera.setups.create(start=LONG_AGO)
    Coverage.objects.create(camera=ward.camera, state="moved", start=ago(20), end=ago(19))
    assert "Cameras that were moved" in needs(client)
    ward.camera.setups.create()
    assert "Cameras that were moved" not in needs(client)
