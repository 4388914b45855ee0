"""Finds the pretrained weights: in a folder that the admin names, or from Hugging Face, once."""

import os
from pathlib import Path

from vision.errors import ModelUnavailable

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILE_NAME = "model.safetensors"


def find_weights() -> Path:
    if folder := os.environ.get("WARDLIGHT_MODEL_DIR"):
        path = Path(folder, FILE_NAME)
        if not path.is_file():
            raise ModelUnavailable(f"WARDLIGHT_MODEL_DIR is set, but there is no {path}.")
        return path

    from huggingface_hub import hf_hub_download  # Slow to import, and needed once.

    try:
        return Path(hf_hub_download(REPOSITORY, FILE_NAME, revision=REVISION))
    except Exception as error:  # Its HTTP client's errors share no base with OSError.
        raise ModelUnavailable(
            f"Could not download {REPOSITORY} ({error}). Without internet access, put its "
            f"{FILE_NAME} in a folder and name that folder in WARDLIGHT_MODEL_DIR."
        ) from error
