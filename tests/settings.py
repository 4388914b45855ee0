import atexit
import os
import shutil
import tempfile

os.environ["WARDLIGHT_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="wardlight-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from monitoring.settings import *  # noqa: E402, F403
from monitoring.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file rather than memory, so that worker processes and server threads can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
