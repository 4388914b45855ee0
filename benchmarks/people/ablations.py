"""Takes one step out of the people watcher, to show what that step contributes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import PropertyMock, patch

import numpy as np

from vision.geometry import Box
from vision.people import masks, probe
from vision.people.bodies import Body, Look
from vision.people.features import SILHOUETTE_FEATURES
from vision.people.track import Track
from vision.people.transduction import fit_svm

STATURES_IN_ROOT_AREA = 2.4


@contextmanager
def without_evidence() -> Iterator[None]:
    """Each look counts alone and at once: no averaging, accumulation or duration test."""
    believe = Track.believe

    def forgetful(track: Track, stances: np.ndarray) -> None:
        weight, track.weight = track.weight, 0
        believe(track, stances)
        track.weight += weight

    with (
        patch.object(Track, "believe", forgetful),
        patch.multiple("vision.people.evidence", SHORTEST_SECONDS=0, ENOUGH_EVIDENCE=0),
        patch.multiple("vision.people.alarms", DOWN_SECONDS=0, UP_SECONDS=0, DOWN_LOOKS=1),
    ):
        yield


@contextmanager
def without_network() -> Iterator[None]:
    """Every blob is a person, and only its geometry tells its posture, as in the paper."""
    examples = probe.shipped()["examples"].copy()
    examples[:, SILHOUETTE_FEATURES:] = 0
    classifier = fit_svm(examples, probe.shipped()["labels"])
    with (
        patch("vision.people.tracker.look", _blobs),
        # Only the network sees heads and legs, which a fall needs.
        patch.object(Track, "is_human", PropertyMock(return_value=True)),
        patch("vision.people.watcher.classifier_of", return_value=classifier),
    ):
        yield


def _blobs(_: Any, __: Any, odds: np.ndarray, box: Box, *___: Any) -> Look:
    unchanged = odds < 1
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    window = np.zeros_like(unchanged)
    window[top:bottom, left:right] = True
    parts, stances = len(probe.PARTS), len(probe.STANCES)
    blank = Body(window, 1, 0, np.zeros(stances), np.zeros((parts, 2)), np.zeros(parts), 1, False)
    bodies = [
        replace(blank, mask=blob, stature=STATURES_IN_ROOT_AREA * masks.area(blob) ** 0.5)
        for blob in masks.pieces(~unchanged, smallest=80)
        if unchanged.any() and (blob & window).any()
    ]
    return Look(bodies, unchanged, window)
