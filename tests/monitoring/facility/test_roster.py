from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from monitoring.facility.models import Resident, Room
from monitoring.facility.roster.plan import plan_rows
from monitoring.facility.roster.sheet import decode, read_sheet
from monitoring.facility.roster.values import read_date

CLEAN = """First name,Last name,Date of birth,Unit,Room,Moved in,Consent given by
Zoë,Müller,1935-07-19,Garden,3,2026-01-09,Her son
José,O'Neill,1941-11-02,Garden,14,2026-06-17,
"""
READ = [
    ("Zoë Müller", date(1935, 7, 19), "3", "Garden", date(2026, 1, 9), "Her son"),
    ("José O'Neill", date(1941, 11, 2), "14", "Garden", date(2026, 6, 17), None),
]


def rows_of(content, user, day_first=None):
    content = content.encode() if isinstance(content, str) else content
    return plan_rows(read_sheet(decode(content)), user, day_first)


def described(row):
    person, room = row.stay.resident, row.stay.room
    consent = row.consent and row.consent.given_by
    return str(person), person.born, room.name, room.unit.name, row.stay.start.date(), consent


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\nResidents, June\n\n" + CLEAN.replace(",", "; ") + ";;;\nTotal;2\n",
        CLEAN.replace("Garden,3,", " GARDEN.,Room 3.0,").replace(",14,", ",1.4E+01,"),
        CLEAN.replace("1935-07-19", "19/07/35").replace("1941-11-02", "02/11/41"),
        CLEAN.replace("1935-07-19", "7/19/1935").replace("1941-11-02", "11/2/1941 0:00"),
        CLEAN.replace("1935-07-19", "12984").replace("1941-11-02", "2-Nov-41"),
        CLEAN.replace("First name,Last name", "NAME")
        .replace("Zoë,Müller", '"Müller, Zoë"')
        .replace("José,O'", "José O’"),
        CLEAN.replace("17,\n", "17,Refused by family\n"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(ward, content):
    assert [described(row) for row in rows_of(content, ward.admin)] == READ


@given(
    st.dates(date(1930, 1, 1), date(2025, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_any_date_is_read_back_in_any_usual_spelling(day, spelling):
    assert read_date(day.strftime(spelling), day_first=True) == day


@given(st.text("0123456789 ./-:eEMay", max_size=14))
def test_any_cell_is_a_date_or_a_clear_error(cell):
    try:
        assert (day := read_date(cell, None)) is None or day.year >= 1900
    except ValidationError as error:
        assert cell in error.message


def test_dates_that_can_be_read_two_ways_are_asked_about(ward):
    content = "Name,DOB,Unit,Room\nAnn Lee,01/02/1940,Garden,3"
    assert "two ways" in rows_of(content, ward.admin)[0].error
    assert rows_of(content, ward.admin, False)[0].stay.resident.born == date(1940, 1, 2)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Ann,Lee,1938,Garden,4,,", "not a date"),
        ("Ann,,,Garden,4,,", "last name"),
        ("Ann,Lee,,Garden,#REF!,,", "spreadsheet’s error"),
        ("Ann,Lee,,Garden,12,,", "María Álvarez is in Room 12"),
        ("Ann,Lee,,Garden,3,,", "Zoë Müller is in Room 3"),
        ("Ann,Lee,,,4,,", "which unit"),
        ("Ann,Lee,,Garden,4,,yes", "who gave consent"),
        ("Ann,Lee,,Garden,4,,Lee, Tom", "more cells"),
        ("Ann,Lee,,Garden," + "4" * 61 + ",,", "60 characters"),
    ],
)
def test_a_faulty_row_is_named_by_its_number(ward, line, fault):
    *good, bad = rows_of(f"Title\n{CLEAN}\n{line}", ward.admin)
    assert all(row.stay for row in good)
    assert bad.number == 6
    assert fault in bad.error


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "workbook"),
        (b"a,b\n1,2", "headings"),
        (b"x" * 2**20, "1 MB"),
    ],
    ids=["empty", "workbook", "other", "large"],
)
def test_a_file_that_is_no_list_is_refused_with_the_cause(content, fault):
    with pytest.raises(ValidationError, match=fault):
        read_sheet(decode(content))


def test_the_preview_saves_nothing_and_a_second_import_adds_nobody(ward, client_of):
    client, address = client_of(ward.admin), reverse("resident-import")
    preview = client.post(address, {"file": SimpleUploadedFile("list.csv", CLEAN.encode())})
    assert "Import 2 residents" in preview.text
    assert Resident.objects.count() == 1
    for _ in range(2):
        client.post(address, {"text": preview.context["text"], "import": "1"})
        assert Resident.objects.count() == 3
    assert Room.objects.get(name="3").stays.get().consent.given_by == "Her son"
    assert not Room.objects.get(name="14").stays.get().consent


def test_a_supervisor_imports_only_into_rooms_of_their_units(ward):
    Room.objects.create(unit=ward.unit, name="3")
    assert [bool(row.stay) for row in rows_of(CLEAN, ward.supervisor)] == [True, False]
    assert not any(row.stay for row in rows_of(CLEAN, ward.outsider))
