"""Which objects stand on the table when, and who carries them meanwhile."""

import math
from dataclasses import dataclass

import numpy as np

from vision.synthetic.room import TABLE_SPOTS, TABLE_TOP
from vision.synthetic.things import METRES, OBJECTS

CARRIED_SECONDS = 8  # Before an object is put down, and after it is taken.


@dataclass
class Placing:
    name: str
    spot: int
    start: float
    bringer: object = None
    end: float = math.inf
    taker: object = None

    @property
    def centre(self) -> np.ndarray:
        x, z = TABLE_SPOTS[self.spot]
        return np.array(
            [x, TABLE_TOP + (0.03 if self.name == "tray" else METRES[self.name] / 4), z]
        )


class Table:
    def __init__(self) -> None:
        self.placings: list[Placing] = []

    def put(self, name: str, time: float, bringer: object = None) -> np.ndarray:
        if name not in OBJECTS:
            raise ValueError(f"There is no {name!r}. The objects are {', '.join(OBJECTS)}.")
        taken = {placing.spot for placing in self.placings if placing.end > time}
        free = [spot for spot in range(len(TABLE_SPOTS)) if spot not in taken]
        if not free:
            raise ValueError(f"The table is full: it holds {len(TABLE_SPOTS)} objects.")
        self.placings.append(Placing(name, free[0], time, bringer))
        return self.placings[-1].centre

    def take(self, name: str, time: float, taker: object) -> np.ndarray:
        for placing in self.standing(time):
            if placing.name == name:
                placing.end, placing.taker = time, taker
                return placing.centre
        raise ValueError(f"No {name} is on the table at {time:.1f} s.")

    def standing(self, time: float) -> list[Placing]:
        return [placing for placing in self.placings if placing.start <= time < placing.end]

    def carried(self, time: float, person: object) -> str | None:
        """The object in someone's hand: the next to be put down, or else the last one taken."""
        standing = [placing.name for placing in self.standing(time)]
        coming = [
            placing.name
            for placing in self.placings
            if placing.bringer is person and 0 < placing.start - time < CARRIED_SECONDS
        ]
        going = [
            placing.name
            for placing in self.placings
            if placing.taker is person and 0 <= time - placing.end < CARRIED_SECONDS
        ]
        return next((name for name in coming + going[::-1] if name not in standing), None)
