"""A whole Wardlight, started as its users start it, with a data folder of its own."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

WARDLIGHT = str(Path(sys.executable).with_name("wardlight"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.2)
    return result


def environment(folder, **changes):
    """A user's environment: nothing of the test run's own settings, database or broker."""
    ours = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
    kept = {name: value for name, value in os.environ.items() if name not in ours}
    return kept | {"WARDLIGHT_DATA_DIR": str(folder)} | changes


@dataclass
class Site:
    process: subprocess.Popen
    url: str
    log: Path

    def printed(self, pattern):
        def search():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return wait_for(search).group()

    @property
    def link(self):
        return self.printed(r"http\S+/welcome/\S+/")


@contextmanager
def serving(folder, *options, command=(WARDLIGHT,), **changes):
    port, log = free_port(), folder / "serve.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "serve", f"--port={port}", "--workers=1", *options],
            env=environment(folder / "data", **changes),
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        site = Site(process, "", log)
        site.url = site.printed(r"(?<=Wardlight is at )\S+(?=\n)")
        yield site
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()
        print(log.read_text())
