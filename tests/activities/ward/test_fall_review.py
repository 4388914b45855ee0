import pytest

from activities.models import Alert, Event
from activities.services.falls import review_fall
from activities.ward.falls import story_of, tally
from tests.support.ward import ZONE, move_in
from tests.support.watching import add_room, ago, cover, fall, present, tend

DAY = 24 * 60


def missed(ward, minutes_ago=60, **fields):
    start = f"{ago(minutes_ago).astimezone(ZONE):%Y-%m-%d %H:%M%z}"
    return {"room": ward.room.pk, "start": start, "outcome": "fall", **fields}


def test_the_story_gives_the_last_visit_the_wait_and_what_could_not_be_seen(ward):
    event = fall(ward.camera, 30, 20)
    cover(ward.camera, "seen", 35)
    for start, end in ((300, 290), (100, 90), (26, 10)):
        present(ward.camera, "visit", start, end)
    present(ward.camera, "out_of_bed", 32, 20)
    story = story_of(event)
    assert story.since_last_visit.total_seconds() == pytest.approx(60 * 60, abs=20)
    assert story.until_someone_came.total_seconds() == pytest.approx(4 * 60, abs=20)
    assert [what for _, what in story.before] == ["Out of bed"]
    assert [gap.reason for gap in story.gaps] == ["no_footage"]


def test_a_review_closes_only_its_own_alert_and_a_later_one_keeps_its_words(ward, client_of):
    first, second = fall(ward.camera, 9, 8), fall(ward.camera)
    tend()
    review_fall(first, ward.staff, "fall", injury="Bruised <hip>")
    assert Alert.objects.open().get().event == second
    changed = client_of(ward.supervisor).post(
        first.get_absolute_url(), {"outcome": "false_alarm"}, follow=True
    )
    assert "Replaced the review by staff: Fall. Injury: Bruised &lt;hip&gt;" in changed.text
    assert Event.objects.get(pk=first.pk).state == "rejected"


def test_in_a_shared_room_the_review_says_who_fell(ward, client_of):
    neighbour = move_in(ward.room, "Ida", "Berg").resident
    event = fall(ward.camera, resident=None)
    client_of(ward.staff).post(
        event.get_absolute_url(), {"outcome": "lowered", "resident": neighbour.pk}
    )
    assert Event.objects.get(assigned=True).resident == neighbour


def test_a_missed_fall_is_entered_once_for_the_occupant_and_pages_nobody(ward, client_of):
    client = client_of(ward.staff)
    assert (
        "Entered by staff" in client.post("/falls/add/", missed(ward, minutes=5), follow=True).text
    )
    assert "already listed" in client.post("/falls/add/", missed(ward, minutes=5)).text
    assert "future" in client.post("/falls/add/", missed(ward, -60)).text
    assert (
        "Check the year" in client.post("/falls/add/", missed(ward, start="0001-01-01 00:00")).text
    )
    tend()
    assert Event.objects.get(review__outcome="fall").resident == ward.resident
    assert not Alert.objects.exists()
    assert tally(ward.staff, ago(DAY), ago(0)).missed == 1


def test_false_alarms_are_divided_by_the_days_that_rooms_could_be_seen(ward):
    cover(ward.camera, "seen", 40 * DAY, 29 * DAY)
    cover(ward.camera, "dark", 29 * DAY)
    twice = add_room(ward.unit, "14")
    cover(twice, "seen", 3 * DAY, DAY)
    cover(twice.room.cameras.create(), "seen", 2 * DAY)
    cover(add_room(ward.outsider.units.get(), "1"), "seen", 9 * DAY)
    for start, outcome in ((10, "false_alarm"), (20, "fall"), (35 * DAY, "false_alarm")):
        review_fall(fall(ward.camera, start, start - 1), ward.staff, outcome)
    figures = tally(ward.staff, ago(30 * DAY), ago(0))
    assert figures.room_days == pytest.approx(4, abs=0.01)
    assert figures.false_alarms_per_room_day == pytest.approx(0.25, abs=0.01)
