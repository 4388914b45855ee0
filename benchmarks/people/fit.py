"""Refits vision/people/shipped.npz: the probe's two heads, the SVM and its first examples.

    python -m benchmarks.people.fit FOLDER [--standing VIDEO...]

Only FOLDER's clips under the MIT or CC BY licence are used, and each must show one person.
Takes about 20 CPU minutes and 4 GB.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.random import Generator
from rich.progress import track

from benchmarks.people.fitting.examples import Lesson, lesson
from benchmarks.people.fitting.filmed import Still, backdrop, nobody, outline_stills, vary
from benchmarks.people.fitting.head import fit_body_head, fit_patch_head
from benchmarks.people.fitting.rendered import render
from benchmarks.people.fitting.starters import starters
from benchmarks.people.footage import Labelled, read_clips, read_spells
from vision.network import load_network
from vision.people import probe
from vision.people.transduction import fit_svm

FREE_LICENCES = {"MIT", "CC BY", "CC BY 4.0"}
FIRST, RENDERED, CLOSE, FILMED, EMPTY = 1500, 3500, 6000, 2000, 500  # Examples of each kind.
HELD_BACK = 700  # Of the close ones, for the SVM.
STANCE_SHARES = [0.3, 0.17, 0.2, 0.04, 0.29]
# Model-labelled stances, where the clips' own labels have a gap or lack the class.
FURTHER_STANCES = Path(__file__).parent / "fitting" / "stances.csv"


def labelled_videos(folder: Path, standing: list[Path]) -> list[tuple[Path, Labelled]]:
    with FURTHER_STANCES.open() as file:
        further = {row["name"]: read_spells(row["stances"]) for row in csv.DictReader(file)}
    clips = [clip for clip in read_clips(folder) if clip.licence in FREE_LICENCES]
    videos = [(clip.path, clip.postures + further.get(clip.path.stem, [])) for clip in clips]
    return videos + [(path, [("walk", 0, np.inf)]) for path in standing]


def filmed_lessons(
    random: Generator, stills: list[Still], backdrops: list[np.ndarray]
) -> list[Lesson]:
    network, stances = load_network(), [still.stance for still in stills]
    odds = np.array([STANCE_SHARES[probe.STANCES.index(it)] / stances.count(it) for it in stances])
    lessons = [lesson(random, nobody(random, stills), network) for _ in range(EMPTY)]
    for number in track(random.choice(len(stills), FILMED, p=odds / odds.sum()), "Filmed"):
        scenery = backdrops[random.integers(len(backdrops))] if random.random() < 0.4 else None
        lessons.append(lesson(random, vary(random, stills[number], scenery), network))
    return lessons


def write_shipped(random: Generator, heads: probe.Weights, held_back: list[Lesson]) -> None:
    examples, labels = map(np.array, zip(*starters(random, held_back, heads), strict=True))
    arrays = heads | {
        "examples": examples,
        "labels": labels,
        "classifier": fit_svm(examples, labels),
    }
    halved = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez_compressed(probe.SHIPPED, allow_pickle=False, **halved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--standing", nargs="*", type=Path, default=[], help="nobody sits or lies")
    options = parser.parse_args()
    videos = labelled_videos(options.folder, options.standing)
    if not videos:
        parser.error(f"no clip in {options.folder} has a licence that lets its fit be shipped")
    random, network = np.random.default_rng(0), load_network()

    def rendered(count: int, backdrops: list[np.ndarray], close: bool = False) -> list[Lesson]:
        numbers = track(range(count), "Rendered")
        return [lesson(random, render(random, backdrops, close), network) for _ in numbers]

    lessons = rendered(FIRST, [])
    first_head = fit_patch_head(random, lessons)
    stills = [it for video in videos for it in outline_stills(*video, network, first_head)]
    if not stills:
        parser.error("nobody was found in any labelled spell of those clips")
    backdrops = [backdrop(random, stills) for _ in range(600)]
    lessons += filmed_lessons(random, stills, backdrops) + rendered(RENDERED, backdrops)
    lessons += rendered(CLOSE, backdrops, close=True)
    heads = fit_patch_head(random, lessons[:-HELD_BACK])
    heads |= fit_body_head(random, lessons[:-HELD_BACK], heads)
    write_shipped(random, heads, lessons[-HELD_BACK:])


if __name__ == "__main__":
    main()
