"""Real workers, recorders and servers on loopback, sharing the test run's database."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import av
import pytest
from django.conf import settings
from django.db import connection

from tests.support.site import free_port, wait_for


def program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed.")


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Processes:
    def __init__(self, folder):
        self.folder, self.log, self._started = folder, folder / "processes.log", []
        self.environment = os.environ | {"DJANGO_SETTINGS_MODULE": "monitoring.settings"}
        self.environment["WARDLIGHT_DATA_DIR"] = str(folder)

    def share_test_database(self):
        name = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite":
            (self.folder / "wardlight.sqlite3").symlink_to(name)
        else:
            address = urlsplit(os.environ["DATABASE_URL"])
            self.environment["DATABASE_URL"] = address._replace(path=f"/{name}").geturl()
        (self.folder / settings.BROKER_FILE.name).symlink_to(settings.BROKER_FILE)

    def start(self, *command, port=None, **options):
        with self.log.open("a") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )
        self._started.append(process)
        if port:
            wait_for(lambda: is_listening(port))
        return process

    def wardlight(self, *arguments):
        return self.start(sys.executable, "-m", "django", *arguments)

    def kill(self, process):
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def stop(self):
        for process in self._started:
            self.kill(process)

    def close(self):
        self.stop()
        print(self.log.read_text() if self._started else "")


class StreamServer:
    """An RTSP camera: MediaMTX, fed from a file at the pace at which it was filmed."""

    PASSWORD = "lantern7secret"

    def __init__(self, processes):
        self._processes, self._program, self.port = processes, program("mediamtx"), free_port()
        self._config = processes.folder / "mediamtx.yml"
        self._config.write_text(
            f"rtspAddress: 127.0.0.1:{self.port}\nrtspTransports: [tcp]\nlogLevel: error\n"
            "rtmp: no\nhls: no\nwebrtc: no\nsrt: no\npaths: {all_others: }\n"
            f"authInternalUsers: [{{user: camera, pass: {self.PASSWORD}, "
            "permissions: [{action: publish}, {action: read}]}]\n"
        )
        self.start()

    def address(self, path="room", password=PASSWORD):
        return f"rtsp://camera:{password}@127.0.0.1:{self.port}/{path}"

    def start(self):
        self._process = self._processes.start(self._program, self._config, port=self.port)

    def stop(self):
        self._processes.kill(self._process)

    def publish(self, clips, path="room"):
        """Plays each clip of an iterable in turn. Returns the list of times at which they begin."""
        began = []
        arguments = (self.address(path), clips, began)
        threading.Thread(target=_publish, args=arguments, daemon=True).start()
        wait_for(lambda: began)
        return began


def _publish(address, clips, began):
    options = {"rtsp_transport": "tcp"}
    with suppress(av.FFmpegError), av.open(address, "w", "rtsp", options=options) as output:
        stream, elapsed = None, 0
        for clip in clips:
            with av.open(str(clip)) as source:
                video = source.streams.video[0]
                if not stream:
                    stream = output.add_stream_from_template(video)
                    output.start_encoding()
                    zero = time.time()
                began.append(zero + float(elapsed))
                shift = round(elapsed / video.time_base)
                for packet in source.demux(video):
                    if packet.size:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        elapsed = max(elapsed, (packet.pts + packet.duration) * video.time_base)
                        time.sleep(max(zero + packet.dts * video.time_base - time.time(), 0))
                        packet.stream = stream
                        output.mux(packet)
