"""A small home: one room with a consenting resident and a camera, and someone in each role."""

from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from monitoring.accounts.models import Role, User
from monitoring.facility.models import Camera, Consent, Home, Resident, Room, Stay, Unit
from monitoring.facility.presets import furnish_new_home

ZONE = ZoneInfo("America/Tijuana")
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
PASSWORD = "a lamp in the corridor"


@dataclass
class Ward:
    unit: Unit
    room: Room
    resident: Resident
    stay: Stay
    camera: Camera
    admin: User
    supervisor: User
    staff: User
    outsider: User  # A supervisor of another unit, who must never get access.


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE).astimezone(UTC)


def add_user(name, role, *units):
    user = User.objects.create_user(name, password=PASSWORD, role=role)
    user.units.set(units)
    return user


def move_in(room, first_name, last_name, start=LONG_AGO, **stay_fields):
    resident = Resident.objects.create(first_name=first_name, last_name=last_name)
    stay = Stay.objects.create(resident=resident, room=room, start=start, **stay_fields)
    Consent.objects.create(stay=stay, given_by=str(resident), start=start)
    return stay


def build_ward():
    furnish_new_home()
    Home.objects.update(timezone=ZONE.key)
    unit = Unit.objects.create(name="Garden")
    room = Room.objects.create(unit=unit, name="12")
    stay = move_in(room, "María", "Álvarez")
    return Ward(
        unit=unit,
        room=room,
        resident=stay.resident,
        stay=stay,
        camera=Camera.objects.create(room=room),
        admin=add_user("admin", Role.ADMIN),
        supervisor=add_user("supervisor", Role.SUPERVISOR, unit),
        staff=add_user("staff", Role.STAFF, unit),
        outsider=add_user("outsider", Role.SUPERVISOR, Unit.objects.create(name="Harbour")),
    )
