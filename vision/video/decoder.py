"""Decodes a file's packets into frames, and carries on past the damaged ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import av

from vision.geometry import Outline
from vision.video.clock import TICKS
from vision.video.file import VideoFile
from vision.video.frame import Frame
from vision.video.opening import MAX_PIXELS

_ROUGH_FROM_PIXELS = 1280 * 720  # From here up, block edges vanish when the picture is shrunk.


@dataclass
class Framing:
    """What turns a decoded picture into a frame. A file's decoders share one."""

    origin: float = 0.0
    masks: Sequence[Outline] = ()
    turns: int | None = None  # Only the stream's own decoder is told, with its first picture.


class Decoder:
    def __init__(
        self, video: VideoFile, framing: Framing, rough: bool = False, second: bool = False
    ) -> None:
        """`rough` saves the deblocking filter. `second` leaves the stream's own decoder alone."""
        stream = video.stream
        self._context = own = stream.cctx
        self._is_own = video.indexed and not second  # Seeking in a growing file would reset it.
        if not self._is_own:
            self._context = cast(av.VideoCodecContext, av.CodecContext.create(own.codec, "r"))
            self._context.extradata = own.extradata
            self._context.width, self._context.height = own.width, own.height
            self._context.bits_per_coded_sample = own.bits_per_coded_sample
            if len(own.codec_tag) == 4:
                self._context.codec_tag = own.codec_tag
        self._context.thread_count = 1
        self._context.options = {"max_pixels": str(MAX_PIXELS)}
        if rough and own.width * own.height >= _ROUGH_FROM_PIXELS:
            self._context.options["skip_loop_filter"] = "all"
        self._framing = framing
        self._pixel_aspect = min(max(float(stream.sample_aspect_ratio or 1), 0.25), 4)
        self.started = False  # Whether it holds pictures to build on.

    @property
    def reorders(self) -> bool:
        """Whether pictures come out some packets later than they went in."""
        return bool(self._context.has_b_frames)

    def decode(self, packet: av.Packet, wanted: bool = True) -> list[Frame]:
        """An unwanted picture is skipped unless others are built on it."""
        self._context.skip_frame = "DEFAULT" if wanted else "NONREF"
        self.started = True
        return self._frames(packet)

    def drain(self) -> list[Frame]:
        """The pictures still inside. After this it needs a keyframe."""
        if not self.started:
            return []
        frames = self._frames(None)
        self._context.flush_buffers()
        self.started = False
        return frames

    def _frames(self, packet: av.Packet | None) -> list[Frame]:
        try:
            pictures = self._context.decode(packet)
        except av.FFmpegError:
            return []
        framing = self._framing
        if pictures and self._is_own and framing.turns is None:
            framing.turns = round(pictures[0].rotation / 90) % 4
        return [
            Frame(
                framing.origin + picture.pts / TICKS,
                picture,
                framing.turns or 0,
                self._pixel_aspect,
                framing.masks,
            )
            for picture in pictures
            if picture.pts is not None
        ]
