"""Cuts an object's picture from a frame. It is kept sharp, so it must not show anyone."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Q
from PIL import Image

from monitoring.accounts.access import Request
from monitoring.accounts.log import Action, record
from monitoring.facility.drawings import drawn, newest_setup
from monitoring.facility.models import Camera, Zone
from monitoring.facility.photos import SHORTEST_SIDE, shrunk
from monitoring.facility.scenes import setup_at
from monitoring.formatting import moment
from vision.geometry import Box, Outline
from vision.scene import Scene

LARGEST_SHARE = 0.1  # Of the picture.
TABLE_MARGIN = 0.08  # A bottle stands taller than the outline of the table under it.
PEOPLE_MARGIN = 0.01
PEOPLE_SECONDS = 1.0  # Silhouettes trail the frames a little.


def crop_object(request: Request, camera: Camera, when: datetime, box: Box) -> Image.Image:
    from activities.pictures import frames

    # Every drawing since counts, or rubbing out the bed or a mask would open it up.
    then = setup_at(camera, when)
    scenes = [
        drawn(one) for one in camera.setups.filter(Q(start__gte=when) | Q(pk=then and then.pk))
    ]
    if _touches(box, [mask for scene in scenes for mask in scene.privacy_masks]):
        raise ValidationError("The box touches a privacy mask.")
    clear = frames.may_view_clear(request, camera, when)
    if not clear:
        _check_table(camera, box)
        _check_people(camera, when, box, scenes)
    frame = frames.clear_frame(camera, when)
    if frame is None:
        raise ValidationError("There is no footage of that moment.")
    height, width = frame.shape[:2]
    left, top, right, bottom = (round(a * b) for a, b in zip(box, (width, height) * 2, strict=True))
    if min(right - left, bottom - top) < SHORTEST_SIDE:
        raise ValidationError("The box is too small. Drag it round the whole object.")
    summary = f"Cut an object’s picture from {camera}, {moment(when)}"
    action = Action.CLEAR_VIEW if clear else Action.CHANGE
    record(request.user, action, summary, unit_id=camera.room.unit_id)
    return shrunk(Image.fromarray(frame[top:bottom, left:right, ::-1]))


def _check_table(camera: Camera, box: Box) -> None:
    import shapely

    table, area = drawn(newest_setup(camera)).table, shapely.box(*box)
    if not table:
        raise ValidationError("Draw this camera’s table first: the box must lie on it.")
    outline = shapely.make_valid(shapely.Polygon(table))
    if not (outline.contains(area.centroid) and outline.buffer(TABLE_MARGIN).contains(area)):
        raise ValidationError("The box must lie on the table.")
    if area.area > LARGEST_SHARE:
        raise ValidationError("The box is too large. Drag it closely round the object.")


def _check_people(camera: Camera, when: datetime, box: Box, scenes: list[Scene]) -> None:
    from activities.pictures import reels

    # Someone lying still may not have been detected.
    resting = [zone.polygon for scene in scenes for zone in scene.rest_zones]
    learned = camera.zones.filter(kind=Zone.Kind.REST, rejected=False)
    if _touches(box, [*resting, *learned.values_list("polygon", flat=True)]):
        raise ValidationError("The box touches what is, or was, drawn as a bed or seat.")
    first, last = when.timestamp() - PEOPLE_SECONDS, when.timestamp() + PEOPLE_SECONDS
    film = reels.between(camera, first, last).between(first, last)
    if not film.shot_at(when.timestamp(), PEOPLE_SECONDS):
        raise ValidationError("That moment has not been analysed, so someone may be in the box.")
    people = [figure.outline for shot in film.shots for figure in shot.figures()]
    if _touches(box, people, PEOPLE_MARGIN):
        raise ValidationError("Someone is at the box. Choose a frame in which they stand clear.")


def _touches(box: Box, outlines: list[Outline], margin: float = 0) -> bool:
    import shapely

    shapes = [shapely.Polygon(one) if len(one) > 2 else shapely.MultiPoint(one) for one in outlines]
    return any(shapely.box(*box).distance(shapely.make_valid(one)) <= margin for one in shapes)
