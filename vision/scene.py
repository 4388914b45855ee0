"""A camera's set-up, and the scene file that holds it."""

from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from vision.errors import BadScene

MAX_SCENE_BYTES = 5_000_000

Fraction = Annotated[float, Field(ge=0, le=1)]
Place = tuple[Fraction, Fraction]
Ring = Annotated[list[Place], Field(min_length=3, max_length=2000)]
Name = Annotated[str, Field(min_length=1, max_length=60)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Part(BaseModel):
    # A misspelt "rest_zones" would turn every night in bed into a fall, so it must not pass.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class RestZone(Part):
    name: Name = "rest"
    polygon: Ring
    confirmed: bool = True  # False for a learned zone that no person has looked at yet.

    @property
    def is_bed(self) -> bool:
        return "bed" in self.name.casefold().replace("_", " ").replace("-", " ").split()


class WalkZone(Part):
    polygon: Ring
    holes: list[Ring] = []
    confirmed: bool = True  # False for a learned one.


class Slits(Part):
    table: tuple[Place, Place] | None = None
    bed_edge: tuple[Place, Place] | None = None


class EnrolledObject(Part):
    name: Name
    pictures: list[Path] = Field(min_length=1, max_length=50)


class ActivityRule(Part):
    name: Name
    objects: list[Name] = Field(min_length=1)
    min_objects: int = Field(default=1, ge=1)
    min_appearances: int = Field(default=2, ge=1)
    min_seconds: Seconds = 15
    timeout_seconds: Seconds = 600
    needs_bed_edge: bool = False


class Scene(Part):
    timezone: ZoneInfo | None = None
    residents: int = Field(default=1, ge=0, le=20)  # More people in view than this make a visit.
    rest_zones: list[RestZone] = Field(default=[], max_length=100)
    walk_zones: list[WalkZone] = Field(default=[], max_length=200)
    privacy_masks: list[Ring] = Field(default=[], max_length=100)
    table: Ring | None = None
    slits: Slits = Slits()
    objects: list[EnrolledObject] = Field(default=[], max_length=100)
    activities: list[ActivityRule] = Field(default=[], max_length=100)
    learned: dict[str, Any] = {}  # Written by `wardlight learn`; see vision.people.

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        for kind in ("objects", "activities"):
            names = [part.name for part in getattr(self, kind)]
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"{kind} names {repeated[0]!r} twice")
        return self


def parse_scene(text: bytes) -> Scene:
    """Read a scene file's content. Its picture paths are left as written."""
    if len(text) > MAX_SCENE_BYTES:
        raise BadScene(f"A scene file may hold {MAX_SCENE_BYTES // 1_000_000} MB at most.")
    try:
        return Scene.model_validate_json(text.decode("utf-8-sig", errors="replace"))
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'the file'}: {fault['msg']}"
            for fault in error.errors()[:5]
        ]
        raise BadScene(f"The scene is not valid. {'; '.join(faults)}.") from error


def load_scene(path: Path) -> Scene:
    """Read a scene file, and resolve its picture paths against its folder."""
    try:
        with path.open("rb") as file:
            scene = parse_scene(file.read(MAX_SCENE_BYTES + 1))
    except OSError as error:
        raise BadScene(f"Cannot read the scene file {path}: {error.strerror}.") from error
    objects = [
        EnrolledObject(name=thing.name, pictures=[path.parent / name for name in thing.pictures])
        for thing in scene.objects
    ]
    return scene.model_copy(update={"objects": objects})
