"""The six care objects, each drawn as the camera sees it on the table."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from vision.synthetic.canvas import Colour

SIDE = 200
METRES = {
    "bp_monitor": 0.34,
    "glucometer": 0.25,
    "tray": 0.44,
    "toilet_paper": 0.24,
    "saline": 0.3,
    "lotion": 0.28,
}
OBJECTS = tuple(METRES)
_WHITE, _INK = (244, 244, 242), (44, 44, 40)


class _Pen:
    def __init__(self) -> None:
        self.picture = np.zeros((SIDE, SIDE, 4), np.uint8)

    def oval(self, x: int, y: int, across: int, down: int, colour: Colour, line: int = -1) -> None:
        cv2.ellipse(self.picture, (x, y), (across, down), 0, 0, 360, (*colour, 255), line)

    def slab(self, box: tuple[int, int, int, int], colour: Colour, corner: int = 4) -> None:
        left, top, right, bottom = box
        inner = (left + corner, top + corner), (right - corner, bottom - corner)
        for line in (-1, 2 * corner):
            cv2.rectangle(self.picture, *inner, (*colour, 255), line)

    def text(self, words: str, x: int, y: int, size: float, colour: Colour = _INK) -> None:
        cv2.putText(self.picture, words, (x, y), cv2.FONT_HERSHEY_DUPLEX, size, (*colour, 255), 2)

    def round_off(self, left: int, right: int) -> None:
        """Shade what is drawn so far as an upright cylinder."""
        light = np.interp(np.arange(SIDE), np.linspace(left, right, 4), (0.66, 0.92, 1, 0.84))
        self.picture[..., :3] = self.picture[..., :3] * light[:, None]


def _bp_monitor(pen: _Pen) -> None:
    pen.oval(122, 140, 44, 26, _INK, 6)
    pen.slab((120, 48, 194, 136), (104, 54, 30), 14)
    pen.oval(157, 54, 36, 15, (136, 80, 48))
    pen.oval(157, 54, 27, 9, (52, 28, 18))
    pen.slab((122, 90, 192, 106), (190, 180, 170))
    pen.slab((8, 60, 114, 166), (176, 174, 170), 14)
    pen.slab((8, 44, 114, 150), _WHITE, 14)
    pen.slab((20, 54, 102, 118), (158, 182, 166))
    pen.text("128", 32, 84, 1)
    pen.text("82", 52, 113, 1)
    pen.slab((54, 125, 102, 143), (200, 116, 30), 8)
    pen.oval(30, 134, 8, 7, (150, 150, 150))


def _glucometer(pen: _Pen) -> None:
    pen.slab((72, 6, 88, 46), _WHITE, 2)
    pen.slab((72, 6, 88, 16), (50, 40, 200), 2)
    pen.slab((28, 44, 132, 186), (26, 24, 24), 32)
    pen.slab((28, 36, 132, 176), (62, 56, 54), 32)
    pen.slab((44, 56, 116, 118), (226, 220, 120), 6)
    pen.text("5.6", 52, 100, 1.2)
    pen.oval(80, 146, 17, 15, (40, 140, 250))
    pen.slab((148, 60, 172, 180), (168, 60, 132), 11)
    pen.slab((150, 48, 170, 82), _WHITE, 8)


def _tray(pen: _Pen) -> None:
    pen.slab((4, 54, 196, 162), (30, 44, 14), 14)
    pen.slab((4, 48, 196, 155), (66, 100, 36), 14)
    pen.slab((12, 55, 188, 147), (50, 78, 24), 10)
    pen.oval(82, 106, 50, 35, (196, 196, 196))
    pen.oval(82, 103, 50, 34, _WHITE)
    pen.oval(68, 96, 19, 13, (130, 214, 240))
    pen.oval(98, 100, 17, 12, (48, 88, 150))
    for x, y in ((70, 116), (80, 119), (90, 117), (60, 112), (82, 112)):
        pen.oval(x, y, 6, 5, (56, 156, 76))
    pen.slab((146, 52, 176, 92), (220, 222, 222), 8)
    pen.oval(161, 54, 16, 10, _WHITE)
    pen.oval(161, 55, 12, 7, (40, 150, 244))
    for x in (20, 142, 156):
        pen.slab((x, 100, x + 5, 142), (206, 204, 200), 2)


def _toilet_paper(pen: _Pen) -> None:
    pen.oval(96, 148, 64, 36, _WHITE)
    pen.slab((32, 56, 160, 150), _WHITE, 1)
    for x in range(44, 160, 20):
        for y in range(104, 164, 18):
            pen.oval(x, y, 2, 2, (214, 208, 204))
    pen.round_off(32, 160)
    pen.slab((138, 84, 186, 172), (232, 232, 232), 2)
    pen.oval(96, 56, 64, 38, (254, 254, 254))
    pen.oval(96, 56, 44, 26, (230, 230, 230), 2)
    pen.oval(96, 56, 23, 14, (104, 142, 174))
    pen.oval(96, 58, 18, 10, (50, 70, 92))


def _saline(pen: _Pen) -> None:
    pen.slab((84, 24, 116, 60), (238, 222, 196))
    pen.slab((56, 48, 144, 192), (240, 220, 186), 22)
    pen.slab((56, 92, 144, 164), _WHITE, 1)
    pen.slab((56, 92, 144, 112), (200, 110, 20), 1)
    pen.text("NaCl", 66, 138, 0.9, (150, 70, 10))
    pen.text("0.9%", 74, 159, 0.7, (150, 70, 10))
    pen.slab((78, 6, 122, 34), (206, 104, 16), 5)
    pen.round_off(56, 144)
    pen.slab((122, 62, 128, 86), (255, 255, 255), 3)


def _lotion(pen: _Pen) -> None:
    pen.slab((93, 14, 107, 56), _WHITE, 2)
    pen.slab((58, 8, 118, 23), _WHITE, 6)
    pen.slab((82, 44, 118, 70), (84, 186, 226))
    pen.slab((50, 62, 150, 192), (176, 134, 246), 30)
    pen.oval(100, 130, 34, 42, (226, 242, 252))
    pen.oval(100, 120, 11, 20, (84, 164, 84))
    pen.slab((82, 148, 118, 154), (120, 70, 170), 2)
    pen.round_off(50, 150)


_DRAW: dict[str, Callable[[_Pen], None]] = {
    "bp_monitor": _bp_monitor,
    "glucometer": _glucometer,
    "tray": _tray,
    "toilet_paper": _toilet_paper,
    "saline": _saline,
    "lotion": _lotion,
}


@cache
def sprite(name: str) -> np.ndarray:
    """The object in premultiplied BGRA, over its soft shadow."""
    pen = _Pen()
    _DRAW[name](pen)
    solid = pen.picture[..., 3]
    shadow = cv2.GaussianBlur(np.roll(solid, (4, -4), (0, 1)), (0, 0), 4) // 3
    pen.picture[..., 3] = np.maximum(solid, shadow)
    return pen.picture
