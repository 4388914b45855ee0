"""The synthetic room's set-up, as a scene file with pictures of its objects."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Outline
from vision.scene import ActivityRule, EnrolledObject, RestZone, Scene, Slits
from vision.synthetic import room
from vision.synthetic.canvas import FOCAL_PX, fractions, project, turned
from vision.synthetic.script import Script
from vision.synthetic.table import Placing
from vision.synthetic.things import METRES, OBJECTS, SIDE, sprite

TIMEOUT_SECONDS = 20  # Scripts compress care that takes minutes into seconds.
_CROP_MARGIN = 1.35
KITS = {
    "blood_pressure": ["bp_monitor"],
    "glucose": ["glucometer"],
    "feeding": ["tray"],
    "hygiene": ["toilet_paper", "saline", "lotion"],
}


def _outline(corners: np.ndarray) -> Outline:
    places = fractions(corners)
    return [
        places[int(index)]
        for index in cv2.convexHull(np.array(places, np.float32), returnPoints=False).ravel()
    ]


def _box(x: room.Span, y: room.Span, z: room.Span) -> np.ndarray:
    return np.array(list(product(x, y, z)))


def room_scene() -> Scene:
    """The zones, table, slits and rules, without the objects, whose pictures need a folder."""
    chair = _box((-0.35, 0.35), (0.1, 1), (-0.35, 0.35)) @ turned(room.CHAIR_HEADING).T
    table_edge = fractions([(room.TABLE_X[1], room.TABLE_TOP + 0.04, z) for z in (1.95, 3.0)])
    bed_edge = fractions([(x, 0.45, room.BED_Z[0]) for x in room.BED_X])
    return Scene(
        rest_zones=[
            RestZone(name="bed", polygon=_outline(_box(room.BED_X, (0.3, 0.85), room.BED_Z))),
            RestZone(name="chair", polygon=_outline(chair + np.insert(room.CHAIR, 1, 0))),
        ],
        table=_outline(_box(room.TABLE_X, (room.TABLE_TOP, room.TABLE_TOP + 0.1), room.TABLE_Z)),
        slits=Slits(table=(table_edge[0], table_edge[1]), bed_edge=(bed_edge[0], bed_edge[1])),
        activities=[
            ActivityRule(
                name=name,
                objects=kit,
                min_objects=min(len(kit), 2),
                min_seconds=8,
                timeout_seconds=TIMEOUT_SECONDS,
                needs_bed_edge=name != "feeding",
            )
            for name, kit in KITS.items()
        ],
    )


def _photograph(name: str, spot: int) -> np.ndarray:
    script, placing = Script(light=0.9 + 0.08 * spot), Placing(name, spot, 0)
    script.table.placings.append(placing)
    column, row, distance = project([placing.centre])[0]
    zoom = METRES[name] * FOCAL_PX / distance / SIDE
    left, top, width, height = cv2.boundingRect((sprite(name)[..., 3] == 255).astype(np.uint8))
    centre = (column + (left + (width - SIDE) / 2) * zoom, row + (top + (height - SIDE) / 2) * zoom)
    size = (round(width * zoom * _CROP_MARGIN), round(height * zoom * _CROP_MARGIN))
    return cv2.getRectSubPix(script.picture(0), size, centre)


def write_scene(folder: Path) -> Path:
    """Write scene.json, and three pictures of each object under objects/."""
    (folder / "objects").mkdir(parents=True, exist_ok=True)
    objects = []
    for name in OBJECTS:
        pictures = [
            Path("objects", f"{name}_{spot + 1}.png") for spot in range(len(room.TABLE_SPOTS))
        ]
        for spot, picture in enumerate(pictures):
            cv2.imwrite(str(folder / picture), _photograph(name, spot))
        objects.append(EnrolledObject(name=name, pictures=pictures))
    scene = room_scene().model_copy(update={"objects": objects})
    path = folder / "scene.json"
    path.write_text(scene.model_dump_json(indent=1, exclude={"timezone", "learned"}))
    return path
