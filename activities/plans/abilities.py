"""Whether a camera is set up to recognise an activity for a resident."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Min

from monitoring.facility.models import ActivityType, Camera, CameraSetup, ObjectPicture, Stay
from monitoring.facility.stays import bed_name


class Abilities:
    """The set-up of some rooms' cameras as it stood at any time. Four queries."""

    def __init__(self, room_ids: Iterable[int]) -> None:
        self.cameras: dict[int, list[Camera]] = defaultdict(list)
        cameras = Camera.objects.filter(room__in=list(room_ids))
        for camera in cameras.only("room", "table_bed", "created_at"):
            self.cameras[camera.room_id].append(camera)
        self._setups: dict[int, list[tuple[datetime, bool, Any]]] = defaultdict(list)
        setups = CameraSetup.objects.filter(camera__in=cameras).order_by("start", "pk")
        fields = ("camera", "start", "drawing__table", "drawing__activities")
        for camera_id, start, table, rules in setups.values_list(*fields):
            self._setups[camera_id].append((start, bool(table), rules or []))

        self._objects: dict[str, list[str]] = defaultdict(list)
        for activity, thing in ActivityType.objects.values_list("name", "templates__name"):
            self._objects[activity].append(thing)
        pictures = ObjectPicture.objects.order_by().values_list("template__name")
        self._taught: dict[str, datetime] = dict(pictures.annotate(Min("added_at")))

    def lack(self, camera: Camera, kind: ActivityType, when: datetime) -> str:
        """Why the camera could not recognise the activity then, or nothing if it could."""
        # Footage from before a camera was added is analysed with the newest set-up.
        archive = when < camera.created_at
        setups = [setup for setup in self._setups[camera.pk] if archive or setup[0] <= when]
        if not setups or not setups[-1][1]:
            return "No table was marked for the camera"
        own = next((rule for rule in setups[-1][2] if rule["name"] == kind.name), None)
        things = own["objects"] if own else self._objects[kind.name]
        taught = sum(
            thing in self._taught and (archive or self._taught[thing] <= when) for thing in things
        )
        if taught < (own.get("min_objects", 1) if own else kind.min_objects):
            return "Its objects had not been taught to Wardlight"
        return ""


def lack_of_table(camera: Camera, stay: Stay, shared: bool) -> str:
    """Why what happens at the camera's table is not this resident's, or nothing if it is."""
    serves, bed = bed_name(camera.table_bed), bed_name(stay.bed)
    if serves and bed and serves != bed:
        return "The camera’s table serves another bed"
    if shared and not (serves and bed):
        return "The room is shared, and its table is not tied to this bed"
    return ""
