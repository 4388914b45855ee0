"""A script of moves, its frames, its video file and its truth."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from vision.synthetic.actor import Actor
from vision.synthetic.body import LOOKS
from vision.synthetic.canvas import HEIGHT, WIDTH
from vision.synthetic.room import BED_TOP, BED_Z, empty_room
from vision.synthetic.table import Table
from vision.synthetic.things import METRES, sprite

FPS = 10
KEYFRAME_SECONDS = 2
NOISE_LEVELS = 1.6


class Script:
    """Lasts `seconds`, or until its last move ends. `light` is 1 by day and about 0.3 at night."""

    def __init__(self, seconds: float | None = None, light: float = 1.0, seed: int = 0) -> None:
        self.actors: list[Actor] = []
        self.table = Table()
        self._seconds, self._seed = seconds, seed
        self._lights = {0.0: light}
        self._activities: list[tuple[str, float, float]] = []

    @property
    def seconds(self) -> float:
        return self._seconds or max((actor.now for actor in self.actors), default=0)

    def person(self, look: str = "resident", at: str = "outside") -> Actor:
        """Add a resident, carer or visitor, standing at one of `PLACES` or else "in_bed"."""
        self.actors.append(Actor(LOOKS[look], at, self.table))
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
        room = empty_room()
        canvas = room.copy()
        bodies = [(actor, body) for actor in self.actors if (body := actor.body(time))]
        for _, body in bodies:
            on_bed = all(limb.end[1] > BED_TOP and limb.end[2] > BED_Z[0] for limb in body.limbs)
            body.cast_shadow(canvas, room, BED_TOP if on_bed else 0)
        for placing in sorted(self.table.standing(time), key=lambda placing: -placing.centre[2]):
            canvas.sprite(sprite(placing.name), placing.centre, METRES[placing.name])
        for actor, body in bodies:
            for limb in body.limbs:
                canvas.limb(limb)
            if name := self.table.carried(time, actor):
                canvas.sprite(sprite(name), body.hand, METRES[name])
        light = self._lights[max(switch for switch in self._lights if switch <= time)]
        # A lens is never perfectly sharp, which also smooths the limbs' edges.
        soft = cv2.GaussianBlur(canvas.colour, (3, 3), 0.55)
        return soft if light == 1 else cv2.convertScaleAbs(soft, alpha=light)

    def frames(
        self, start: float = 0, end: float | None = None
    ) -> Iterator[tuple[float, np.ndarray]]:
        """Each frame's time and BGR picture, with sensor noise."""
        grains = np.random.default_rng(self._seed).standard_normal((2 * HEIGHT, WIDTH), np.float32)
        noise = cv2.cvtColor(
            cv2.convertScaleAbs(grains, alpha=NOISE_LEVELS, beta=8), cv2.COLOR_GRAY2BGR
        )
        for index in range(round(start * FPS), round((self.seconds if end is None else end) * FPS)):
            rows = noise[index * 37 % HEIGHT :][:HEIGHT]
            yield index / FPS, cv2.addWeighted(self.picture(index / FPS), 1, rows, 1, -8)

    def render(self, path: Path, start: float = 0, end: float | None = None) -> Path:
        """Write the script, or a stretch of it, as H.264 in the container that the name implies."""
        interval = KEYFRAME_SECONDS * FPS
        options = {"preset": "ultrafast", "crf": "23", "g": str(interval), "threads": "1"}
        with av.open(str(path), "w") as container:
            stream = container.add_stream("libx264", rate=FPS, options=options)
            stream.width, stream.height = WIDTH, HEIGHT
            for _, picture in self.frames(start, end):
                planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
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
