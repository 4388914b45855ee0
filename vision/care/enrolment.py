"""Learns an object from ordinary pictures of it, background and all. Each is learned once."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.care import colour, filters
from vision.care.cutout import Cutout
from vision.care.masks import blobs, hull, in_grey, snap_to_edges
from vision.errors import BadScene
from vision.network import Network

LARGEST_SIDE = 400
GRID = 8
CACHED_PICTURES = 600  # About 130 KB each.
TIGHT_SHARE = 0.4  # Of the border's colour, left a little way in.
WHOLE_SHARE = 0.4  # Of what fills a tight crop. An outline that holds less is only a part.
ADDED_MARGIN = 0.15  # On each side of a tight crop.
OTHER_COLOUR_LEVELS = 30


@dataclass(frozen=True)
class Description:
    patches: np.ndarray  # Unit vectors from the network.
    weights: np.ndarray  # How much of the object lies in each patch. They sum to 1.
    palette: np.ndarray


@dataclass(frozen=True)
class Template:
    description: Description
    filters: np.ndarray
    spectrum: np.ndarray


def unit_patches(picture: np.ndarray, network: Network, rows: int, columns: int) -> np.ndarray:
    patches = network.describe(picture, rows, columns).patches.reshape(rows * columns, -1)
    return patches / np.linalg.norm(patches, axis=1, keepdims=True)


def describe(cutout: Cutout, network: Network) -> Description:
    weights = cv2.resize(cutout.mask.astype(np.float32), (GRID, GRID), interpolation=cv2.INTER_AREA)
    patches = unit_patches(cutout.picture, network, GRID, GRID)
    return Description(patches, weights.ravel() / weights.sum(), colour.palette(cutout))


def enrol(path: Path, network: Network, grey: bool) -> Template:
    try:
        return _template(path, path.stat().st_mtime_ns, network, grey)
    except OSError as error:
        raise BadScene(f"Cannot read the picture {path}: {error.strerror}.") from error


@lru_cache(CACHED_PICTURES)
def _template(path: Path, modified: int, network: Network, grey: bool) -> Template:
    cutout = _cutout(path, modified, network)
    if grey:
        cutout = Cutout(in_grey(cutout.picture), cutout.mask)
    description = describe(cutout.softened(), network)
    return Template(description, filters.build_filters(cutout), filters.spectrum(cutout))


@lru_cache(CACHED_PICTURES)
def _cutout(path: Path, modified: int, network: Network) -> Cutout:
    content = np.fromfile(path, np.uint8)
    picture = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if picture is None:
        raise BadScene(f"Cannot read the picture {path}: it is not a JPEG, PNG or WebP picture.")
    if (scale := LARGEST_SIDE / max(picture.shape[:2])) < 1:
        size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    square = _extend_to_square(picture)
    mask = _foreground(square, network)
    ground, filling = _tight_crop(picture)
    if hull(mask).mean() * square.size < WHOLE_SHARE * filling * picture.size:
        # Its outer parts were taken for background, which leaves a plate in place of a tray.
        down, across = (round(ADDED_MARGIN * length) for length in picture.shape[:2])
        margins = (down, down, across, across)
        framed = cv2.copyMakeBorder(picture, *margins, cv2.BORDER_CONSTANT, value=ground)
        square = _extend_to_square(framed)
        mask = _foreground(square, network)
    return Cutout.of(square, mask)


def _tight_crop(picture: np.ndarray, side: int = 80, inset: int = 11) -> tuple[list[float], float]:
    """The border's colour, and the share of the picture that the object fills, or 0 if not tight.

    A crop is tight if, a little way in from its border, little is left of the border's colour.
    """
    small = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    ground = np.median(_rim(small), axis=0)
    other = np.abs(small - ground).max(axis=2) > OTHER_COLOUR_LEVELS
    tight = _rim(~other[inset:-inset, inset:-inset]).mean() < TIGHT_SHARE * _rim(~other).mean()
    return ground.tolist(), float(other.mean()) if tight else 0.0


def _rim(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _extend_to_square(picture: np.ndarray) -> np.ndarray:
    """Repeat the outermost strips, so that there is background all around."""
    side = round(max(picture.shape[:2]) * 1.08)

    def extended(length: int) -> np.ndarray:
        places, strip, lead = np.arange(length), max(1, length // 16), (side - length) // 2
        before = np.pad(places[:strip], (lead, 0), "symmetric")[:lead]
        after = np.pad(places[-strip:], (0, side - length - lead), "symmetric")[strip:]
        return np.r_[before, places, after]

    return np.ascontiguousarray(picture[extended(len(picture))][:, extended(picture.shape[1])])


def _foreground(square: np.ndarray, network: Network, grid: int = 10, side: int = 80) -> np.ndarray:
    """The object is what least resembles the picture's border."""
    patches = unit_patches(square, network, grid, grid)
    border = np.pad(np.zeros((grid - 2, grid - 2), bool), 1, constant_values=True).ravel()
    strangeness = 1 - np.sort(patches @ patches[border].T, axis=1)[:, -4:].mean(axis=1)
    heat = cv2.resize(strangeness.reshape(grid, grid), (side, side), interpolation=cv2.INTER_CUBIC)
    heat = (heat - heat.min()) / (np.ptp(heat) + 1e-6)
    level = cv2.threshold((heat * 255).astype(np.uint8), 0, 1, cv2.THRESH_OTSU)[0] / 255
    mask = snap_to_edges(
        cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA),
        sure=heat > (level + 2) / 3,
        likely=heat > level,
        possible=heat > 0.7 * level,
    )
    whole = np.ones_like(mask)
    return max(blobs(mask, 4), key=lambda blob: (blob * heat**3).sum(), default=whole)
