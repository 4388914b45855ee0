"""Properties that hold for any plan, around both changes of the clocks."""

from datetime import date, time, timedelta
from itertools import pairwise

from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from activities.models import PlanLine
from activities.plans import DueState, due_items, editing
from activities.plans.forms import INTERVALS
from activities.plans.schedule import DAY, rounds, window
from monitoring import spans
from tests.support.ward import ZONE

days = st.sampled_from([date(2026, 3, 7), date(2026, 3, 8), date(2025, 11, 1), date(2025, 11, 2)])
clocks = st.builds(time, st.integers(0, 23), st.sampled_from([0, 30]))
lines = st.fixed_dictionaries(
    {
        "opens": clocks.map(str),
        "closes": clocks.map(str),
        "every_minutes": st.sampled_from([None, None, 120, 480]),
        "late_minutes": st.sampled_from([0, 60, 720]),
    }
)
minutes = st.integers(-144, 288).map(lambda tens: timedelta(minutes=10 * tens))
on_rows = settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])


def facts(items):
    return [(item.key, item.end, item.state, item.care) for item in items]


@settings(max_examples=120)
@given(days, clocks, clocks, st.sampled_from([None, *INTERVALS]))
def test_rounds_fill_their_window_exactly_and_never_reach_the_next_days(day, opens, closes, every):
    line = PlanLine(opens=opens, closes=closes, every_minutes=every)
    with timezone.override(ZONE):
        found, whole, following = rounds(line, day), window(line, day), window(line, day + DAY)
    assert (found[0][0], found[-1][1]) == whole
    assert whole[1] <= following[0]
    assert all(first[1] == second[0] for first, second in pairwise(found))
    assert all(start < end for start, end in found)
    assert not every or all(end - start < timedelta(minutes=every * 1.5) for start, end in found)


@on_rows
@given(days, st.lists(lines, min_size=1, max_size=2), st.lists(minutes, max_size=12))
def test_care_counts_once_and_items_read_the_same_however_asked_for(care, day, plan, starts):
    with transaction.atomic():
        start, end = spans.day_span(day)
        for line in plan:
            care.plan(**line)
        for offset in starts:
            care.saw(start + offset, minutes=25)
        wide = due_items([care.resident.pk], start - 2 * DAY, end + 2 * DAY)
        narrow = due_items([care.resident.pk], start, end)
        transaction.set_rollback(True)
    used = [item.care.event_id for item in wide if item.care]
    assert len(used) == len(set(used))
    assert {item.state for item in wide} <= {DueState.SEEN, DueState.LATE, DueState.NOT_SEEN}
    assert all((item.state == DueState.NOT_SEEN) == (item.care is None) for item in wide)
    assert facts(narrow) == facts(item for item in wide if item.start < end and item.end > start)


@on_rows
@given(days, lines, lines | st.none(), minutes, st.lists(minutes, max_size=8))
def test_changing_or_stopping_a_line_never_rewrites_what_has_closed(
    care, day, old, new, edited, starts
):
    with transaction.atomic():
        midnight = spans.local_time(day)
        care.now, line = midnight + edited, care.plan(**old)
        for offset in starts:
            care.saw(min(midnight + offset, care.now - timedelta(minutes=5)))

        def closed():
            items = due_items([care.resident.pk], care.now - 3 * DAY, care.now)
            return facts(item for item in items if item.end <= care.now)

        before = closed()
        if new:
            editing.change_line(line, care.draft(**new), care.supervisor)
        else:
            editing.stop_line(line, care.supervisor)
        after = closed()
        transaction.set_rollback(True)
    assert after == before
