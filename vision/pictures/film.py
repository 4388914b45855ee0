"""What is kept of footage, so that masked pictures can be drawn without it."""

import base64
import json
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.findings import Figure, Findings, Glimpse
from vision.pictures.masking import impression
from vision.video.frame import Frame

REACH_SECONDS = 3.0  # A quiet room is looked at only this often, so a shot stands in for so long.
_IMPRESSION_SECONDS = 1.0
_CHANGED_LEVELS = 14
_GRID = 500  # Outlines are kept in whole steps of the picture's side.


class Shot(NamedTuple):
    """A time through which the masked picture stays the same."""

    start: float
    end: float
    room: str  # An impression, as base64 of WebP.
    people: list[list[Any]]

    def impression(self) -> np.ndarray:
        data = np.frombuffer(base64.b64decode(self.room), np.uint8)
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))

    def figures(self) -> list[Figure]:
        return [
            Figure(
                person=person,
                posture=posture,
                fallen=fallen,
                outline=[(x / _GRID, y / _GRID) for x, y in zip(xy[::2], xy[1::2], strict=True)],
            )
            for person, posture, fallen, xy in self.people
        ]


@dataclass
class Film:
    shots: list[Shot] = field(default_factory=list)
    slits: list[list[float]] = field(default_factory=list)  # Time, table and bed edge.

    @classmethod
    def join(cls, films: Iterable[Film]) -> Film:
        whole = cls()
        for film in films:
            whole.shots += film.shots
            whole.slits += film.slits
        shots: list[Shot] = []
        for shot in sorted(whole.shots, key=lambda shot: shot.start):
            if shots and shot[2:] == shots[-1][2:] and shot.start - shots[-1].end < 0.01:
                shots[-1] = shots[-1]._replace(end=shot.end)
            else:
                shots.append(shot)
        return cls(shots, sorted(whole.slits))

    def between(self, start: float, end: float) -> Film:
        return Film(
            [
                shot._replace(start=max(shot.start, start), end=min(shot.end, end))
                for shot in self.shots
                if min(shot.end, end) > max(shot.start, start)
            ],
            [sample for sample in self.slits if start <= sample[0] < end],
        )

    def shot_at(self, time: float, reach: float = REACH_SECONDS) -> Shot | None:
        """The shot that holds the time, or else the nearest within reach."""
        index = bisect_right(self.shots, time, key=lambda shot: shot.start)
        near = self.shots[max(index - 1, 0) : index + 1]
        distances = [max(shot.start - time, time - shot.end, 0) for shot in near]
        if near and min(distances) <= reach:
            return near[distances.index(min(distances))]
        return None

    def glimpses(self) -> list[Glimpse]:
        firsts = (next(shots) for _, shots in groupby(self.shots, key=lambda shot: shot.people))
        return [Glimpse(time=shot.start, figures=shot.figures()) for shot in firsts]

    def pack(self) -> bytes:
        rooms = {room: index for index, room in enumerate({shot.room: 0 for shot in self.shots})}
        shots = [(shot.start, shot.end, rooms[shot.room], shot.people) for shot in self.shots]
        text = json.dumps([list(rooms), shots, self.slits], separators=(",", ":"))
        return zlib.compress(text.encode())

    @classmethod
    def unpack(cls, data: bytes) -> Film:
        rooms, shots, slits = json.loads(zlib.decompress(data))
        return cls([Shot(start, end, rooms[room], who) for start, end, room, who in shots], slits)


class FilmMaker:
    """Sees the frames that the analyser sees, and keeps an impression whenever the room changes."""

    def __init__(self) -> None:
        self._seen: list[tuple[float, str]] = []
        self._room = ""
        self._cells = np.zeros((0, 0), np.uint8)
        self._looked = -np.inf

    def see(self, frame: Frame) -> None:
        if abs(frame.time - self._looked) >= _IMPRESSION_SECONDS:
            self._looked, cells = frame.time, impression(frame.small)
            same_shape = cells.shape == self._cells.shape
            if not same_shape or cv2.norm(cells, self._cells, cv2.NORM_INF) > _CHANGED_LEVELS:
                encoded = cv2.imencode(".webp", cells, [cv2.IMWRITE_WEBP_QUALITY, 60])[1]
                self._cells, self._room = cells, base64.b64encode(encoded.tobytes()).decode()
        self._seen.append((frame.time, self._room))

    def take(self, findings: Findings, figures: Sequence[Figure] = ()) -> Film:
        """The film since the last call. `figures` are those in view before the first glimpse."""
        seen, self._seen = self._seen, []
        glimpses = [Glimpse(time=-np.inf, figures=list(figures))]
        glimpses += sorted(findings.glimpses, key=lambda glimpse: glimpse.time)
        times = [glimpse.time for glimpse in glimpses]
        people = [[_plain(figure) for figure in glimpse.figures] for glimpse in glimpses]
        shots = []
        for (time, room), (following, _) in zip(seen, [*seen[1:], (np.inf, "")], strict=False):
            end = min(following, time + REACH_SECONDS)
            shots.append(Shot(time, end, room, people[bisect_right(times, time) - 1]))
        slits = [
            [sample.time, round(float(sample.table), 2), round(float(sample.bed_edge), 2)]
            for sample in findings.slit_samples
        ]
        return Film.join([Film(shots, slits)])


def _plain(figure: Figure) -> list[Any]:
    xy = [round(value * _GRID) for point in figure.outline for value in point]
    return [int(figure.person), figure.posture, bool(figure.fallen), xy]
