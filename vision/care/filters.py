"""k-th law synthetic-discriminant composite correlation filters.

A filter is h = S (S⁺S)⁻¹ c, where each column of S is the spectrum of one training view with its
magnitude raised to the power k, and c asks for a peak of 1 on every view.
"""

import cv2
import numpy as np

from vision.care.cutout import Cutout

K = 0.3
SIDE = 32
SECTORS = 8  # One filter for every turn would answer to anything, so each takes a sector.
TURNS_PER_SECTOR = 4
SCALES = (0.93, 1.07)
_FREQUENCY = np.hypot(*np.meshgrid(np.fft.rfftfreq(SIDE), np.fft.fftfreq(SIDE)))
_BAND = (_FREQUENCY > 0.04) & (_FREQUENCY < 0.3)  # Below is lighting, above is noise.
_RADIUS = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2))
_TAPER = np.clip((1 - _RADIUS) * 4, 0, 1).astype(np.float32)


def spectrum(cutout: Cutout) -> np.ndarray:
    """What `peak` compares with the filters."""
    return _spectra(cutout, [(0, 1)])[0]


def build_filters(cutout: Cutout) -> np.ndarray:
    """The composite filters of one picture, over every rotation and a range of scale."""
    turns = np.linspace(0, 360, SECTORS * TURNS_PER_SECTOR, endpoint=False) - 17
    views = _spectra(cutout, [(turn, scale) for turn in turns for scale in SCALES])
    views = views.reshape(SECTORS, -1, views.shape[-1])
    gram = (views.conj() @ views.swapaxes(1, 2)).real
    # The ridge keeps a round object, whose views are all alike, from making it singular.
    weights = np.linalg.solve(gram + 0.05 * np.eye(gram.shape[1]), np.ones((*gram.shape[:2], 1)))
    return _unit((weights * views).sum(axis=1)).astype(np.complex64)


def peak(filters: np.ndarray, seen: np.ndarray) -> float:
    """The highest correlation of any filter at any shift, from 0 to 1."""
    product = np.zeros((len(filters), *_BAND.shape), np.complex64)
    product[:, _BAND] = seen * filters.conj()
    return float(np.fft.irfft2(product, norm="forward").max() / 2)


def _spectra(cutout: Cutout, poses: list[tuple[float, float]]) -> np.ndarray:
    grey = cv2.GaussianBlur(cv2.cvtColor(cutout.picture, cv2.COLOR_BGR2GRAY), (0, 0), 1.2)
    # Stretching the outline to a circle undoes foreshortening, so that a thing turned on the
    # table is only turned in the picture.
    places = np.argwhere(cutout.mask)[:, ::-1]
    spreads, axes = np.linalg.eigh(np.cov(places.T) + np.eye(2))
    stretch = axes * np.sqrt(spreads) @ axes.T * 4.8 / SIDE
    views = []
    for turn, scale in poses:
        linear = stretch @ cv2.getRotationMatrix2D((0, 0), turn, scale)[:, :2]
        warp = np.column_stack([linear, places.mean(axis=0) - linear.sum(axis=1) * (SIDE - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        views.append(cv2.warpAffine(grey, warp, (SIDE, SIDE), None, flags, cv2.BORDER_REPLICATE))
    stack = np.array(views, np.float32)
    spectra = np.fft.rfft2((stack - stack.mean(axis=(1, 2), keepdims=True)) * _TAPER)[:, _BAND]
    return _unit(spectra * (np.abs(spectra) + 1e-6) ** (K - 1))


def _unit(spectra: np.ndarray) -> np.ndarray:
    # Half of the plane stands for all of it, except in the first column, which has both halves.
    weights = np.where(np.nonzero(_BAND)[1] == 0, 0.5, 1)
    return spectra / (np.sqrt(np.abs(spectra) ** 2 @ weights)[..., None] + 1e-9)
