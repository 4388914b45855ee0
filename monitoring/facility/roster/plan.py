"""Works out what each row would do, and then does it. The preview and the import share this."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from monitoring import spans
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User
from monitoring.facility import stays
from monitoring.facility.models import Consent, Resident, Room, Stay, Unit
from monitoring.facility.roster import values
from monitoring.facility.roster.sheet import Sheet
from monitoring.facility.words import key

DATES = ("born", "start", "end", "consent_start")


@dataclass
class Row:
    number: int
    text: str
    stay: Stay | None = None  # Unsaved, like its resident and perhaps its room and unit.
    consent: Consent | None = None
    known: bool = False
    error: str = ""


def plan_rows(sheet: Sheet, user: User, day_first: bool | None = None) -> list[Row]:
    if day_first is None:
        dates = (cells[name] for cells in sheet.rows.values() for name in DATES)
        day_first = values.day_comes_first(dates)
    planner, rows = _Planner(user, day_first), []
    for number, cells in sheet.rows.items():
        row = Row(number, ", ".join(filter(None, cells.values())))
        try:
            if number in sheet.overlong:
                raise ValidationError("It has more cells than headings. Is there a stray comma?")
            planner.fill(row, cells)
        except ValidationError as error:
            row.error = " ".join(error.messages)
        rows.append(row)
    return rows


def import_rows(rows: list[Row], user: User) -> int:
    """One short transaction a row, so that alerts never wait for a long list."""
    count = 0
    for row in rows:
        if not (stay := row.stay):
            continue
        with suppress(ValidationError), transaction.atomic():  # Someone took the bed meanwhile.
            unit = Unit.objects.get_or_create(name=stay.room.unit.name)[0]
            stay.room = Room.objects.get_or_create(unit=unit, name=stay.room.name)[0]
            stay.resident.save()
            stay.resident_id = stay.resident.pk
            stays.save_stay(stay, user, row.consent)
            count += 1
    record(user, Action.CHANGE, f"Imported {count} residents from a spreadsheet")
    return count


class _Planner:
    def __init__(self, user: User, day_first: bool | None) -> None:
        self.user, self.day_first, self.now = user, day_first, timezone.now()
        self.units = {key(unit.name): unit for unit in Unit.objects.visible_to(user)}
        self.rooms: dict[str, list[Room]] = defaultdict(list)
        for room in Room.objects.visible_to(user).select_related("unit"):
            self.rooms[_room_key(room.name)].append(room)
        self.stays: dict[tuple[str, str], list[Stay]] = defaultdict(list)
        self.namesakes: dict[str, list[Resident]] = defaultdict(list)
        self.by_reference: dict[str, Resident] = {}
        for stay in Stay.objects.visible_to(user).select_related("resident", "room__unit"):
            self.stays[_place(stay.room)].append(stay)
        for resident in Resident.objects.all():
            self._remember(resident)

    def fill(self, row: Row, cells: dict[str, str]) -> None:
        resident = self._resident(cells)
        if self._is_known(resident):
            row.known = True
            return
        start = self._moment(cells["start"]) or self.now
        bed = stays.bed_name(values.read_label(cells["bed"], "bed"))
        room, end = self._room(cells), self._moment(cells["end"])
        stay = Stay(resident=resident, room=room, bed=bed, start=start, end=end)
        consent = None
        if given_by := values.read_consenter(cells["given_by"]):
            since = self._moment(cells["consent_start"]) or start
            clear = values.read_yes(cells["clear_viewing"])
            consent = Consent(given_by=given_by, start=since, clear_viewing=clear)
            stays.check_consent(stay, consent)
        _check_lengths(resident, room, room.unit, stay, consent)
        stays.check_stay(stay, self.stays[_place(room)])
        if room.pk:
            consented = consent.start if consent else stays.FOREVER
            stays.check_footage_stays(room, [(start, min(consented, end or self.now))])
        row.stay, row.consent = stay, consent
        self._remember(resident)
        self.stays[_place(room)].append(stay)
        self.units[key(room.unit.name)] = room.unit
        if room not in self.rooms[_room_key(room.name)]:
            self.rooms[_room_key(room.name)].append(room)

    def _resident(self, cells: dict[str, str]) -> Resident:
        first, last = values.read_name(cells)
        return Resident(
            first_name=first,
            last_name=last,
            born=values.read_date(cells["born"], self.day_first, years_ahead=0),
            reference=values.read_label(cells["reference"], "record number"),
        )

    def _is_known(self, resident: Resident) -> bool:
        if other := self.by_reference.get(_number(resident)):
            if key(str(other)) != key(str(resident)):
                raise ValidationError(f"Record number {resident.reference} is someone else’s.")
            return True
        return any(
            not (other.reference and resident.reference)
            and (other.born == resident.born or not (other.born and resident.born))
            for other in self.namesakes[key(str(resident))]
        )

    def _remember(self, resident: Resident) -> None:
        self.namesakes[key(str(resident))].append(resident)
        if _number(resident):
            self.by_reference[_number(resident)] = resident

    def _moment(self, cell: str) -> datetime | None:
        day = values.read_date(cell, self.day_first)
        return spans.local_time(day) if day else None

    def _room(self, cells: dict[str, str]) -> Room:
        name, unit = values.read_room(cells["room"]), values.read_label(cells["unit"], "unit")
        if not name:
            raise ValidationError("It has no room.")
        named = self.rooms[_room_key(name)]
        found = [room for room in named if not unit or key(room.unit.name) == key(unit)]
        if len(found) == 1:
            return found[0]
        if not unit and (found or len(self.units) > 1):
            raise ValidationError(f"Say which unit room {name} is in, in a column “Unit”.")
        if not self.user.is_admin:
            raise ValidationError(f"Your units have no room {name}. An admin can add it.")
        unit = unit.rstrip(".") or next((known.name for known in self.units.values()), "Main")
        return Room(name=name, unit=self.units.get(key(unit)) or Unit(name=unit))


def _room_key(name: str) -> str:
    """Rooms 1.12 and 11.2 differ, so punctuation counts; a spreadsheet drops leading zeros."""
    return name.casefold().removeprefix("room ").replace(" ", "").rstrip(".").lstrip("0")


def _place(room: Room) -> tuple[str, str]:
    return room.unit.name, room.name


def _number(resident: Resident) -> str:
    return key(resident.reference).lstrip("0")


def _check_lengths(*rows: models.Model | None) -> None:
    for row in filter(None, rows):
        for field in row._meta.concrete_fields:
            if field.max_length and len(getattr(row, field.name)) > field.max_length:
                what = f"{row._meta.verbose_name}’s {field.verbose_name}"
                raise ValidationError(f"The {what} may have {field.max_length} characters at most.")
