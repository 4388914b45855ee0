"""Opens a file that anyone may have supplied, and nothing that it points to."""

import errno
import stat
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from vision.errors import UnreadableVideo

MAX_BYTES = 200 * 10**9
MAX_PIXELS = 4096 * 4096
MAX_SECONDS = 48 * 3600
# FFmpeg gives other numbers for what is wrong with a file's contents.
_SYSTEM_FAULTS = (errno.EACCES, errno.EIO, errno.ESTALE, errno.EHOSTDOWN, errno.EMFILE)

# A playlist named .mp4 would make FFmpeg read other files or fetch addresses. It takes both lists.
_WHITELISTS = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,asf,mpeg,mpegts,dhav,h264,hevc,flv,mjpeg,mpjpeg",
}


def open_video(path: Path) -> tuple[InputContainer, av.VideoStream]:
    _check_file(path)
    try:
        container = av.open(
            f"file:{path}",
            container_options=_WHITELISTS,
            # These are for the picture that FFmpeg decodes to learn its size, and throws away.
            options={"max_pixels": str(MAX_PIXELS), "threads": "1", "skip_loop_filter": "all"},
        )
    except av.FFmpegError as error:
        raise UnreadableVideo(_why_not(path, error)) from error
    try:
        return container, _video_stream(container)
    except UnreadableVideo:
        container.close()
        raise


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise UnreadableVideo(f"The video is longer than {MAX_SECONDS // 3600} hours.")


def _check_file(path: Path) -> None:
    try:
        status = path.stat()
    except OSError as error:
        raise UnreadableVideo(f"The file cannot be read: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableVideo("This is a folder or a device, not a video file.")
    if not status.st_size:
        raise UnreadableVideo("The file is empty.")
    if status.st_size > MAX_BYTES:
        raise UnreadableVideo(f"The file is larger than {MAX_BYTES // 10**9} GB.")


def _why_not(path: Path, error: av.FFmpegError) -> str:
    if isinstance(error, OSError) and error.errno in _SYSTEM_FAULTS:
        return f"The file cannot be read: {error.strerror}."
    with path.open("rb") as file:
        if file.read(8)[4:] == b"ftyp":
            return "This MP4 file has no index: it was cut short, or is still being written."
    return "This is not a video in a format that Wardlight reads."


def _video_stream(container: InputContainer) -> av.VideoStream:
    streams = [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic
    ]
    if not streams:
        raise UnreadableVideo("The file holds no video.")
    stream = streams[0]
    if stream.cctx is None:
        raise UnreadableVideo("The video is encrypted, or in a codec that Wardlight cannot decode.")
    if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
        raise UnreadableVideo(
            f"The picture is {stream.cctx.width} × {stream.cctx.height}, "
            f"past the limit of {MAX_PIXELS / 1e6:.1f} megapixels."
        )
    return stream
