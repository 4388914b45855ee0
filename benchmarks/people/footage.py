"""A folder of labelled footage: `labels.csv`, and a folder for each camera with its scene."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av

from vision.video.frame import Frame

FPS = 5

Labelled = list[tuple[str, float, float]]


@dataclass(frozen=True)
class Clip:
    path: Path
    floor: str  # Whether someone ends on the floor: yes, no or either.
    onset: float | None
    fallers: int
    postures: Labelled
    licence: str


def read_clips(folder: Path) -> list[Clip]:
    with (folder / "labels.csv").open(encoding="utf-8-sig") as file:
        return [
            Clip(
                path=folder / row["scene"] / f"{row['name']}.mp4",
                floor=row["floor"],
                onset=float(row["onset"]) if row["onset"] else None,
                fallers=int(row["fallers"] or 0),
                postures=read_spells(row["postures"]),
                licence=row["licence"],
            )
            for row in csv.DictReader(file)
        ]


def read_spells(text: str) -> Labelled:
    """Spells written as `walk:0-3.5;lie:5-14`."""
    spells = [spell.replace(":", "-").split("-") for spell in text.split(";") if spell]
    return [(posture, float(start), float(end)) for posture, start, end in spells]


def frames_of(path: Path, fps: float = FPS) -> Iterator[Frame]:
    with av.open(str(path)) as video:
        due = 0.0
        for picture in video.decode(video=0):
            if picture.time >= due - 1e-3:
                due = max(due + 1 / fps, picture.time + 0.5 / fps)
                yield Frame(picture.time, picture)
