import csv
from datetime import timedelta

from django.urls import reverse

from activities.models import Event
from activities.search.results import events_for, read_query
from activities.views.care import search as view
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import CameraSetup, Resident, Stay
from tests.support.care import when
from tests.support.ward import move_in


def search_events(user, text):
    return events_for(user, read_query(user, text))


def test_unassigned_narrows_another_state(care):
    wanted = care.saw("09:00", resident=None)
    care.saw("10:00")
    care.saw("11:00", resident=None, state="confirmed")
    assert list(search_events(care.staff, "unassigned unconfirmed")) == [wanted]


def test_the_usual_searches_find_what_they_should(care):
    pressure, sugar = care.saw("2026-06-09 23:30"), care.saw("2026-06-02 08:00", "glucose")
    meal, fall = care.saw("2026-03-03 12:00", "feeding"), care.saw("2026-06-09 23:50", "fall", 20)
    rejected, handling = care.saw("09:00", state="rejected"), care.saw("09:30", "handling")
    expected = {
        "blood pressure": [pressure],
        "BP yesterday": [pressure],
        "B.P. today": [],
        "b/p and blood glucose": [pressure, sugar],
        "when did Maria eat": [meal],
        "vital signs room 12 last week": [sugar],
        "meals Alvarez 3 March": [meal],
        "falls": [fall],
        "today": [fall],
        "garden mornings": [sugar],
        "at night": [fall, pressure],
        "rejected": [rejected],
        "unlabelled": [handling],
        "BP Smith": [],
    }
    assert {text: list(search_events(care.staff, text)) for text in expected} == expected


def test_a_time_of_day_is_the_homes_on_both_sides_of_a_change_of_the_clocks(care):
    found = [care.saw(f"{day} 08:10") for day in ("2026-03-08", "2026-03-07", "2025-11-01")]
    for time in ("07:10", "09:10"):
        for day in ("2026-03-08", "2026-03-07"):
            care.saw(f"{day} {time}")
    assert list(search_events(care.staff, "BP 8-9am")) == found


def test_another_units_residents_are_neither_found_nor_suggested(care, client_of):
    care.saw("09:00")
    assert not search_events(care.outsider, "BP")
    page = client_of(care.outsider).get("/search/", {"q": "Alvare", "room": care.room.pk}).text
    assert "varez" not in page
    assert "not one of yours" in page


def test_an_empty_result_shows_when_and_why_cameras_could_not_see(care, client_of):
    care.blind("2026-06-09 09:00", "2026-06-09 11:00")
    client = client_of(care.staff)
    page = client.get("/search/", {"q": "BP yesterday"}).text
    assert "Nothing was seen" in page
    assert "Unseen for 2 h (camera offline)" in page
    assert "no gaps" in client.get("/search/", {"q": "BP yesterday afternoon"}).text
    CameraSetup.objects.update(drawing={})
    assert "Not set up to recognise glucose" in client.get("/search/", {"q": "glucose"}).text


def test_a_new_occupant_gets_neither_the_last_ones_events_nor_her_gaps(care, client_of):
    care.saw("09:00")
    care.blind("10:00", "11:00")
    Stay.objects.update(end=when("12:00"))
    move_in(care.room, "Rosa", "Díaz", when("12:00"))
    page = client_of(care.staff).get("/search/", {"q": "diaz today"})
    assert (page.context["count"], page.context["blindness"].blind_count) == (0, 0)


def test_filters_replace_the_box_and_pages_hold_each_result_once(care, client_of, monkeypatch):
    monkeypatch.setattr(view, "COUNTED", 50)
    for hours in range(80):
        care.saw(when("09:00") - timedelta(hours=hours // 2), "glucose")
    client, query = client_of(care.staff), {"q": "BP", "what": care.types["glucose"].pk}
    pages = [client.get("/search/", query | {"page": n}).context for n in range(1, 5)]
    assert [page["next"] for page in pages] == [2, 3, 4, None]
    assert (pages[0]["is_capped"], pages[-1]["count"]) == (True, 80)
    shown = [event for page in pages for event in page["events"]]
    assert shown == list(Event.objects.order_by("-start", "-pk"))


def test_csv_is_for_supervisors_is_logged_and_holds_no_formula(care, client_of):
    care.saw("09:00")
    Resident.objects.update(first_name="=1+1")
    assert client_of(care.staff).get(reverse("search-csv")).status_code == 403
    response = client_of(care.supervisor).get(reverse("search-csv"), {"q": "BP"})
    (row,) = csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines())
    assert (row["Start"], row["Resident"]) == ("2026-06-10 09:00:00", "'=1+1 Álvarez")
    assert LogEntry.objects.filter(action="export").count() == 1
