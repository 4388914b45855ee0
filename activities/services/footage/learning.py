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
ADAPT_EVERY = timedelta(hours=6)  # Each adaptation starts a new version.
VERSIONS_KEPT = 8
_SAME_ZONE = 0.5  # The share of their union that two outlines have in common.


def gather(run: "Run", is_last: bool) -> Scene | None:
    if run.is_cold or not (is_last or run.cursor - run.learned_at >= LEARN_EVERY):
        return None
    run.learned_at = run.cursor
    now = timezone.now()
    # Under an old set-up the camera may have pointed elsewhere.
    return run.analyser.learned() if run.setup == setup_at(run.camera, now) else None


def store(camera: Camera, scene: Scene) -> None:
    _store_zones(camera, scene)
    learned, now = _own(scene), timezone.now()
    current = _current(camera)
    if not learned or (current and current.learned == learned):
        return
    if current and now - current.start < ADAPT_EVERY:
        camera.learned_scenes.filter(pk=current.pk).update(learned=learned)
        return
    LearnedScene.objects.create(camera=camera, start=now, learned=learned)
    old = camera.learned_scenes.order_by("-start", "-pk").values_list("pk", flat=True)
    camera.learned_scenes.filter(pk__in=list(old[VERSIONS_KEPT:])).delete()
    jobs.ask_for(Job.Kind.ADAPT, camera.pk)


def adapt_camera(job: Job) -> None:
    from vision.people import adapt

    camera, now = Camera.objects.filter(pk=job.subject).first(), timezone.now()
    if not camera:
        return
    scene = build_scene(camera, setup_at(camera, now), now)
    before, after = _own(scene), _own(adapt(scene))
    changes = {key: value for key, value in after.items() if before.get(key) != value}
    with jobs.fenced(job):
        if changes and (current := _current(camera)):  # Footage may have taught more meanwhile.
            LearnedScene.objects.create(camera=camera, start=now, learned=current.learned | changes)


def _current(camera: Camera) -> LearnedScene | None:
    return camera.learned_scenes.order_by("start", "pk").last()


def _own(scene: Scene) -> dict[str, Any]:
    learned = scene.model_dump(mode="json", include={"learned"})["learned"]
    return {key: value for key, value in learned.items() if key != "rejected_zones"}


def _store_zones(camera: Camera, scene: Scene) -> None:
    """A zone that is learned again keeps its row, so a page that offers it stays valid."""
    plain = scene.model_dump(mode="json", include={"rest_zones", "walk_zones"})
    found = [(Zone.Kind.REST, zone) for zone in plain["rest_zones"] if not zone["confirmed"]]
    found += [(Zone.Kind.WALK, zone) for zone in plain["walk_zones"]]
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
