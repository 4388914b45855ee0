"""A camera's drawing as the editor sees it: one flat list of shapes."""

from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from pydantic import BaseModel, Field, TypeAdapter
from pydantic import ValidationError as NotShapes
from shapely import Polygon

from monitoring.accounts.models import User
from monitoring.facility.drawings import drawn, newest_setup, redraw, reject_zone, rest_zone
from monitoring.facility.models import Camera, CameraSetup, Zone
from vision.scene import Place, Ring, Scene, Slits, WalkZone

Kind = Literal["walk", "bed", "seat", "table", "mask", "table_line", "bed_line"]
LABELS: dict[Kind, str] = {
    "bed": "Bed",
    "seat": "Chair or sofa",
    "table": "Table",
    "table_line": "Table line",
    "bed_line": "Bed-edge line",
    "mask": "Privacy mask",
    "walk": "Walking zone",
}
RowId = Annotated[int, Field(gt=0, lt=2**63)]


class Shape(BaseModel):
    kind: Kind
    points: list[Place] = Field(min_length=2, max_length=2000)
    holes: list[Ring] = []
    name: str = Field(default="", max_length=60, pattern=r"^[^\x00]*$")
    confirmed: bool = True
    learned: RowId | None = None  # The Zone that this is, while nobody has confirmed it.
    replaces: RowId | None = None  # The Zone that this was confirmed from.
    rejected: bool = False

    @property
    def title(self) -> str:
        if self.learned:
            return "Learned walking zone" if self.kind == "walk" else "Learned rest zone"
        return self.name or LABELS[self.kind]

    @property
    def path(self) -> str:
        rings = (" ".join(f"{x:.4f},{y:.4f}" for x, y in one) for one in (self.points, *self.holes))
        return "".join(f"M{ring}Z" for ring in rings)

    @property
    def middle(self) -> list[str]:
        return [f"{sum(axis) / len(axis):.1%}" for axis in zip(*self.points, strict=True)]


Shapes = TypeAdapter(Annotated[list[Shape], Field(max_length=500)])


def shapes_of(camera: Camera, setup: CameraSetup | None) -> list[Shape]:
    """From the bottom layer to the top."""
    scene = drawn(setup)
    shapes = [Shape(kind="walk", points=one.polygon, holes=one.holes) for one in scene.walk_zones]
    for zone in camera.zones.filter(rejected=False).order_by("-kind", "pk"):
        if zone.kind == Zone.Kind.REST or not scene.walk_zones:
            kind: Kind = "seat" if zone.kind == Zone.Kind.REST else "walk"
            shapes.append(Shape(kind=kind, points=zone.polygon, holes=zone.holes, learned=zone.pk))
    for rest in scene.rest_zones:
        kind = "bed" if rest.is_bed else "seat"
        shapes.append(
            Shape(kind=kind, points=rest.polygon, name=rest.name, confirmed=rest.confirmed)
        )
    others: list[tuple[Kind, Any]] = [("mask", mask) for mask in scene.privacy_masks]
    others += [("table", scene.table), ("table_line", scene.slits.table)]
    others += [("bed_line", scene.slits.bed_edge)]
    return shapes + [Shape(kind=kind, points=points) for kind, points in others if points]


@transaction.atomic
def save_shapes(camera: Camera, text: str, user: User) -> CameraSetup:
    before = [shape.points for shape in shapes_of(camera, newest_setup(camera))]
    try:
        shapes = Shapes.validate_json(text)
        kept = [shape for shape in shapes if not (shape.learned or shape.rejected)]
        parts = _parts(kept)
        Scene(**parts)
    except NotShapes as error:
        raise ValidationError(f"The drawing is not valid: {error.errors()[0]['msg']}.") from error
    for shape in kept:
        if shape.points not in before:
            _check_outline(shape)
    rejected = [shape.learned or shape.replaces for shape in shapes if shape.rejected]
    for zone in camera.zones.filter(pk__in=filter(None, rejected)):
        reject_zone(zone, user)
    camera.zones.filter(pk__in=[shape.replaces for shape in kept if shape.replaces]).delete()
    return redraw(camera, user, "Saved the drawing", **parts)


def _parts(shapes: list[Shape]) -> dict[str, Any]:
    single: dict[str, Any] = {shape.kind: shape.points for shape in shapes}
    return {
        "rest_zones": [
            rest_zone(one.name, one.points, is_bed=one.kind == "bed", confirmed=one.confirmed)
            for one in shapes
            if one.kind in ("bed", "seat")
        ],
        "walk_zones": [
            WalkZone(polygon=one.points, holes=one.holes) for one in shapes if one.kind == "walk"
        ],
        "privacy_masks": [one.points for one in shapes if one.kind == "mask"],
        "table": single.get("table"),
        "slits": Slits(table=single.get("table_line"), bed_edge=single.get("bed_line")),
    }


def _check_outline(shape: Shape) -> None:
    if len(shape.points) == 2:
        if shape.points[0] == shape.points[1]:
            raise ValidationError(f"{shape.title}: its two ends are in the same place.")
    elif not Polygon(shape.points).is_valid:
        raise ValidationError(
            f"{shape.title}: its sides cross. Move its corners until they do not."
        )
