"""Real Celery worker processes, and what becomes of their work when things are killed."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from activities.models import Job, Recording
from activities.services.footage.sweep import sweep
from tests.support.pipeline import about, after, events, upload
from tests.support.processes import Processes, program
from tests.support.site import free_port, wait_for

FALL = about([("fall", 7, 15)], 2)
PARTS = [(start, start + 2) for start in range(0, 16, 2)]


def test_an_upload_wakes_a_worker_that_stores_its_fall(processes, ward, fall_clip):
    upload(ward.camera, fall_clip.path)
    processes.wardlight("process", "video")
    wait_for(lambda: not Job.objects.exists())

    assert events() == FALL


@pytest.mark.slow
def test_a_killed_workers_job_is_finished_by_another(processes, ward, fall_clip, part):
    for start, end in PARTS:
        upload(ward.camera, part(fall_clip, start, end), after(start))
    worker = processes.wardlight("process", "video")
    wait_for(Recording.objects.filter(status="done").exists)
    processes.kill(worker)
    assert Recording.objects.exclude(status="done").exists()

    processes.wardlight("process", "video")
    wait_for(lambda: sweep() or not Job.objects.exists())
    assert events() == FALL


class Installation(Processes):
    """With a PostgreSQL and a Redis of its own, which a test may kill."""

    def __init__(self, folder):
        super().__init__(folder)
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._postgres, self._redis = program("postgres", *versions), program("redis-server")
        self._ports = database, broker = free_port(), free_port()
        self.environment["DATABASE_URL"] = f"postgres://wardlight@127.0.0.1:{database}/postgres"
        self.environment["REDIS_URL"] = f"redis://127.0.0.1:{broker}"
        self._cluster = Path(tempfile.mkdtemp())
        # PostgreSQL refuses to run as root.
        self._owner = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}
        if self._owner:
            shutil.chown(self._cluster, "nobody")
        initdb = program("initdb", *versions)
        create = [initdb, "-N", "-A", "trust", "-U", "wardlight", "-E", "UTF8", self._cluster]
        assert self.start(*create, **self._owner).wait() == 0

    def start_servers(self):
        database, broker = self._ports
        where = ["-D", self._cluster, "-h", "127.0.0.1", "-p", database, "-k", ""]
        self.start(self._postgres, *where, "-F", port=database, **self._owner)
        self._database = self._started[-1]
        self._broker = self.start(
            self._redis, "--bind", "127.0.0.1", "--port", broker, "--save", "", port=broker
        )
        wait_for(lambda: self.query("SELECT 1"))

    def crash_servers(self):
        self.kill(self._broker)
        self._database.send_signal(3)  # SIGQUIT: every backend quits, and nothing is written out.
        self._database.wait()

    def query(self, statement):
        import psycopg2

        try:
            database = psycopg2.connect(self.environment["DATABASE_URL"])
        except psycopg2.OperationalError:
            return None
        with database.cursor() as cursor:
            cursor.execute(statement)
            rows = cursor.fetchall()
        database.close()
        return rows

    def shell(self, code):
        command = [sys.executable, "-m", "django", "shell", "-v0", "-c", code]
        return subprocess.run(command, env=self.environment, check=True, stdout=-1).stdout

    def close(self):
        if hasattr(self, "_database"):
            self.crash_servers()
        super().close()
        shutil.rmtree(self._cluster)


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path)
    try:
        installation.start_servers()
        yield installation
    finally:
        installation.close()


@pytest.mark.slow
def test_work_goes_on_after_the_database_and_redis_crash(installation, fall_clip, part):
    files = [(str(part(fall_clip, start, end)), start) for start, end in PARTS]
    installation.shell(
        "from pathlib import Path\n"
        "from django.core.management import call_command\n"
        "from tests.support import pipeline, ward\n"
        "call_command('migrate', verbosity=0)\n"
        "camera = ward.build_ward().camera\n"
        f"for path, start in {files}: pipeline.upload(camera, Path(path), pipeline.after(start))"
    )
    workers = [installation.wardlight("process", name) for name in ("video", "alerts", "beat")]
    with_status = "SELECT 1 FROM activities_recording WHERE status = '{}'".format
    wait_for(lambda: installation.query(with_status("done")))
    assert installation.query(with_status("waiting"))
    installation.crash_servers()
    wait_for(lambda: "has to wait" in installation.log.read_text())
    installation.start_servers()

    wait_for(lambda: len(installation.query(with_status("done"))) == len(files))
    assert [worker.poll() for worker in workers] == [None] * 3
    found = installation.shell(
        "import json; from tests.support import pipeline; print(json.dumps(pipeline.events()))"
    )
    assert list(map(tuple, json.loads(found))) == FALL
