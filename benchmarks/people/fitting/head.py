"""Fits the probe's two heads, each of one hidden layer, by Adam."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from benchmarks.people.fitting.examples import Lesson, sole_stance
from vision.people import probe

RATE = 2e-3
EMPTY_PATCHES_KEPT = 0.35

Slope = Callable[[np.ndarray, np.ndarray], np.ndarray]


def fit_patch_head(random: Generator, lessons: list[Lesson], epochs: int = 4) -> probe.Weights:
    tokens, targets = [], []
    for described, wanted in lessons:
        kept = wanted[..., probe.MASK].any(axis=2)
        kept |= random.random(kept.shape) < EMPTY_PATCHES_KEPT
        tokens.append(described[kept])
        targets.append(wanted[kept])
    layers = _fit(
        random,
        np.concatenate(tokens),
        np.concatenate(targets),
        _patch_slope,
        epochs,
        units=256,
        batch=512,
        dropout=0.15,
        decay=0.05,
    )
    return {f"patch_{name}": array for name, array in layers.items()}


def fit_body_head(
    random: Generator, lessons: list[Lesson], patch_head: probe.Weights
) -> probe.Weights:
    pooled, stances = [], []
    for tokens, targets in lessons:
        if (stance := sole_stance(targets)) is not None:
            reading = probe.read(tokens.astype(np.float32), patch_head)
            weights = cv2.resize(reading.person, tokens.shape[1::-1], interpolation=cv2.INTER_AREA)
            pooled.append(probe.pooled(reading, weights))
            stances.append(stance)
    wanted = np.eye(len(probe.STANCES), dtype=np.float32)[stances] * 0.95 + 0.01
    layers = _fit(
        random,
        np.array(pooled),
        wanted,
        _stance_slope,
        14,
        units=128,
        batch=128,
        dropout=0.5,
        decay=1,
    )
    return {f"body_{name}": array for name, array in layers.items()}


def _fit(
    random: Generator,
    inputs: np.ndarray,
    targets: np.ndarray,
    slope_of: Slope,
    epochs: int,
    *,
    units: int,
    batch: int,
    dropout: float,
    decay: float,
) -> probe.Weights:
    some = inputs[:: 1 + len(inputs) // 20_000].astype(np.float32)
    mean, spread, width = some.mean(axis=0), some.std(axis=0), inputs.shape[1]
    layers = {
        "hidden": random.normal(0, 0.6 / np.sqrt(width), (width, units)),
        "hidden_bias": np.zeros(units),
        "output": random.normal(0, 0.02, (units, targets.shape[1])),
        "output_bias": np.zeros(targets.shape[1]),
    }
    layers = {name: array.astype(np.float32) for name, array in layers.items()}
    moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in layers.items()}
    keeps = ((random.random((16 * batch, width)) > dropout) / (1 - dropout) / spread).astype(
        np.float32
    )
    usable = len(inputs) // batch * batch
    order = [random.permutation(len(inputs))[:usable] for _ in range(epochs)]
    batches = np.reshape(order, (-1, batch))
    for step, chosen in enumerate(batches):
        rate = RATE * min((step + 1) / 100, 1 - step / len(batches))
        given = (inputs[chosen] - mean) * keeps[random.integers(15 * batch) :][:batch]
        hidden = np.maximum(given @ layers["hidden"] + layers["hidden_bias"], 0)
        outer = slope_of(hidden @ layers["output"] + layers["output_bias"], targets[chosen])
        inner = outer @ layers["output"].T * (hidden > 0)
        slopes = [given.T @ inner, inner.sum(0), hidden.T @ outer, outer.sum(0)]
        for (name, array), slope in zip(layers.items(), slopes, strict=True):
            first, second = moments[name]
            first += 0.1 * (slope - first)
            second += 0.02 * (slope * slope - second)
            array -= rate * (first / (np.sqrt(second) + 1e-6) + decay * array)
    layers["hidden"] /= spread[:, None]
    layers["hidden_bias"] -= mean @ layers["hidden"]
    return layers


def _stance_slope(outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return softmax(outputs, axis=1) - targets


def _patch_slope(outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Cross entropy for shares and stances, Huber's loss for lengths, nothing for the unknown."""
    slope = np.clip(outputs - targets, -0.5, 0.5)
    for shares, weight in ((probe.MASK, 0.25), (probe.PART, 0.7)):
        slope[:, shares] = (expit(outputs[:, shares]) - targets[:, shares]) * weight
    slope[:, probe.STANCE] = 0.5 * _stance_slope(outputs[:, probe.STANCE], targets[:, probe.STANCE])
    slope[~targets[:, probe.MASK].any(axis=1)] /= EMPTY_PATCHES_KEPT
    return np.nan_to_num(slope)
