"""Scores falls and postures on a folder of labelled footage, through the whole analyser.

    python -m benchmarks.people FOLDER [--runs NAME...] [--misses]

The two learned runs split each camera's clips in two, and learn each half's scene from the other.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path

from benchmarks.people.ablations import without_evidence, without_network
from benchmarks.people.copies import DEGRADATIONS, mirrored, write_copy
from benchmarks.people.footage import Clip, read_clips
from benchmarks.people.scoring import Score
from vision.analyser import Analyser
from vision.findings import Findings
from vision.people import adapt
from vision.scene import Scene, load_scene

ABLATIONS = {"no-evidence": without_evidence, "no-network": without_network}
LEARNED = ["learned", "no-transduction"]
RUNS = ["plain", *DEGRADATIONS, "no-zones", *ABLATIONS, *LEARNED]
CLIPS_TO_LEARN_FROM = 7


def analysed(video: Path, scene: Scene) -> Analyser:
    analyser = Analyser(scene)
    analyser.read(video)
    return analyser


def with_drawn_zones(clips: list[Clip], run: str) -> Iterator[tuple[Clip, Findings]]:
    with tempfile.TemporaryDirectory() as folder, ABLATIONS.get(run, nullcontext)():
        for clip in clips:
            scene = Scene() if run == "no-zones" else load_scene(clip.path.with_name("scene.json"))
            video = clip.path
            if run in DEGRADATIONS:
                video = write_copy(video, run, Path(folder, "copy.mp4"))
            yield clip, analysed(video, mirrored(scene) if run == "mirrored" else scene).take(True)


def with_learned_zones(clips: list[Clip], run: str) -> Iterator[tuple[Clip, Findings]]:
    for _, group in groupby(sorted(clips, key=lambda it: it.path), lambda it: it.path.parent):
        own = list(group)
        for half in range(2 * (len(own) >= CLIPS_TO_LEARN_FROM)):
            scene = Scene()
            for clip in own[half::2]:
                scene = analysed(clip.path, scene).learned()
            scene = adapt(scene) if run == "learned" else scene
            for clip in own[1 - half :: 2]:
                yield clip, analysed(clip.path, scene).take(final=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--misses", action="store_true", help="name each clip that went wrong")
    options = parser.parse_args()
    clips = read_clips(options.folder)
    print("run | falls found | quiet clips | postures | posture edits")
    for run in options.runs:
        score = Score()
        for clip, found in (with_learned_zones if run in LEARNED else with_drawn_zones)(clips, run):
            score.add(clip, found)
        print(
            " | ".join([run, *score.row()]),
            *score.misses * options.misses,
            sep="\n    ",
            flush=True,
        )


if __name__ == "__main__":
    main()
