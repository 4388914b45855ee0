"""Counts alarms in two hours joined from the quiet ends of clips, under changing light.

    python -m benchmarks.people.quiet FOLDER [--hours 2]

Each camera has an equal share of the time, and shows its clips without a fall one after another.
Between them the room is still, and its light drifts, is switched, or turns to infrared grey.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.people.footage import FPS, Clip, frames_of, read_clips
from vision.network import load_network
from vision.people import PeopleWatcher
from vision.scene import load_scene
from vision.video.frame import Frame

LIGHT_SECONDS, KEYFRAME_SECONDS = 40, 2
LONG_SIDE = 480


def relit(picture: np.ndarray, time: float) -> np.ndarray:
    """Daylight, a lamp at one side, dusk and infrared in turn, each drifting."""
    phase, age = divmod(time, LIGHT_SECONDS)
    gain = [1, 0.8, 0.4, 0.7][int(phase) % 4] * (1 - 0.2 * age / LIGHT_SECONDS)
    if phase % 4 == 1:
        lamp = cv2.resize(
            np.array([[[130, 150, 170], [50, 60, 70]]], np.uint8), picture.shape[1::-1]
        )
        picture = cv2.multiply(picture, lamp, scale=1 / 110)
    if phase % 4 == 3:
        picture = cv2.transform(picture, np.tile([0.1, 0.3, 0.6], (3, 1)))
    return cv2.convertScaleAbs(picture, alpha=gain)


def joined(clips: list[Clip], seconds: float, watcher: PeopleWatcher) -> Iterator[Frame]:
    for number, clip in enumerate(clips):
        start, end = (seconds * n / len(clips) for n in (number, number + 1))
        for frame in frames_of(clip.path):
            time, picture = start + frame.time, frame.picture(LONG_SIDE)
            yield Frame.of(time, relit(picture, time))
        while (time := time + (1 / FPS if watcher.restless else KEYFRAME_SECONDS)) < end:
            yield Frame.of(time, relit(picture, time))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hours", type=float, default=2)
    options = parser.parse_args()
    cameras = defaultdict(list)
    for clip in read_clips(options.folder):
        if clip.floor == "no":
            cameras[clip.path.parent].append(clip)
    falls = concerns = 0
    for camera, clips in cameras.items():
        watcher = PeopleWatcher(load_scene(camera / "scene.json"), load_network())
        for frame in joined(clips, options.hours * 3600 / len(cameras), watcher):
            watcher.see(frame)
        found = watcher.take(final=True)
        falls, concerns = falls + len(found.falls), concerns + len(found.concerns)
        for alarm in [*found.falls, *found.concerns]:
            print(camera.name, alarm, flush=True)
    print(f"{options.hours:g} hours, {len(cameras)} cameras: {falls} falls, {concerns} concerns")


if __name__ == "__main__":
    main()
