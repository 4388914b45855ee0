"""A camera's RTSP stream. FFmpeg's messages hold its password, so none is ever passed on."""

import errno
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from monitoring.facility.models import Camera
from vision.video.clock import Clock
from vision.video.opening import MAX_PIXELS

CODECS = ("h264", "hevc", "mpeg4")
_TIMEOUTS = (8, 6)  # To open, and to read.
_LONGEST_WAIT_SECONDS = 8
_MAX_WAITING_PACKETS = 3000  # Minutes of them, for when the database is away.
_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,tls",
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}
_NO_ANSWER = "The camera does not answer."
_CAUSES: dict[type[Exception], str] = {
    av.error.HTTPUnauthorizedError: "The camera refused the user name or password.",
    av.error.HTTPForbiddenError: "The camera does not let this user see that stream.",
    av.error.HTTPNotFoundError: "The camera has no stream at that path.",
    av.error.InvalidDataError: "What answers at that address is not an RTSP camera.",
    av.error.ExitError: _NO_ANSWER,
    TimeoutError: _NO_ANSWER,
    ConnectionRefusedError: "The connection was refused. Check the address and port.",
}

logger = logging.getLogger(__name__)


class StreamFault(Exception):
    """Its message is fit to show."""


def test_connection(camera: Camera) -> str:
    """What is wrong with a camera's stream or watched folder, or "" if nothing is."""
    try:
        if camera.source == Camera.Source.FOLDER:
            next(Path(camera.folder).iterdir(), None)
        elif camera.source == Camera.Source.STREAM:
            with _open(camera.stream_url) as container:
                next(_packets(container))
    except StreamFault as fault:
        return str(fault)
    except OSError as error:
        return folder_fault(error)
    return ""


def folder_fault(error: OSError) -> str:
    return f"The folder cannot be read: {error.strerror}."


@dataclass
class Connection:
    """One unbroken run of packets, each with the time at which it arrived."""

    container: InputContainer
    packets: deque[tuple[float, av.Packet]] = field(default_factory=deque)
    is_over: bool = False  # From then on, whoever takes the packets closes the container.


class Feed(threading.Thread):
    """Receives one stream, and reconnects until it is stopped. It stores nothing."""

    def __init__(self, address: str) -> None:
        super().__init__(daemon=True)
        self.address = address
        self.connections: deque[Connection] = deque()
        self.problem = ""
        self.stopping = threading.Event()

    def run(self) -> None:
        wait = 0.5
        while not self.stopping.is_set():
            began = time.monotonic()
            try:
                self._receive(Connection(_open(self.address)))
            except StreamFault as fault:
                self.problem = str(fault)
            except Exception as error:
                logger.error("A stream failed with %s.", type(error).__name__)
                self.problem = "The stream could not be read."
            lasted = time.monotonic() - began > 2 * _LONGEST_WAIT_SECONDS
            wait = 0.5 if lasted else min(2 * wait, _LONGEST_WAIT_SECONDS)
            self.stopping.wait(wait)

    def _receive(self, connection: Connection) -> None:
        self.connections.append(connection)
        try:
            unit = float(connection.container.streams.video[0].time_base or 0)
            for packet in Clock(unit, 1 / 25, wraps=False).retime(_packets(connection.container)):
                connection.packets.append((time.time(), packet))
                self.problem = ""
                if self.stopping.is_set():
                    return
                while len(connection.packets) > _MAX_WAITING_PACKETS:
                    if self.stopping.wait(1):
                        return
        finally:
            connection.is_over = True


def _open(address: str) -> InputContainer:
    try:
        if urlsplit(address).scheme not in ("rtsp", "rtsps"):
            raise StreamFault("A stream's address begins with rtsp:// or rtsps://.")
        container = av.open(
            address,
            format="rtsp",
            container_options=_OPTIONS,
            options={"max_pixels": str(MAX_PIXELS), "threads": "1"},
            timeout=_TIMEOUTS,
        )
    except (av.FFmpegError, ValueError) as error:
        raise StreamFault(_cause(error)) from None
    context = container.streams.video[0].cctx if container.streams.video else None
    if not context or context.name not in CODECS:
        container.close()
        raise StreamFault("The stream holds no H.264 or H.265 video. Choose one on the camera.")
    return container


def _packets(container: InputContainer) -> Iterator[av.Packet]:
    try:
        yield from (packet for packet in container.demux(video=0) if packet.size)
    except av.FFmpegError as error:
        raise StreamFault(_cause(error)) from None
    raise StreamFault("The camera ended the stream.")


def _cause(error: Exception) -> str:
    if getattr(error, "errno", None) in (errno.EIO, errno.EHOSTUNREACH, errno.ENETUNREACH):
        return "The camera cannot be reached. Check its address and the network."
    known = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return next(known, "The camera did not send its stream.")
