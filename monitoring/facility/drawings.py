"""What is drawn for a camera. Every change adds a version of its set-up."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import OuterRef, Subquery

from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User
from monitoring.facility.models import Camera, CameraSetup, Zone
from vision.scene import RestZone, Scene, WalkZone

NOT_DRAWN = {"objects", "residents", "timezone"}  # These come from the home, room and camera.


def newest_setup(camera: Camera) -> CameraSetup | None:
    return camera.setups.order_by("start", "pk").last()


def newest_part(name: str) -> Subquery:
    """To annotate many cameras with one key of their drawings."""
    newest = CameraSetup.objects.filter(camera=OuterRef("pk")).order_by("-start", "-pk")
    return Subquery(newest.values(f"drawing__{name}")[:1])


def drawn(setup: CameraSetup | None) -> Scene:
    return Scene.model_validate(setup.drawing if setup else {})


@transaction.atomic
def redraw(camera: Camera, user: User | None, summary: str, **parts: Any) -> CameraSetup:
    """Replaces the given parts of the drawing. If nothing differs, the version stays."""
    Camera.objects.select_for_update().get(pk=camera.pk)
    setup = newest_setup(camera)
    before = drawn(setup)
    after = before.model_copy(update=parts)
    if setup and after == before:
        return setup
    drawing = after.model_dump(mode="json", exclude=NOT_DRAWN, exclude_defaults=True)
    record(user, Action.CHANGE, f"{summary} for {camera}", unit_id=camera.room.unit_id)
    return CameraSetup.objects.create(camera=camera, drawing=drawing, author=user)


def rest_zone(name: str, polygon: Any, *, is_bed: bool, confirmed: bool = True) -> RestZone:
    """Only its name says that a zone is a bed, so a bed called “A” becomes “Bed A”."""
    name = " ".join(name.split()) or ("Bed" if is_bed else "Chair")
    zone = RestZone(name=name, polygon=polygon, confirmed=confirmed)
    if zone.is_bed and not is_bed:
        raise ValidationError(f"“{name}” would be taken for a bed. Leave out the word “bed”.")
    return zone if zone.is_bed == is_bed else zone.model_copy(update={"name": f"Bed {name}"[:60]})


@transaction.atomic
def confirm_zone(zone: Zone, user: User, *, is_bed: bool = False) -> None:
    """Moves a learned zone into the drawing."""
    scene = drawn(newest_setup(zone.camera))
    if zone.kind == Zone.Kind.REST:
        zones = [*scene.rest_zones, rest_zone("", zone.polygon, is_bed=is_bed)]
        redraw(zone.camera, user, "Confirmed a learned rest zone", rest_zones=zones)
        zone.delete()
        return
    # Drawn walking zones replace all the learned ones, so those are confirmed together.
    learned = zone.camera.zones.filter(kind=Zone.Kind.WALK, rejected=False)
    floor = scene.walk_zones + [WalkZone(polygon=one.polygon, holes=one.holes) for one in learned]
    redraw(zone.camera, user, "Confirmed the learned walking zones", walk_zones=floor)
    learned.delete()


def reject_zone(zone: Zone, user: User) -> None:
    """The row stays, so that the same place is not learned again."""
    Zone.objects.filter(pk=zone.pk).update(rejected=True)
    summary = f"Rejected a learned {zone.get_kind_display().lower()} for {zone.camera}"
    record(user, Action.CHANGE, summary, unit_id=zone.camera.room.unit_id)
