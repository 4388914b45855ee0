"""Scores care activities and object spells on folders of day.mp4, scene.json and truth.json.

    python -m benchmarks.care FOLDER... [--variants NAME...] [--clutter CUTOUT.png...]

The care watcher runs alone, with no hint of where people are. The clutter and carer variants need
a day that starts with an empty room, and has someone at the table as its first activity starts.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from benchmarks.care_variants import Clutter, LingeringCarer, Variant, grey, half_size, picture_at
from vision.attention import Attention, AttentionState
from vision.care import CareWatcher
from vision.care.recogniser import Fusion, Recogniser
from vision.findings import UNKNOWN_OBJECT, Findings
from vision.network import load_network
from vision.scene import Scene, load_scene
from vision.video.frame import Frame

VARIANTS = ["fused", "filters", "half", "grey", "clutter", "carer"]
FILTERS_ALONE = Fusion(network=0, colour=0, filters=1, least=0.33, least_in_grey=0.33)
BUSY_STEP_SECONDS, QUIET_STEP_SECONDS = 0.19, 1.99
SAME_SPELL = 0.5  # Intersection over union, in time.

Row = dict[str, Any]


class Run:
    """One watcher, shown frames as the analyser would: densely only while something changes."""

    def __init__(self, scene: Scene, variant: Variant | None, fusion: Fusion | None) -> None:
        network = load_network()
        recogniser = Recogniser(scene.objects, network, fusion)
        self.watcher = CareWatcher(scene, network, recogniser=recogniser)
        self._variant, self._shown = variant, -np.inf

    def see(self, frame: Frame, busy: bool) -> None:
        busy = busy or self.watcher.restless
        if not busy and frame.time - self._shown < QUIET_STEP_SECONDS:
            return
        if self._variant:
            frame = Frame.of(frame.time, self._variant(frame.time, frame.picture(max(frame.size))))
        self.watcher.see(frame, np.zeros(frame.small.shape[:2], np.uint8))
        self._shown = frame.time


def make_variant(name: str, video: Path, scene: Scene, truth: Row, clutter: list[Path]) -> Any:
    if name == "clutter":
        return Clutter(picture_at(video, 0), scene.table or [], clutter)
    if name == "carer":
        visited = picture_at(video, truth["activities"][0]["start"])
        return LingeringCarer(picture_at(video, 0), visited, scene.table or [])
    return {"half": half_size, "grey": grey}.get(name)


def watch(folder: Path, truth: Row, names: list[str], clutter: list[Path]) -> dict[str, Findings]:
    scene, video = load_scene(folder / "scene.json"), folder / "day.mp4"
    runs = {
        name: Run(
            scene,
            make_variant(name, video, scene, truth, clutter),
            FILTERS_ALONE if name == "filters" else None,
        )
        for name in names
    }
    attention, last = Attention(AttentionState()), -np.inf
    with av.open(str(video)) as container:
        for source in container.decode(video=0):
            if source.time - last >= BUSY_STEP_SECONDS:
                frame, last = Frame(source.time, source), source.time
                busy = attention.note(frame, restless=False)
                for run in runs.values():
                    run.see(frame, busy)
    return {name: run.watcher.take(final=True) for name, run in runs.items()}


def unmatched(truth: list[Row], seen: list[Row]) -> tuple[list[Row], list[Row]]:
    """What was missed and what was invented, once the best overlaps have been paired off."""

    def agreement(pair: tuple[Row, Row]) -> float:
        starts, ends = ([row[edge] for row in pair] for edge in ("start", "end"))
        return (min(ends) - max(starts)) / max(max(ends) - min(starts), 1e-9)

    missed, invented = list(truth), list(seen)
    pairs = [(real, found) for real in truth for found in seen if real["name"] == found["name"]]
    for real, found in sorted(pairs, key=agreement, reverse=True):
        if agreement((real, found)) >= SAME_SPELL and real in missed and found in invented:
            missed.remove(real)
            invented.remove(found)
    return missed, invented


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument(
        "--clutter", nargs="+", type=Path, default=[], help="transparent pictures of strangers"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    names = [name for name in options.variants if name != "clutter" or options.clutter]
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for folder in options.folders:
        truth = json.loads((folder / "truth.json").read_text())
        possible = [name for name in names if truth["activities"] or name != "carer"]
        for name, found in watch(folder, truth, possible, options.clutter).items():
            for what in ("activities", "objects"):
                seen = [asdict(s) for s in getattr(found, what) if s.name != UNKNOWN_OBJECT]
                missed, invented = unmatched(truth[what], seen)
                counts[name, what].update(
                    real=len(truth[what]), missed=len(missed), invented=len(invented)
                )
                for fault, rows in (("missed", missed), ("invented", invented)):
                    for row in rows:
                        span = f"{row['start']:.0f}-{row['end']:.0f} s"
                        print(f"{folder.name}, {name}: {fault} {row['name']} {span}", flush=True)
    for (name, what), count in counts.items():
        found_count = f"{count['real'] - count['missed']}/{count['real']}"
        print(f"{name:8} {what:11} found {found_count}, invented {count['invented']}")


if __name__ == "__main__":
    main()
