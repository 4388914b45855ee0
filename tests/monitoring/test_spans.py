from datetime import date, timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from monitoring import spans
from monitoring.formatting import duration

some_spans = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=6)


def as_times(pairs):
    return [(spans.at(start), spans.at(end)) for start, end in pairs]


def seconds_in(stretches):
    return [
        second
        for start, end in stretches
        for second in range(int(start.timestamp()), int(end.timestamp()))
    ]


@given(some_spans, some_spans)
def test_subtracting_leaves_each_second_outside_the_holes_once_and_in_order(whole, holes):
    whole, holes = as_times(whole), as_times(holes)
    left = set(seconds_in(whole)) - set(seconds_in(holes))
    assert seconds_in(spans.subtract(whole, holes)) == sorted(left)
    assert spans.total(whole) == timedelta(seconds=len(set(seconds_in(whole))))


def test_the_daylight_saving_days_have_23_and_25_hours():
    with timezone.override("America/Tijuana"):
        assert spans.total([spans.day_span(date(2026, 3, 8))]) == timedelta(hours=23)
        assert spans.total([spans.day_span(date(2026, 11, 1))]) == timedelta(hours=25)


def test_durations_read_in_their_two_largest_units():
    shown = [duration(seconds) for seconds in (0, 59.6, 75, 3600, 3725, 90_000)]
    assert shown == ["0 s", "1 min", "1 min 15 s", "1 h", "1 h 2 min", "1 d 1 h"]
