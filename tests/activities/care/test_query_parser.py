from datetime import date, datetime

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.search.dates import Days
from activities.search.parser import parse
from activities.search.words import Term, Vocabulary
from tests.support.ward import ZONE

NOW = datetime(2026, 6, 10, 15, tzinfo=ZONE)  # A Wednesday.
WORDS = Vocabulary()
WORDS.add_care(Term("what", 1, "Blood pressure"), "BP", "Vital signs")
WORDS.add_care(Term("what", 2, "Glucose"), "Vital signs")
WORDS.add_care(Term("what", 3, "Feeding"), "meal")
NAMES = ["María Álvarez", "May O’Brien", "Søren Díaz-Lund", "Rosa Díaz", "Linh Do"]
for number, name in enumerate(NAMES):
    WORDS.add_resident(number, *name.split())
for number, name in enumerate(["3", "12", "12B"]):
    WORDS.add_room(number, name, f"Room {name}")


def read(text):
    return parse(text, WORDS, NOW)


def days(text):
    return [Days(*(date.fromisoformat(each) for each in (text.split() * 2)[:2]))]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("blood pressure", ["Blood pressure"]),
        ("Show me all the BPs for Mrs ALVAREZ", ["Blood pressure", "María Álvarez"]),
        ("vital signs room 12 last week", ["Blood pressure", "Glucose", "Room 12"]),
        ("meals Alvarez 3 March", ["Feeding", "María Álvarez"]),
        ("maria's blood-pressure", ["María Álvarez", "Blood pressure"]),
        ("falls?", ["Fall"]),
        ("obrien rm12b", ["May O’Brien", "Room 12B"]),
        ("room 12 b 3 May", ["Room 12B"]),
        ("room 3 12 March", ["Room 3"]),
        ("soren gluc", ["Søren Díaz-Lund", "Glucose"]),
        ("Díaz, Rosa", ["Rosa Díaz"]),
        ("Do", ["Linh Do"]),
        ("rooms 3-12", ["Room 3", "Room 12", "Room 12B"]),
        ("room 3 - 12 March", ["Room 3"]),
        ("rooms 3 and 12", ["Room 3", "Room 12"]),
        ("BP 12 yesterday", ["Blood pressure", "Room 12"]),
        ("Alvarez and Rosa", ["María Álvarez", "Rosa Díaz"]),
        ("not confirmed 12", ["Not yet confirmed", "Room 12"]),
    ],
)
def test_names_are_read_as_staff_type_them(text, labels):
    reading = read(text)
    assert ([term.label for term in reading.terms], reading.doubts) == (labels, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yesterday", "2026-06-09"),
        ("last week", "2026-06-01 2026-06-07"),
        ("past week", "2026-06-04 2026-06-10"),
        ("in the last 3 days", "2026-06-08 2026-06-10"),
        ("two days ago", "2026-06-08"),
        ("last month", "2026-05-01 2026-05-31"),
        ("last Wednesday", "2026-06-03"),
        ("friday last week", "2026-06-05"),
        ("weekend", "2026-06-06 2026-06-07"),
        ("25 Dec", "2025-12-25"),
        ("29 feb", "2024-02-29"),
        ("the 3rd of March", "2026-03-03"),
        ("the 28th", "2026-05-28"),
        ("March", "2026-03-01 2026-03-31"),
        ("13/4/26", "2026-04-13"),
        ("4/13", "2026-04-13"),
        ("Fri 3/4/2026", "2026-04-03"),
        ("3–5 March", "2026-03-03 2026-03-05"),
        ("between 3 and 5 March", "2026-03-03 2026-03-05"),
        ("28 Dec to 2 Jan", "2025-12-28 2026-01-02"),
        ("from 1 June to 20 June", "2026-06-01 2026-06-20"),
        ("1 March to 5 April 2024", "2024-03-01 2024-04-05"),
        ("1 March 2024 - 5 April", "2024-03-01 2024-04-05"),
        ("2026-03-01 to 2026-03-05", "2026-03-01 2026-03-05"),
        ("1/4/2026 to 20/4/2026", "2026-04-01 2026-04-20"),
        ("mon-fri", "2026-06-08 2026-06-12"),
        ("since Monday", "2026-06-08 2026-06-10"),
        ("after 1 March and before 5 March", "2026-03-02 2026-03-04"),
        ("since Monday but before Friday", "2026-06-08 2026-06-11"),
        ("to 3 March", "1970-01-02 2026-03-03"),
        ("2025", "2025-01-01 2025-12-31"),
    ],
)
def test_dates_are_read_in_their_usual_spellings(text, expected):
    reading = read(f"BP {text}")
    assert (reading.days, reading.doubts) == (days(expected), [])


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("last night", "09 20:00 10 08:00"),
        ("monday night", "08 20:00 09 08:00"),
        ("this morning", "10 00:00 10 12:00"),
        ("yesterday 2-4pm", "09 14:00 09 16:00"),
        ("3 June 9:00 to 11.30am", "03 09:00 03 11:30"),
        ("today after 2pm", "10 14:00 11 00:00"),
        ("today after 2pm and before 5pm", "10 14:00 10 17:00"),
        ("yesterday at 2000", "09 19:30 09 20:30"),
        ("yesterday 2200-0600", "09 22:00 10 06:00"),
        ("yesterday 10-6am", "09 22:00 10 06:00"),
        ("yesterday 12-3pm", "09 12:00 09 15:00"),
        ("last 3 nights", "07 20:00 10 08:00"),
        ("today last 2 hours", "10 13:00 11 00:00"),
    ],
)
def test_times_of_day_narrow_a_date(text, period):
    with timezone.override(ZONE):
        (found,) = read(text).periods
    assert " ".join(f"{when.astimezone(ZONE):%d %H:%M}" for when in found) == period


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ("since yesterday 2pm", "09 14:00"),
        ("since 2pm yesterday", "09 14:00"),
        ("after Monday at 0800", "08 08:00"),
        ("since last night", "09 20:00"),
    ],
)
def test_since_a_moment_is_all_that_follows_it(text, since):
    with timezone.override(ZONE):
        reading = read(f"falls {text}")
    assert f"{reading.since.astimezone(ZONE):%d %H:%M}" == since
    assert (reading.days, reading.hours, reading.doubts) == ([], None, [])


