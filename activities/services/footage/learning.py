"""Keeps what a camera's footage has taught, and adapts to it in the background."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.utils import timezone
from shapely import Polygon, make_valid

from activities.models import Job
from activities.services.footage import jobs
from monitoring.facility.models import Camera, LearnedScene, Zone
from monitoring.facility.scenes import build_scene, setup_at
from vision.scene import Scene

if TYPE_CHECKING:
    from activities.services.footage.run import Run

LEARN_EVERY = timedelta(minutes=30)  # Of footage.
NEW_VERSION_EVERY = timedelta(days=1)
VERSIONS_KEPT = 8
_SAME_ZONE = 0.5  # The share of their union that two outlines have in common.


def gather(run: Run, is_last: bool) -> Scene | None:
    if run.is_cold or not (is_last or run.cursor - run.learned_at >= LEARN_EVERY):
        return None
    run.learned_at = run.cursor
    now = timezone.now()
    # Under an old set-up the camera may have pointed elsewhere.
    return run.analyser.learned() if run.setup == setup_at(run.camera, now) else None


def store(camera: Camera, given: Scene, taught: Scene) -> None:
    """Keep what a run learned on top of the scene that it was given."""
    current = _current(camera)
    if current and taught.learned.get("seconds", 0) < current.learned.get("seconds", 0):
        return  # A rerun from an old checkpoint has seen less of the room.
    _store_zones(camera, taught)
    if _merge(camera, given, taught) - {"seconds"}:
        jobs.ask_for(Job.Kind.ADAPT, camera.pk)


def adapt_camera(job: Job) -> None:
    from vision.people import adapt

    now = timezone.now()
    if camera := Camera.objects.filter(pk=job.subject).first():
        given = build_scene(camera, setup_at(camera, now), now)
        adapted = adapt(given)
        with jobs.fenced(job):
            _merge(camera, given, adapted)


def _merge(camera: Camera, given: Scene, result: Scene) -> set[str]:
    """Store only the keys that changed, as analysis and adaptation run side by side."""
    before, after, now = _own(given), _own(result), timezone.now()
    changes = {key: value for key, value in after.items() if before.get(key) != value}
    if not changes:
        return set()
    current = _current(camera)
    learned = (current.learned if current else before) | changes
    if current and now - current.start < NEW_VERSION_EVERY:
        camera.learned_scenes.filter(pk=current.pk).update(learned=learned)
    else:
        LearnedScene.objects.create(camera=camera, start=now, learned=learned)
        old = camera.learned_scenes.order_by("-start", "-pk").values_list("pk", flat=True)
        camera.learned_scenes.filter(pk__in=list(old[VERSIONS_KEPT:])).delete()
    return set(changes)


def _current(camera: Camera) -> LearnedScene | None:
    return camera.learned_scenes.order_by("start", "pk").last()


def _own(scene: Scene) -> dict[str, Any]:
    learned = scene.model_dump(mode="json", include={"learned"})["learned"]
    return {key: value for key, value in learned.items() if key != "rejected_zones"}


def _store_zones(camera: Camera, scene: Scene) -> None:
    """A zone that is learned again keeps its row, so a page that offers it stays valid."""
    plain = scene.model_dump(mode="json", include={"rest_zones", "walk_zones"})
    found = [(Zone.Kind.REST, zone) for zone in plain["rest_zones"] if not zone["confirmed"]]
    found += [(Zone.Kind.WALK, zone) for zone in plain["walk_zones"] if not zone["confirmed"]]
    zones = list(camera.zones.all())
    for kind, learned in found:
        shape = {"polygon": learned["polygon"], "holes": learned.get("holes", [])}
        alike = [z for z in zones if z.kind == kind and _alike(z.polygon, learned["polygon"])]
        if not alike:
            Zone.objects.create(camera=camera, kind=kind, **shape)
        elif not any(zone.rejected for zone in alike):
            zones.remove(alike[0])
            camera.zones.filter(pk=alike[0].pk, rejected=False).update(**shape)
    camera.zones.filter(pk__in=[zone.pk for zone in zones], rejected=False).delete()


def _alike(one: list[list[float]], other: list[list[float]]) -> bool:
    first, second = make_valid(Polygon(one)), make_valid(Polygon(other))
    return first.intersection(second).area > _SAME_ZONE * first.union(second).area
