"""The one pretrained network: a picture in, a description of it and of each patch out."""

import math
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from platformdirs import user_cache_path

from vision.network.weights import REVISION, find_weights

PATCH_PX = 14
GRAPH_VERSION = 1
_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255


@dataclass(frozen=True)
class Tokens:
    summary: np.ndarray  # (384,)
    patches: np.ndarray  # (rows, columns, 384)


class Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime  # Starts threads, so it must not be imported before a fork.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Workers scale by process.
        self._blocks = onnxruntime.InferenceSession(folder / "blocks.onnx", options)
        self._embedding = dict(np.load(folder / "embedding.npz"))
        self._offsets: dict[tuple[int, int], np.ndarray] = {}

    def describe(self, picture: np.ndarray, rows: int = 8, columns: int = 8) -> Tokens:
        """Describe a BGR picture, stretched to a grid of patches. Cost follows the patch count."""
        size = (columns * PATCH_PX, rows * PATCH_PX)
        method = cv2.INTER_AREA if picture.shape[1] > size[0] else cv2.INTER_CUBIC
        pixels = (cv2.resize(picture, size, interpolation=method)[..., ::-1] - _MEAN) / _SPREAD
        patches = pixels.reshape(rows, PATCH_PX, columns, -1).swapaxes(1, 2)
        embedded = patches.reshape(rows * columns, -1) @ self._embedding["projection"]
        tokens = np.vstack([self._embedding["summary"], embedded + self._offset(rows, columns)])
        described = self._blocks.run(None, {"tokens": tokens[None]})[0][0]
        return Tokens(described[0], described[1:].reshape(rows, columns, -1))

    def _offset(self, rows: int, columns: int) -> np.ndarray:
        if (rows, columns) not in self._offsets:
            positions = self._embedding["positions"]
            side = math.isqrt(len(positions))
            planes = positions.T.reshape(-1, side, side)
            resized = [
                cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_CUBIC).ravel()
                for plane in planes
            ]
            self._offsets[rows, columns] = np.array(resized).T + self._embedding["bias"]
        return self._offsets[rows, columns]


def prepare_network() -> Path:
    """Fetch and convert the weights unless that is done. Safe before a fork, and concurrently."""
    home = Path(os.environ.get("WARDLIGHT_CACHE_DIR") or user_cache_path("wardlight"))
    folder = home / f"dinov2-small-{REVISION[:8]}-{GRAPH_VERSION}"
    if not folder.is_dir():
        from vision.network.graph import write_network

        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            draft = Path(scratch, "network")
            draft.mkdir()
            write_network(find_weights(), draft)
            with suppress(OSError):  # Another process finished first.
                draft.rename(folder)
    return folder


@cache
def load_network() -> Network:
    return Network(prepare_network())
