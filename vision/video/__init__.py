"""Recorders' files: opening them safely, timing their frames, and finding when they began."""

from vision.video.copying import copy_without
from vision.video.frame import Frame
from vision.video.info import VideoInfo, probe
from vision.video.playback import frames_at, frames_between
from vision.video.start import StatedStart, find_start

__all__ = [
    "Frame",
    "StatedStart",
    "VideoInfo",
    "copy_without",
    "find_start",
    "frames_at",
    "frames_between",
    "probe",
]
