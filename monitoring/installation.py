"""Where this copy of Wardlight keeps its files and its secret."""

import fcntl
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.management import CommandError
from platformdirs import user_data_path

PACKAGE_DIR = Path(__file__).resolve().parent
IS_CHECKOUT = not (PACKAGE_DIR / "templates").is_dir()  # The wheel moves templates/ in here.
ASSET_DIR = PACKAGE_DIR.parent if IS_CHECKOUT else PACKAGE_DIR


def default_data_dir() -> Path:
    return ASSET_DIR / "data" if IS_CHECKOUT else user_data_path("wardlight")


def secret_key(data_dir: Path) -> str:
    path = data_dir / "secret-key"
    if not path.exists():
        # Linked into place whole, so that processes starting together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()


@contextmanager
def sole_use_of(data_dir: Path) -> Iterator[None]:
    with (data_dir / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"Wardlight is already running on {data_dir}.") from None
        yield
