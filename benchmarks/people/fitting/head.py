"""Fits the probe's head: one hidden layer over each patch's token, by Adam."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit, softmax

from vision.people import probe

HIDDEN, BATCH = 256, 512
RATE, DECAY, DROPOUT = 2e-3, 0.05, 0.15
EMPTY_PATCHES_KEPT = 0.4


def fit_head(
    random: Generator, tokens: np.ndarray, targets: np.ndarray, epochs: int
) -> probe.Weights:
    mean, spread = (f(tokens[::20].astype(np.float32), axis=0) for f in (np.mean, np.std))
    weights = {
        "hidden": random.normal(0, 0.03, (tokens.shape[1], HIDDEN)),
        "hidden_bias": np.zeros(HIDDEN),
        "output": random.normal(0, 0.02, (HIDDEN, probe.OUTPUTS)),
        "output_bias": np.zeros(probe.OUTPUTS),
    }
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}
    empty = ~(targets[:, probe.MASK] > 0).any(axis=1)
    keeps = (random.random((8 * BATCH, tokens.shape[1])) > DROPOUT) / (1 - DROPOUT) / spread
    keeps, step = keeps.astype(np.float32), 0
    for epoch in range(epochs):
        chosen = np.flatnonzero(~empty | (random.random(len(empty)) < EMPTY_PATCHES_KEPT))
        batches = random.permutation(chosen)[: len(chosen) // BATCH * BATCH].reshape(-1, BATCH)
        for number, batch in enumerate(batches):
            step += 1
            rate = RATE * min(step / 100, 1 - (epoch + number / len(batches)) / epochs)
            inputs = (tokens[batch] - mean) * keeps[random.integers(7 * BATCH) :][:BATCH]
            hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
            errors = _errors(hidden @ weights["output"] + weights["output_bias"], targets[batch])
            errors[empty[batch]] /= EMPTY_PATCHES_KEPT
            inner = errors @ weights["output"].T * (hidden > 0)
            slopes = [inputs.T @ inner, inner.sum(0), hidden.T @ errors, errors.sum(0)]
            for (name, array), slope in zip(weights.items(), slopes, strict=True):
                first, second = moments[name]
                first += 0.1 * (slope - first)
                second += 0.02 * (slope * slope - second)
                array -= rate * (first / (np.sqrt(second) + 1e-6) + DECAY * array)
    weights["hidden"] /= spread[:, None]
    weights["hidden_bias"] -= mean @ weights["hidden"]
    return weights


def _errors(outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The slope of the loss: cross entropy for shares and stances, Huber's for lengths."""
    errors = np.clip(outputs - targets, -0.5, 0.5)
    for shares, weight in ((probe.MASK, 0.25), (probe.PART, 0.7)):
        errors[:, shares] = (expit(outputs[:, shares]) - targets[:, shares]) * weight
    errors[:, probe.STANCE] = softmax(outputs[:, probe.STANCE], axis=1) - targets[:, probe.STANCE]
    return np.nan_to_num(errors)
