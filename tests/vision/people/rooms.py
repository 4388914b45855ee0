"""Shows the watcher a synthetic room as the analyser would: densely only while it changes."""

from functools import cache

import cv2
import numpy as np

from vision.network import load_network
from vision.people import PeopleWatcher
from vision.synthetic import Script, room_scene
from vision.video.frame import Frame


class CountingNetwork:
    """The real network, which remembers its answers because many tests begin alike."""

    def __init__(self):
        self.looks = 0

    def describe(self, picture, rows, columns):
        self.looks += 1
        return _describe(picture.tobytes(), picture.shape, rows, columns)


@cache
def _describe(pixels, shape, rows, columns):
    return load_network().describe(np.frombuffer(pixels, np.uint8).reshape(shape), rows, columns)


def watcher_of(scene=None, state=None, network=None):
    return PeopleWatcher(scene or room_scene(), network or CountingNetwork(), state)


def show(watcher, script, start=0, end=None, change=lambda time, picture: picture):
    for step in range(round(start * 5), round((end or script.seconds) * 5)):
        time = step / 5
        watcher.see(Frame.of(time, change(time, script.picture(time))))
    return watcher


def hold(watcher, picture, start, end):
    """A still room, of which the watcher sees keyframes unless it asks for more."""
    time = start
    while time < end:
        watcher.see(Frame.of(time, picture))
        time += 0.2 if watcher.restless else 2
    return watcher


def watch(script, scene=None, **options):
    return show(watcher_of(scene), script, **options).take(final=True)


def falling(after=5, light=1.0):
    """The resident starts in the room, and is on the floor from 2.5 s."""
    script = Script(light=light)
    return script, script.person(at="floor").wait(1.5).fall().wait(after)


def infrared(picture):
    return cv2.transform(picture, np.tile([0.05, 0.15, 0.35], (3, 1)))


def sequence(spells, what):
    return [getattr(spell, what) for spell in sorted(spells, key=lambda spell: spell.start)]