@pytest.mark.parametrize(
    "text",
    [
        *("BP at 3", "BP between 3 and 12", "BP 3-12", "last 3 falls", "BP > 12", "3 at night"),
        *("5 March 12", "3 and 5 March", "March 1 and 3", "3rd and 5th March", "BP -alvarez"),
        *("Monday and Tuesday last week", "before 5 March and after 1 March", "Maria Lund"),
        *("until 3 March 2pm", "since Monday 9am to Wednesday"),
    ],
)
def test_known_words_that_would_together_be_misread_stop_the_search(text):
    assert read(text).stopped


def test_an_early_hour_without_am_or_pm_offers_the_afternoon():
    (doubt,) = read("BP at 2:30").doubts
    assert (doubt.stops, doubt.choices[0][1]) == (False, "bp at 2:30pm")
    assert not read("BP at 02:30").doubts


def test_a_date_in_figures_that_reads_two_ways_is_searched_both_ways_and_says_so():
    reading = read("BP 3/4/2026")
    assert reading.days == days("2026-04-03") + days("2026-03-04")
    assert not reading.stopped
    assert [read(query).days for _, query in reading.doubts[0].choices] == [
        [each] for each in reading.days
    ]


@pytest.mark.parametrize(
    ("text", "message", "offer"),
    [
        ("BP Alvarex", "“alvarex” was not understood", "bp alvarez"),
        ("blood", "“blood” was not understood", "blood pressure"),
        ("no meals", "“no” was not understood", "meals"),
        ("BP room 99", "“room 99” is not one of your rooms", "bp"),
        ("BP 31 February", "“31 february” is not on the calendar", "bp"),
        ("BP 5 March to 3 March", "ends before it starts", "bp"),
        ("BP 25:00", "is not a time of day", "bp"),
        ("falls May", "could be a name or a date", "falls May O’Brien"),
        ("falls Do", "a name or an ordinary word", "falls Linh Do"),
        ("missed meals", "listed under Care", "meals"),
    ],
)
def test_what_is_not_understood_is_named_and_stops_the_search(text, message, offer):
    reading = read(text)
    assert reading.stopped
    assert message in reading.doubts[0].message
    assert reading.doubts[0].choices[0][1] == offer


def test_a_shared_surname_finds_both_and_offers_each():
    reading = read("diaz")
    assert [label for label, _ in reading.doubts[0].choices] == ["Søren Díaz-Lund", "Rosa Díaz"]
    assert len(reading.terms) == 2


SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A %d %b %Y", "%d%b%Y"]
dates = st.dates(date(2001, 1, 1), date(2060, 1, 1))


@settings(max_examples=80)
@given(dates, st.sampled_from(SPELLINGS), st.permutations(range(4)), st.booleans())
def test_order_case_and_spelling_do_not_change_a_reading(day, spelling, order, shout):
    parts = ["meals", "Álvarez", "room 12", day.strftime(spelling)]
    text = "  ".join(parts[place] for place in order)
    reading = read(text.upper() if shout else text)
    assert (reading.days, reading.doubts) == ([Days(day, day)], [])
    assert {term.label for term in reading.terms} == {"Feeding", "María Álvarez", "Room 12"}


@given(dates, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%Y"]))
def test_a_date_in_figures_is_never_guessed(day, spelling):
    reading = read(day.strftime(spelling))
    assert Days(day, day) in reading.days
    assert bool(reading.doubts) == (day.day <= 12 and day.day != day.month)


PIECES = """0 3 12 31 9999 1970 2199 may mon to - / : . since after before from last years nights
ago pm room ½ ٣"""
scraps = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=12).map("".join)


@settings(max_examples=200)
@given(st.text(max_size=250) | scraps | scraps.map(" ".join))
def test_any_text_gives_a_reading_that_can_be_shown_and_searched(text):
    reading = read(text)
    assert reading.summary
    assert all(each.first <= each.last for each in reading.days)
    assert len(reading.periods) >= len(reading.days)
