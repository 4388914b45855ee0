"""No container engine runs here: the file is validated, and its commands run as they stand."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from django.db import connection

from activities.api.tokens import issue_token
from activities.models import ApiToken
from tests.support.site import WARDLIGHT, environment, free_port, wait_for
from tests.support.ward import build_ward

ROOT = Path(__file__).parents[2]
ANSWERS = {"WARDLIGHT_URL": "https://localhost", "POSTGRES_PASSWORD": "chosen"}

pytestmark = pytest.mark.skipif(not shutil.which("docker-compose"), reason="No docker-compose.")


def configure(**answers):
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | answers, capture_output=True)


def test_it_has_no_default_secret_and_publishes_only_the_web_server():
    assert b"POSTGRES_PASSWORD" in configure(WARDLIGHT_URL="https://localhost").stderr
    services = json.loads(configure(**ANSWERS).stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert all("healthcheck" in service for service in services.values())


@pytest.mark.slow
@pytest.mark.skipif("REDIS_URL" not in os.environ, reason="It needs PostgreSQL and Redis.")
def test_its_commands_find_a_fall_on_postgresql_and_redis(transactional_db, tmp_path, fall_clip):
    ward, port = build_ward(), free_port()
    services = json.loads(configure(**ANSWERS).stdout)["services"]
    ours = [services[name] for name in services if name not in ("postgres", "redis")]
    database = urlsplit(os.environ["DATABASE_URL"])._replace(path=connection.settings_dict["NAME"])
    env = environment(
        tmp_path,
        DATABASE_URL=database.geturl(),
        REDIS_URL=os.environ["REDIS_URL"],
        WARDLIGHT_URL=f"https://localhost:{port}",
        WARDLIGHT_BIND=f"127.0.0.1:{port}",
    )
    with ExitStack() as running:
        for service in [*ours, services["video"]]:
            process = subprocess.Popen([WARDLIGHT, *service["command"][1:]], env=env, cwd=tmp_path)
            running.callback(process.wait, 60)
            running.callback(process.terminate)
        for service in ours:
            check = [WARDLIGHT, *service["healthcheck"]["test"][2:]]
            wait_for(lambda check=check: subprocess.run(check, env=env).returncode == 0)

        token = issue_token(ApiToken(user=ward.supervisor, name="test", read_only=False))
        api = f"https://localhost:{port}/api/v1"
        options = {
            "headers": {"Authorization": f"Bearer {token}"},
            "verify": tmp_path / "tls/localhost-authority.crt",
        }
        upload = {"camera": ward.camera.pk, "start": "2026-03-03T09:00:00Z"}
        video = {"file": ("fall.mp4", fall_clip.path.read_bytes())}
        assert requests.post(f"{api}/recordings/", upload, files=video, **options).ok
        [fall] = wait_for(lambda: requests.get(f"{api}/falls/", **options).json()["results"])
        assert fall["resident"] == ward.resident.pk
