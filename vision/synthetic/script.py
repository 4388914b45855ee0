"""A script of moves, its frames, its video file and its truth."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import av
import cv2
import numpy as np

from vision.synthetic.actor import Actor
from vision.synthetic.aids import Stand, draw_mat, wheelchair
from vision.synthetic.body import LOOKS, Body
from vision.synthetic.canvas import HEIGHT, WIDTH, Canvas
from vision.synthetic.room import empty_room
from vision.synthetic.table import Table
from vision.synthetic.things import METRES, sprite

FPS = 10
KEYFRAME_SECONDS = 2
NOISE_LEVELS = 1.6

Thing = tuple[str, tuple[float, ...]]  # An object's name, and its centre.


class Contents(NamedTuple):
    bodies: tuple[Body, ...]
    things: tuple[Thing, ...]
    wheelchairs: tuple[Stand, ...]
    mat: bool
    light: float


@lru_cache(maxsize=1)
def _room_with(bodies: tuple[Body, ...], mat: bool) -> Canvas:
    """People who lie keep still, so they are drawn once."""
    canvas = empty_room().copy()
    if mat:
        draw_mat(canvas)
    for body in bodies:
        body.cast_shadow(canvas)
        body.draw(canvas)
    return canvas


@lru_cache(maxsize=1)
def _picture(contents: Contents) -> np.ndarray:
    bodies, things, wheelchairs, mat, light = contents
    canvas = _room_with(tuple(body for body in bodies if body.is_lying), mat).copy()
    upright = [body for body in bodies if not body.is_lying]
    for body in upright:
        body.cast_shadow(canvas)
    for body in upright:
        body.draw(canvas)
    for stand in wheelchairs:
        for limb in wheelchair(stand):
            canvas.limb(limb)
    for name, centre in things:
        canvas.sprite(sprite(name), centre, METRES[name])
    # A lens is never perfectly sharp, which also smooths the limbs' edges.
    soft = cv2.GaussianBlur(canvas.colour, (3, 3), 0.55)
    return soft if light == 1 else cv2.convertScaleAbs(soft, alpha=light)


class Script:
    """Lasts `seconds`, or until its last move ends. `light` is 1 by day and about 0.3 at night."""

    def __init__(
        self, seconds: float | None = None, light: float = 1.0, seed: int = 0, mat: bool = False
    ) -> None:
        self.actors: list[Actor] = []
        self.table = Table()
        self._seconds, self._seed, self._mat = seconds, seed, mat
        self._lights = {0.0: light}
        self._activities: list[tuple[str, float, float]] = []

    @property
    def seconds(self) -> float:
        return self._seconds or max((actor.now for actor in self.actors), default=0)

    def person(self, look: str = "resident", at: str = "outside", wheeled: bool = False) -> Actor:
        """Add a resident, carer or visitor, standing at one of `PLACES` or else "in_bed"."""
        self.actors.append(Actor(LOOKS[look], at, self.table, wheeled))
        return self.actors[-1]

    def switch_light(self, time: float, light: float) -> None:
        self._lights[time] = light

    def label(self, activity: str, since: float) -> None:
        """Note in the truth that the objects handled since then were used for this activity."""
        times = [
            time
            for placing in self.table.placings
            for time in (placing.start, placing.end)
            if since <= time < np.inf
        ]
        self._activities.append((activity, min(times), max(times)))

    def picture(self, time: float) -> np.ndarray:
        """The room at one moment in BGR, free of noise."""
        return _picture(self._contents(time)).copy()

    def _contents(self, time: float) -> Contents:
        bodies = {actor: body for actor in self.actors if (body := actor.body(time))}
        standing = sorted(self.table.standing(time), key=lambda placing: -placing.centre[2])
        things = [(placing.name, tuple(placing.centre)) for placing in standing]
        for actor, body in bodies.items():
            if name := self.table.carried(time, actor):
                things.append((name, tuple(body.hand)))
        light = self._lights[max(switch for switch in self._lights if switch <= time)]
        stands = [stand for actor in self.actors if (stand := actor.wheelchair(time))]
        return Contents(tuple(bodies.values()), tuple(things), tuple(stands), self._mat, light)

    def frames(
        self, start: float = 0, end: float | None = None
    ) -> Iterator[tuple[float, np.ndarray]]:
        """Each frame's time and BGR picture, with sensor noise."""
        grains = np.random.default_rng(self._seed).standard_normal((2 * HEIGHT, WIDTH), np.float32)
        noise = cv2.cvtColor(
            cv2.convertScaleAbs(grains, alpha=NOISE_LEVELS, beta=4), cv2.COLOR_GRAY2BGR
        )
        for index in range(round(start * FPS), round((self.seconds if end is None else end) * FPS)):
            rows = noise[index * 37 % HEIGHT :][:HEIGHT]
            yield index / FPS, cv2.add(_picture(self._contents(index / FPS)), rows)

    def render(self, path: Path, start: float = 0, end: float | None = None) -> Path:
        """Write the script, or a stretch of it, as H.264 in the container that the name implies."""
        interval = KEYFRAME_SECONDS * FPS
        options = {"preset": "ultrafast", "crf": "23", "g": str(interval), "threads": "1"}
        with av.open(str(path), "w") as container:
            stream = container.add_stream("libx264", rate=FPS, options=options)
            stream.cctx.width, stream.cctx.height = WIDTH, HEIGHT
            for _, picture in self.frames(start, end):
                planes: np.ndarray = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
            container.mux(stream.encode())
        return path

    def truth(self) -> dict[str, Any]:
        """What happens, in the form that `wardlight analyse --json` prints."""

        def spell(start: float, end: float, **what: object) -> dict[str, object]:
            return {**what, "start": round(start, 1), "end": round(min(end, self.seconds), 1)}

        postures, falls = [], []
        for person, actor in enumerate(self.actors, 1):
            actor.wait_until(self.seconds)
            for posture, group in groupby(actor.moves, key=lambda move: move.posture):
                moves = list(group)
                if posture:
                    postures.append(
                        spell(moves[0].start, moves[-1].end, person=person, posture=posture)
                    )
            falls += [spell(start, end, person=person) for start, end in actor.falls]
        return {
            "seconds": round(self.seconds, 1),
            "postures": postures,
            "falls": falls,
            "objects": [spell(it.start, it.end, name=it.name) for it in self.table.placings],
            "activities": [spell(start, end, name=name) for name, start, end in self._activities],
        }
