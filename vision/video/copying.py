"""Copies a video without its sound, and without the times that must not be kept."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import av

from vision.errors import UnreadableVideo
from vision.video.clock import GAP_SECONDS, offset_of
from vision.video.file import KEPT_OFFSETS_TAG, VideoFile

Span = tuple[float, float]


def copy_without(source: Path, target: Path, spans: Iterable[Span]) -> list[Span]:
    """Remux to Matroska, dropping each of these offset spans and what follows it up to a keyframe.

    Every frame keeps its offset, even when the first ones go. Returns the spans that were kept:
    if there are none, no file is written.
    """
    banned = list(spans)
    with VideoFile(source) as video:
        kept: dict[int, Span] = {}
        cut_at: dict[int, int] = {}  # For a group that was cut, the place of its first loss.
        for place, (number, packet) in enumerate(_numbered(video)):
            first, last = kept.get(number, (math.inf, -math.inf))
            first, last = min(first, offset_of(packet)), max(last, offset_of(packet))
            if any(start <= last and first < end for start, end in banned):
                cut_at.setdefault(number, place)
            if number not in cut_at:
                kept[number] = first, last
        if kept:
            try:
                _write(video, target, cut_at)
            except (av.FFmpegError, ValueError) as error:
                target.unlink(missing_ok=True)
                if isinstance(error, OSError):  # The disk's fault, not the video's.
                    raise
                raise UnreadableVideo("The video is too damaged or unusual to copy.") from error
    joined: list[Span] = []
    for number, (first, last) in kept.items():
        follows = number - 1 in kept and number - 1 not in cut_at
        if follows and first - joined[-1][1] <= GAP_SECONDS:
            first = joined.pop()[0]
        joined.append((max(first, 0), last))
    return joined


def _numbered(video: VideoFile) -> Iterator[tuple[int, av.Packet]]:
    """Packets with their group's number. Those before the first keyframe are of no use."""
    number = 0
    for packet in video.packets():
        number += packet.is_keyframe
        if number:
            yield number, packet


def _write(video: VideoFile, target: Path, cut_at: dict[int, int]) -> None:
    options = {"avoid_negative_ts": "disabled"}
    with av.open(f"file:{target}", "w", "matroska", container_options=options) as copy:
        copy.metadata[KEPT_OFFSETS_TAG] = "1"
        stream, last = None, -(2**62)
        for place, (number, packet) in enumerate(_numbered(video)):
            if place < cut_at.get(number, math.inf):
                stream = stream or copy.add_stream_from_template(video.stream, opaque=True)
                packet.dts = last = max(packet.dts or 0, last)
                packet.pts = max(packet.pts or 0, last)
                packet.stream = stream
                copy.mux(packet)
