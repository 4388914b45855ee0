"""Sends real files through intake and the workers' code, and reads back what was stored."""

import json
from datetime import timedelta

import av
import pytest

from activities.coverage import room_gaps
from activities.models import Event, Recording
from activities.services.footage.intake import take_file
from monitoring.facility.scene_files import import_scene
from tests.support.ward import local

NINE = local("2026-03-03 09:00")


def after(seconds, start=NINE):
    return start + timedelta(seconds=seconds)


def set_up(camera, scene_file):
    """An import reads only the files that it is handed, wherever the scene keeps its pictures."""
    scene, files = json.loads(scene_file.read_bytes()), {}
    for thing in scene.get("objects", []):
        paths = [scene_file.parent / name for name in thing["pictures"]]
        thing["pictures"] = [f"{thing['name']}/{path.name}" for path in paths]
        files |= dict(zip(thing["pictures"], (path.read_bytes() for path in paths), strict=True))
    return import_scene(camera, files | {"scene.json": json.dumps(scene).encode()}, None)


def cut(source, target, start=0, end=1e9):
    """Copy the packets from one keyframe's offset to another's, as a recorder would cut them."""
    with av.open(str(source)) as whole, av.open(str(target), "w") as part:
        stream, zero = part.add_stream_from_template(whole.streams.video[0]), None
        whole.seek(int(start * av.time_base))
        for packet in whole.demux(video=0):
            if not packet.size or (packet.is_keyframe and packet.pts * packet.time_base >= end):
                break
            if packet.pts * packet.time_base >= start:
                zero = packet.pts if zero is None else zero
                packet.pts, packet.dts, packet.stream = packet.pts - zero, packet.dts - zero, stream
                part.mux(packet)
    return target


def upload(camera, path, start=NINE, source=Recording.Source.UPLOAD, name=None):
    return take_file(camera, path, name or path.name, source, start=start)


def events(zero=NINE):
    """Each event's name, start and end, in seconds."""
    return [
        (
            event.activity_type.name if event.activity_type else event.kind,
            (event.start - zero).total_seconds(),
            (event.end - zero).total_seconds(),
        )
        for event in Event.objects.order_by("start", "kind")
    ]


def about(rows, seconds=1.5):
    return [(name, *(pytest.approx(time, abs=seconds) for time in times)) for name, *times in rows]


def gaps(room, start, end):
    found = room_gaps([room.pk], start, end)[room.pk]
    return [
        (gap.reason, (gap.start - start).total_seconds(), (gap.end - start).total_seconds())
        for gap in found
    ]
