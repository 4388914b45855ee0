"""Puts a camera's drawing, what it learned and the home's catalogue together as a vision scene."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from monitoring.facility.models import (
    ActivityType,
    Camera,
    CameraSetup,
    Home,
    ObjectTemplate,
    Stay,
    Zone,
)
from vision.scene import ActivityRule, EnrolledObject, RestZone, Scene, WalkZone


def clock_zone(camera: Camera) -> ZoneInfo:
    return ZoneInfo(camera.clock_zone) if camera.clock_zone else Home.get().zone


def setup_at(camera: Camera, when: datetime) -> CameraSetup | None:
    """The version in force. Footage from before the camera was added takes the newest."""
    versions = camera.setups.order_by("start", "pk")
    if when < camera.created_at:
        return versions.last()
    return versions.filter(start__lte=when).last() or versions.first()


def build_scene(camera: Camera, setup: CameraSetup | None, when: datetime) -> Scene:
    drawn = Scene.model_validate(setup.drawing if setup else {})
    zones = list(camera.zones.all())
    kept = [zone for zone in zones if not zone.rejected]
    version = camera.learned_scenes.order_by("start", "pk").last()
    rules = {rule.name: rule for rule in home_rules() + drawn.activities}
    return drawn.model_copy(
        update={
            "timezone": clock_zone(camera),
            "residents": Stay.objects.during(when, when).filter(room=camera.room_id).count() or 1,
            "objects": enrolled_objects(),
            "activities": list(rules.values()),
            "rest_zones": drawn.rest_zones
            + [
                RestZone(polygon=zone.polygon, confirmed=False)
                for zone in kept
                if zone.kind == Zone.Kind.REST
            ],
            "walk_zones": drawn.walk_zones
            or [
                WalkZone(polygon=zone.polygon, holes=zone.holes, confirmed=False)
                for zone in kept
                if zone.kind == Zone.Kind.WALK
            ],
            "learned": (version.learned if version else drawn.learned)
            | {"rejected_zones": [zone.polygon for zone in zones if zone.rejected]},
        }
    )


def enrolled_objects() -> list[EnrolledObject]:
    return [
        EnrolledObject(name=template.name, pictures=[Path(one.file.path) for one in pictures])
        for template in ObjectTemplate.objects.prefetch_related("pictures")
        if (pictures := template.pictures.all())
    ]


def home_rules() -> list[ActivityRule]:
    limits = ActivityRule.model_fields.keys() - {"objects"}
    return [
        ActivityRule(objects=names, **{field: getattr(kind, field) for field in limits})
        for kind in ActivityType.objects.prefetch_related("templates")
        if (names := [template.name for template in kind.templates.all()])
    ]
