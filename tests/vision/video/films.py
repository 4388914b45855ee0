"""Small real video files, drawn and encoded on the spot."""

from fractions import Fraction

import av
import cv2
import numpy as np

WIDTH, HEIGHT, FPS = 160, 96, 10
_TILES = np.random.default_rng(0).integers(70, 190, (15, 25, 3), np.uint8)
_HOUSE = cv2.resize(_TILES, None, fx=13, fy=13, interpolation=cv2.INTER_NEAREST)


def room(shift=0):
    return _HOUSE[20 : 20 + HEIGHT, 20 + shift : 20 + shift + WIDTH].copy()


def visited(*visits):
    """A dark figure crosses the room during each (start, end)."""

    def draw(time):
        picture = room()
        for start, end in visits:
            if start <= time < end:
                left = 10 + int((time - start) * 30) % 120
                picture[30:80, left : left + 14] = 10
        return picture

    return draw


def counting(time):
    """A picture whose time `count_of` reads back."""
    picture = room()
    for bit in range(10):
        picture[:16, bit * 16 : bit * 16 + 16] = 255 * (round(time * FPS) >> bit & 1)
    return picture


def count_of(frame):
    row = frame.picture(WIDTH)[8, 8::16, 1]
    return sum(1 << bit for bit in range(10) if row[bit] > 128) / FPS


def film(path, draw, seconds, *, start=0, key=2, b_frames=0, stamp=None, codec="libx264", **more):
    """Encode `draw(time)` from `start`. `stamp` maps a frame's number to its timestamp."""
    options = {"g": str(round(key * FPS)), "bf": str(b_frames)}
    if codec == "libx264":
        options |= {"preset": "ultrafast", "crf": "18", "sc_threshold": "0"}
    elif codec == "libx265":
        options |= {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"}
    elif codec == "mpeg4":
        options["sc_threshold"] = "1000000000"
    with av.open(str(path), "w", more.get("format"), more.get("muxer", {})) as file:
        file.metadata.update(more.get("tags", {}))
        stream = file.add_stream(codec, FPS, options | more.get("options", {}))
        stream.cctx.height, stream.cctx.width = draw(start).shape[:2]
        stream.cctx.pix_fmt = more.get("pixels", "yuvj420p" if codec == "mjpeg" else "yuv420p")
        stream.cctx.thread_count = 1
        if "rotation" in more:
            stream.set_display_rotation(more["rotation"])
        if more.get("sound"):
            sound = file.add_stream("pcm_s16le", 8000, layout="mono")
            hush = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
            hush.sample_rate, hush.pts = 8000, 0
            file.mux(sound.encode(hush))
        for number in range(round(seconds * FPS)):
            frame = av.VideoFrame.from_ndarray(draw(start + number / FPS), format="bgr24")
            frame.pts, frame.time_base = stamp(number) if stamp else number, Fraction(1, FPS)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def spliced(path, draw, *parts):
    """MPEG-TS parts end to end, each (start, seconds, the clock's reading at its first frame)."""
    data = b""
    for start, seconds, clock in parts:
        film(path, draw, seconds, start=start, stamp=lambda n, c=clock: n + c * FPS)
        data += path.read_bytes()
    path.write_bytes(data)
    return path


def spoil(path, start, end, share=1.0):
    """Overwrite this share, from the end, of each of an MP4's packets between two offsets."""
    data = bytearray(path.read_bytes())
    with av.open(str(path)) as file:
        for packet in file.demux(video=0):
            if packet.size and start <= packet.pts * packet.time_base < end:
                stop, lost = packet.pos + packet.size, int(packet.size * share)
                data[stop - lost : stop] = bytes(lost)
    path.write_bytes(data)
    return path
