"""What a file really holds, found by reading its packets rather than trusting its header."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from vision.errors import UnreadableVideo
from vision.video.clock import offset_of
from vision.video.decoder import Decoder, Framing
from vision.video.file import VideoFile
from vision.video.frame import Frame
from vision.video.opening import check_length
from vision.video.playback import NO_PICTURE


@dataclass(frozen=True)
class VideoInfo:
    seconds: float  # First frame to last: gaps included, clock resets removed.
    width: int  # Of the upright picture.
    height: int
    codec: str
    format: str
    fps: float
    stated_start: datetime | None = None  # Naive where it is the camera's own wall clock.


def probe(path: Path) -> VideoInfo:
    """Decode one picture, and read packets to the last. Raises UnreadableVideo with the cause."""
    with VideoFile(path) as video:
        picture = _first_picture(video)
        # MP4 stores durations, so its clock cannot reset, and only its end needs reading.
        near_end = video.declared_seconds - 1 if video.format == "mov" else 0
        seconds = max(map(offset_of, video.packets(near_end)), default=0.0)
        check_length(seconds)
        fps = float(video.stream.guessed_rate or 25)
        codec = video.stream.cctx.name
        start = _stated_start(video, seconds)
        return VideoInfo(seconds, *picture.size, codec, video.format, fps, start)


def _first_picture(video: VideoFile) -> Frame:
    packets = video.packets()
    decoder = Decoder(video, Framing(), rough=True)
    for packet in packets:
        if frames := decoder.decode(packet):
            return frames[0]
    if frames := decoder.drain():
        return frames[0]
    raise UnreadableVideo(NO_PICTURE)


def _stated_start(video: VideoFile, seconds: float) -> datetime | None:
    tags = video.container.metadata
    with suppress(ValueError, OverflowError, OSError):
        if video.format == "dhav":  # Its timestamps are the recorder's wall clock.
            return datetime.fromtimestamp(video.first_stamp or 0, UTC).replace(tzinfo=None)
        # An iPhone keeps this through trimming and export, which both rewrite creation_time.
        stated = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
        start = datetime.fromisoformat(stated.split(";")[0])  # FFmpeg joins a repeated tag.
        # Android stamps the file when recording stops.
        return start - timedelta(seconds=seconds if "com.android.version" in tags else 0)
    return None
