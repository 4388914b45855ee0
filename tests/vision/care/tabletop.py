"""A table seen close up, with things and people placed at will, played to a care watcher."""

import cv2
import numpy as np

from vision.care import CareState, CareWatcher
from vision.findings import UNKNOWN_OBJECT, Findings
from vision.network import load_network
from vision.scene import ActivityRule, EnrolledObject, Scene
from vision.state import pack, unpack
from vision.synthetic.things import sprite
from vision.video.frame import Frame

WIDTH, HEIGHT = 400, 300
LEFT, MIDDLE, RIGHT = (115, 160), (200, 150), (285, 165)
SIDES = {"bp_monitor": 64, "saline": 70, "tray": 96, "lotion": 60, "glucometer": 56}
ENROLLED = ("bp_monitor", "saline", "tray")
TABLE_COLOUR = (120, 155, 185)


def empty_room():
    picture = np.full((HEIGHT, WIDTH, 3), (190, 185, 180), np.uint8)
    cv2.rectangle(picture, (60, 90), (340, 226), (50, 65, 90), -1)
    return cv2.rectangle(picture, (60, 90), (340, 220), TABLE_COLOUR, -1)


def draw(picture, name, place, turn=0):
    image, side = sprite(name), SIDES[name]
    image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32)
    image[..., 3] /= image[..., 3].max()
    move = cv2.getRotationMatrix2D((side / 2, side / 2), turn, 1)
    move[:, 2] += np.array(place) - side / 2
    layer = cv2.warpAffine(image, move, (WIDTH, HEIGHT))
    picture[:] = picture * (1 - layer[..., 3:]) + layer[..., :3]
    return picture


def write_scene(folder):
    objects = []
    for name in ENROLLED:
        paths = [folder / f"{name}_{turn}.png" for turn in (-12, 15)]
        for path, turn in zip(paths, (-12, 15), strict=True):
            side = SIDES[name] + 16
            picture = draw(empty_room(), name, MIDDLE, turn)
            cv2.imwrite(str(path), cv2.getRectSubPix(picture, (side, side), MIDDLE))
        objects.append(EnrolledObject(name=name, pictures=paths))
    return Scene(
        table=[(0.15, 0.3), (0.85, 0.3), (0.85, 0.73), (0.15, 0.73)],
        objects=objects,
        activities=[
            ActivityRule(name=name, objects=[thing], min_seconds=5, timeout_seconds=30)
            for name, thing in (("blood_pressure", "bp_monitor"), ("feeding", "tray"))
        ],
    )


class Tabletop:
    def __init__(self, scene, things=(), start=0.0, grey=False, resuming=False):
        self.scene, self.time, self.grey, self.resuming = scene, start, grey, resuming
        self.things = dict(things)  # Name by place.
        self.stains, self.specks, self.light = [], [], 1.0
        self.cover = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.watcher, self.found = CareWatcher(scene, load_network()), Findings()

    def wait(self, seconds, person=None, tunic=(150, 90, 40), step=0.5):
        """`person` is the column at which someone stands, between the camera and the table."""
        table = empty_room()
        for place, name in self.things.items():
            draw(table, name, place)
        for place in self.stains:
            cv2.circle(table, place, 11, (235, 235, 235), -1)
        for place in self.specks:
            cv2.circle(table, place, 5, (90, 90, 200), -1)
        for _ in range(round(seconds / step)):
            picture = table.copy()
            if person is not None:
                cv2.rectangle(picture, (person - 48, 95), (person + 48, HEIGHT), tunic, -1)
                nod = round(5 * np.sin(self.time * 4))
                cv2.circle(picture, (person + nod, 68), 27, (40, 45, 60), -1)
            picture = cv2.convertScaleAbs(cv2.GaussianBlur(picture, (3, 3), 0), alpha=self.light)
            if self.grey:
                picture = cv2.cvtColor(
                    cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR
                )
            frame = Frame.of(self.time, picture)
            self.watcher.see(frame, cv2.resize(self.cover, frame.small.shape[1::-1]))
            self.time += step
        if self.resuming:
            state = unpack(pack(self.watcher.state), CareState)
            self.watcher = CareWatcher(self.scene, load_network(), state)
        return self

    def visit(self, place, name=None):
        """In 5 s someone hides a place, leaves `name` there or clears it, and goes."""
        self.wait(1, person=place[0])
        self.things.pop(place, None)
        self.things |= {place: name} if name else {}
        return self.wait(1, person=place[0]).wait(3)

    def finish(self):
        self.found = self.watcher.take(final=True)
        return self

    def spells(self, known=True):
        rows = [it for it in self.found.objects if (it.name != UNKNOWN_OBJECT) == known]
        return sorted((it.name, round(it.start), round(it.end)) for it in rows)

    def actions(self):
        return [s.action for it in self.found.activities + self.found.handlings for s in it.steps]
