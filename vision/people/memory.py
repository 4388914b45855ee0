"""What has been learned about one camera's room, and its form in a scene's `learned`."""

from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vision.errors import BadScene
from vision.geometry import Outline
from vision.people.features import FEATURES
from vision.people.floor import COLUMNS, ROWS, Floor
from vision.people.probe import STANCES, shipped
from vision.people.transduction import transduce
from vision.scene import RestZone, Ring, Scene

MOST_SAMPLES, FEWEST_SAMPLES = 300, 30

Row = Annotated[int, Field(ge=0, lt=ROWS)]
Column = Annotated[int, Field(ge=0, lt=COLUMNS)]
Sample = Annotated[list[float], Field(min_length=FEATURES, max_length=FEATURES)]
Weights = Annotated[list[float], Field(min_length=len(STANCES), max_length=len(STANCES))]
Classifier = Annotated[list[Weights], Field(min_length=FEATURES + 1, max_length=FEATURES + 1)]


class Learned(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    seconds: float = 0
    floor: list[tuple[Row, Column, float, float, int, float]] = []  # Head, count and last use.
    samples: list[Sample] = Field([], max_length=MOST_SAMPLES)
    classifier: Classifier | None = None
    rejected_zones: list[Ring] = []

    @classmethod
    def of(cls, scene: Scene) -> Self:
        try:
            return cls.model_validate(scene.learned)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise BadScene(f"The scene's learned.{place} is damaged: learn it again.") from error


@dataclass
class Memory:
    clock: float = 0  # Seconds of footage seen, over all recordings.
    floor: Floor = field(default_factory=Floor)
    seats: list[Outline] = field(default_factory=list)  # The learned rest zones.
    samples: np.ndarray = field(default_factory=lambda: np.zeros((0, FEATURES), np.float16))
    sampled: int = 0

    @classmethod
    def of(cls, scene: Scene) -> Self:
        learned = Learned.of(scene)
        memory = cls(
            clock=learned.seconds,
            seats=[zone.polygon for zone in scene.rest_zones if not zone.confirmed],
            samples=np.array(learned.samples, np.float16).reshape(-1, FEATURES),
        )
        floor = memory.floor
        for row, column, x, y, count, stamp in learned.floor:
            floor.heads[row, column] = x, y
            floor.counts[row, column], floor.stamps[row, column] = count, stamp
        floor.refine(memory.clock)
        return memory

    def sample(self, features: np.ndarray) -> None:
        """Keep an unlabelled sample. Once there are enough, it replaces an arbitrary one."""
        self.sampled += 1
        if len(self.samples) < MOST_SAMPLES:
            self.samples = np.vstack([self.samples, features.astype(np.float16)])
        else:
            self.samples[(int(self.clock) + 7 * self.sampled) % MOST_SAMPLES] = features

    def written_into(self, scene: Scene, seats: list[Outline]) -> Scene:
        floor = self.floor
        blocks = [
            [
                *block,
                *floor.heads[*block].round(3).tolist(),
                int(floor.counts[*block]),
                round(floor.stamps[*block]),
            ]
            for block in np.argwhere(floor.counts).tolist()
        ]
        samples = self.samples.astype(float).round(2).tolist()
        learned = {"seconds": round(self.clock, 1), "floor": blocks, "samples": samples}
        zones = [zone for zone in scene.rest_zones if zone.confirmed]
        zones += [RestZone(polygon=ring, confirmed=False) for ring in seats]
        update = {
            "walk_zones": [zone for zone in scene.walk_zones if zone.confirmed] or floor.zones(),
            "rest_zones": zones,
            "learned": scene.learned | learned,
        }
        return scene.model_copy(update=update)


def classifier_of(scene: Scene) -> np.ndarray:
    adapted = Learned.of(scene).classifier
    return shipped()["classifier"] if adapted is None else np.array(adapted)


def adapt(scene: Scene) -> Scene:
    """Fit the classifier to the camera's samples: always from the shipped one, lest it drift."""
    samples = np.array(Learned.of(scene).samples)
    if len(samples) < FEWEST_SAMPLES:
        return scene
    start, examples, labels = (shipped()[name] for name in ("classifier", "examples", "labels"))
    adapted = transduce(start, examples, labels, samples)
    classifier = None if adapted is start else adapted.round(4).tolist()
    return scene.model_copy(update={"learned": scene.learned | {"classifier": classifier}})
