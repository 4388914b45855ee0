"""Whatever is typed into an address or a form, the answer is a page or a refusal."""

import pytest
from django.urls import reverse

from tests.support.care import when

ODD = ["\0", "9" * 30, "9999-12-31", "0001-01-01T00:00"]


@pytest.fixture
def attempts(care):
    line, event, her = care.plan(), care.saw("11:30"), [care.resident.pk]
    times = {"start": "2026-06-10T09:00", "end": "2026-06-10T09:05"}
    kind = care.types["glucose"].pk
    drafted = {"care": kind, "weekdays": "2", "late_minutes": 60, "opens": "18:00"}
    drafted |= {"closes": "19:00", "first_day": "", "last_day": "", "note": ""}
    added = {"activity_type": kind, "whose": f"room-{care.room.pk}", "minutes": 5, "reason": ""}
    return [
        ("get", "search", [], {"q": "BP", "page": 1, "first": "", "last": "", "room": ""}),
        ("get", "handover", [], {"date": "", "at": ""}),
        ("get", "care", [], {"date": "", "unit": ""}),
        ("get", "care-plan", her, {"date": "", "at": ""}),
        ("get", "resident-report", her, {"date": "", "weeks": 1}),
        ("get", "resident-timeline", her, {"date": "", "at": ""}),
        ("get", "playback", [care.camera.pk], {"at": 1e9}),
        ("get", "activity-add", [], {"at": "", "room": ""}),
        ("post", "activity-add", [], added | {"start": times["start"]}),
        ("post", "activity-correct", [event.pk], {"action": "retime", "resident": "", **times}),
        ("post", "absence-add", her, times),
        ("post", "plan-copy", her, {"source": ""}),
        ("post", "plan-line-add", her, drafted),
        ("post", "plan-line", [line.pk], drafted),
        (
            "post",
            "due-answer",
            [line.pk, int(when("08:00").timestamp())],
            {"outcome": "given", "time": "", "event": ""},
        ),
    ]


def test_no_odd_value_is_a_server_error(care, client_of, attempts):
    client = client_of(care.supervisor)
    for method, name, arguments, usual in attempts:
        for field in usual:
            for value in ODD:
                send = getattr(client, method)
                reply = send(reverse(name, args=arguments), usual | {field: value})
                assert reply.status_code in (200, 302, 400, 404), (name, field, value)
