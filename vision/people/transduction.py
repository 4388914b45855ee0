"""A one-against-all transductive SVM with ramp loss, solved by the concave-convex procedure.

A classifier is a matrix with a column for each stance, and the biases in its last row.
"""

import numpy as np

from vision.people.probe import STANCES

LABELLED_COST, UNLABELLED_COST = 100.0, 15.0  # Each is shared among its examples.
RAMP = -0.3
ROUNDS = 6
SOFTNESS = 0.1  # The hinge's corner is rounded over this, so that L-BFGS can solve it.


def margins(classifier: np.ndarray, features: np.ndarray) -> np.ndarray:
    return features @ classifier[:-1] + classifier[-1]


def fit_svm(examples: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = np.c_[examples, np.ones(len(examples))]
    costs = np.full(len(rows), LABELLED_COST / len(rows))
    pull, offsets = np.zeros(rows.shape[1]), np.zeros(len(rows))
    return np.transpose([_solve(rows * y[:, None], offsets, costs, pull) for y in _signs(labels)])


def transduce(
    start: np.ndarray, examples: np.ndarray, labels: np.ndarray, unlabelled: np.ndarray
) -> np.ndarray:
    """Move the boundaries away from the unlabelled samples, unless the examples then fare worse."""
    # The balancing constraint: the mean margin of the unlabelled samples stays as it was.
    centre = unlabelled.mean(axis=0)
    rows = np.vstack([examples, unlabelled, unlabelled]) - centre
    count = len(unlabelled)
    costs = np.repeat(
        [LABELLED_COST / len(examples), UNLABELLED_COST / count], [len(examples), 2 * count]
    )
    columns = []
    for y, weights, bias in zip(_signs(labels), start[:-1].T, margins(start, centre), strict=True):
        signs = np.r_[y, np.ones(count), -np.ones(count)]  # Each unlabelled one takes both labels.
        signed, offsets, beyond = rows * signs[:, None], bias * signs, None
        for _ in range(ROUNDS):
            before, beyond = beyond, signed @ weights + offsets < RAMP
            beyond[: len(examples)] = False
            if before is not None and (before == beyond).all():
                break
            weights = _solve(signed, offsets, costs, (costs * beyond) @ signed)
        columns.append(np.r_[weights, bias - centre @ weights])
    adapted = np.transpose(columns)
    right = [(margins(it, examples).argmax(axis=1) == labels).sum() for it in (start, adapted)]
    return adapted if right[1] >= right[0] else start


def _signs(labels: np.ndarray) -> np.ndarray:
    return np.where(np.arange(len(STANCES))[:, None] == labels, 1.0, -1.0)


def _solve(
    signed: np.ndarray, offsets: np.ndarray, costs: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """Minimise the norm, the hinge losses, and the concave part's tangent `pull`."""
    from scipy.optimize import minimize  # Slow to import, and analysis never needs it.

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        short = 1 - signed @ weights - offsets
        slope = np.clip(short / SOFTNESS, 0, 1)
        hinge = costs @ (slope * (short - slope * SOFTNESS / 2))
        return weights @ (weights / 2 + pull) + hinge, weights + pull - (costs * slope) @ signed

    return minimize(loss, np.zeros(len(pull)), jac=True, method="L-BFGS-B").x
