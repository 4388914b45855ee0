"""Where a camera's footage may come from. No message here repeats a stream's address."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

from monitoring.facility.models import Camera

MAX_ADDRESS_LENGTH = 1000


def stream_address(text: str, username: str = "", password: str = "") -> str:
    """The address as it is stored, with the given sign-in in place of its own."""
    try:
        address = urlsplit(text.strip())
        whole = bool(address.hostname) and address.port != 0
    except ValueError:
        whole = False
    if not text.strip().lower().startswith(("rtsp://", "rtsps://")):
        raise ValidationError("The address must begin with rtsp:// or rtsps://.")
    if not whole or "@" in address.path + address.query or "#" in text:
        raise ValidationError(
            "The address cannot be read. It should look like rtsp://192.168.1.20:554/stream1. "
            "If the password has signs such as / # or ?, type it in the password box instead."
        )
    parts = (
        username or unquote(address.username or ""),
        password or unquote(address.password or ""),
    )
    sign_in = ":".join(quote(part, safe="") for part in parts) + "@" if any(parts) else ""
    result = address._replace(netloc=sign_in + address.netloc.rpartition("@")[2]).geturl()
    if len(result) > MAX_ADDRESS_LENGTH or " " in result:
        raise ValidationError(
            f"The address may have {MAX_ADDRESS_LENGTH} characters, and no space."
        )
    return result


def watched_folder(text: str, camera: Camera) -> str:
    """The folder as it is stored: with links followed, so that it is what was checked."""
    typed = text.strip().strip('"')
    if not Path(typed).is_absolute():
        raise ValidationError("Give the folder’s whole path, such as /srv/recorder/room-12.")
    folder = Path(os.path.realpath(typed))
    if _nested(folder, settings.DATA_DIR):
        raise ValidationError(
            "Wardlight keeps its own data there. Choose the folder that the recorder writes to."
        )
    if not os.access(folder, os.R_OK | os.X_OK) or not folder.is_dir():
        raise ValidationError("The server has no such folder, or Wardlight may not read it.")
    watchers = Camera.objects.filter(source=Camera.Source.FOLDER, active=True).exclude(pk=camera.pk)
    for other in watchers.exclude(folder=""):
        if _nested(folder, Path(other.folder)):
            raise ValidationError(
                f"{other} watches {other.folder}. One room’s footage would be taken for another’s."
            )
    return str(folder)


def _nested(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)
