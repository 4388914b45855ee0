"""Finds the table in a CSV file, whatever its separator and whatever stands above it."""

import csv
import io
import unicodedata
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
from django.core.exceptions import ValidationError

from monitoring.facility.words import key

MAX_BYTES = 1_000_000
MAX_ROWS = 2000
MAX_TITLE_ROWS = 30

HEADINGS = {
    "first_name": "first name, first, given name, given names, forename, forenames",
    "last_name": "last name, last, surname, family name",
    "name": "name, full name, resident, resident name",
    "born": "date of birth, dob, born, birth date, birthday",
    "reference": "record number, record no, record, reference, ref, id, resident id, mrn",
    "unit": "unit, ward, wing",
    "room": "room, room number, room no",
    "bed": "bed, bed number, bed no",
    "start": "moved in, move in date, admitted, admission, admission date, date of admission, "
    "admit date, start date",
    "end": "moved out, move out date, discharged, discharge date, date of discharge, end date",
    "given_by": "consent given by, consent by, consented by",
    "consent_start": "consent from, consent date, date of consent",
    "clear_viewing": "unmasked viewing, clear viewing",
}
_FIELDS = {key(heading): field for field, text in HEADINGS.items() for heading in text.split(",")}


@dataclass
class Sheet:
    rows: dict[int, dict[str, str]]  # By the row's number in the spreadsheet.
    ignored: list[str]  # Headings that mean nothing here.
    overlong: set[int]  # Rows with more cells than there are headings.


def decode(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise ValidationError(f"The file may be {MAX_BYTES // 1_000_000} MB at most.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValidationError("This is a workbook. Save it as “CSV UTF-8”, and send that.")
    saved_as = ["utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_bytes(content, cp_isolation=saved_as, threshold=10).best()
    if text is None:
        raise ValidationError("The file is not text. Save it as “CSV UTF-8”, and send that.")
    return str(text).replace("\0", "")


def read_sheet(text: str) -> Sheet:
    if not text.strip():
        raise ValidationError("The file is empty.")
    try:
        for separator in ",;\t|":
            lines = io.StringIO(text, newline="")
            table = enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1)
            for _, headings in islice(table, MAX_TITLE_ROWS):
                fields = {_field(heading) for heading in headings}
                if "room" in fields and ("name" in fields or {"first_name", "last_name"} <= fields):
                    return _under(headings, [row for row in table if any(map(str.strip, row[1]))])
    except csv.Error as error:
        raise ValidationError(f"The file is not CSV: {error}.") from error
    raise ValidationError(
        "No row of headings was found. It needs “First name” and “Last name” (or “Name”), "
        "and “Room”."
    )


def _under(headings: list[str], table: list[tuple[int, list[str]]]) -> Sheet:
    if len(table) > MAX_ROWS:
        raise ValidationError(f"The file may have {MAX_ROWS} rows at most.")
    fields = [_field(heading) for heading in headings]
    for field in HEADINGS:
        if len(same := [heading for heading in headings if _field(heading) == field]) > 1:
            raise ValidationError(f"The columns “{same[0]}” and “{same[1]}” mean the same.")
    ignored = [heading.strip() for heading in headings if heading.strip() and not _field(heading)]
    sheet = Sheet({}, ignored, set())
    for number, cells in table:
        texts = [key(cell) for cell in cells if key(cell)]
        if not texts or texts[0] in ("total", "totals", "grandtotal") or cells == headings:
            continue
        pairs = zip(fields, cells, strict=False)
        sheet.rows[number] = dict.fromkeys(HEADINGS, "") | {
            field: _tidy(cell) for field, cell in pairs if field
        }
        if any(map(str.strip, cells[len(fields) :])):
            sheet.overlong.add(number)
    if not sheet.rows:
        raise ValidationError("There are no residents under the headings.")
    return sheet


def _field(heading: str) -> str | None:
    return _FIELDS.get(key(heading.partition("(")[0]))


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).replace("’", "'").split())
