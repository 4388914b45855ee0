"""The bedroom: where its furniture stands, and its picture."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from vision.synthetic.canvas import HEIGHT, SUN, WIDTH, Canvas, Colour, Limb, turned

Span = tuple[float, float]

LEFT, RIGHT, BACK = -3.0, 2.95, 5.5
DOOR_Z = (3.4, 4.35)
BED_X, BED_Z, BED_TOP = (0.8, 2.85), (4.0, 5.0), 0.56
TABLE_X, TABLE_Z, TABLE_TOP = (-1.5, -0.58), (1.9, 2.68), 0.76
CHAIR, CHAIR_HEADING, SEAT_TOP = (-1.2, 4.9), 125.0, 0.44
TABLE_SPOTS = [(-0.88, 2.1), (-0.84, 2.52), (-1.25, 2.3)]

_OAK, _LINEN, _WALL = (112, 156, 196), (236, 238, 240), (212, 226, 234)


def grain(colour: Colour, rough: float = 0.02, cells: tuple[int, int] = (24, 24)) -> np.ndarray:
    """A mottled texture, streaked where the cells are few in one direction."""
    noise = np.random.default_rng(sum(colour)).normal(1, rough, cells).astype(np.float32)
    smooth = cv2.resize(noise, (128, 128), interpolation=cv2.INTER_CUBIC)
    return (smooth[..., None] * colour).clip(0, 255).astype(np.uint8)


def _block(
    canvas: Canvas,
    x: Span,
    y: Span,
    z: Span,
    texture: np.ndarray,
    stand: tuple[float, float, float] = (0, 0, 0),
    glow: float = 1,
) -> None:
    """A box, turned to a heading and moved to a place by `stand`: x, z and heading."""
    turn = turned(stand[2])
    corners = np.array(list(product(x, y, z))) @ turn.T + (stand[0], 0, stand[1])
    faces = {
        (0, 1, 0): [3, 7, 6, 2],
        (0, 0, -1): [2, 6, 4, 0],
        (0, 0, 1): [7, 3, 1, 5],
        (-1, 0, 0): [3, 2, 0, 1],
        (1, 0, 0): [6, 7, 5, 4],
    }
    for facing, face in faces.items():
        light = glow * (0.76 + 0.3 * float(turn @ facing @ SUN))
        canvas.panel(corners[face], cv2.convertScaleAbs(texture, alpha=light))


def _floor() -> np.ndarray:
    """Boards at 100 pixels a metre, with the furniture's shade on them."""
    random = np.random.default_rng(1)
    boards: np.ndarray = cv2.resize(
        random.normal(1, 0.02, (260, 14)).astype(np.float32), (800, 400)
    )
    for top in range(0, 400, 16):
        for left in range(-int(random.integers(140)), 800, 140):
            board = boards[top : top + 16, max(left, 0) : left + 140]
            board *= random.normal(1, 0.025)
            board[0] *= 0.9
            board[:, :1] *= 0.9
    shade = np.ones_like(boards)
    seat = ((CHAIR[0] - 0.35, CHAIR[0] + 0.35), (CHAIR[1] - 0.35, CHAIR[1] + 0.35))
    wall = ((LEFT, RIGHT), (BACK - 0.06, BACK))
    for x, z in ((BED_X, BED_Z), (TABLE_X, TABLE_Z), seat, wall):
        rows = slice(int((BACK - z[1]) * 100), int((BACK - z[0]) * 100) + 6)
        shade[rows, int((x[0] + 4.9) * 100) : int((x[1] + 5) * 100)] = 0.62
    lit = boards * cv2.GaussianBlur(shade, (0, 0), 11)
    return (lit[..., None] * (150, 178, 202)).clip(0, 255).astype(np.uint8)


def _view() -> np.ndarray:
    """Sky over hills, for the window and the print on the wall."""
    sky = np.linspace((244, 214, 176), (248, 242, 232), 128).astype(np.uint8)
    view = np.repeat(sky[:, None], 128, axis=1)
    cv2.ellipse(view, (30, 128), (80, 44), 0, 0, 360, (156, 196, 164), -1, cv2.LINE_AA)
    cv2.ellipse(view, (110, 134), (70, 36), 0, 0, 360, (122, 172, 130), -1, cv2.LINE_AA)
    return view


def _shell(canvas: Canvas) -> None:
    wall, trim = grain(_WALL, 0.004), grain((246, 248, 248), 0.002)
    canvas.panel([(-5, 0, BACK), (3, 0, BACK), (3, 0, 1.5), (-5, 0, 1.5)], _floor())
    for x, z in (((LEFT - 0.1, LEFT), (2.4, DOOR_Z[0])), ((LEFT - 0.1, LEFT), (DOOR_Z[1], BACK))):
        _block(canvas, x, (0, 2.45), z, wall)
        _block(canvas, (x[0], x[1] + 0.02), (0, 0.1), z, trim)
    _block(canvas, (LEFT - 0.1, LEFT), (2.08, 2.45), DOOR_Z, wall)
    for z0 in DOOR_Z:
        _block(canvas, (LEFT - 0.12, LEFT + 0.03), (0, 2.1), (z0 - 0.04, z0 + 0.04), trim)
    door = grain(_OAK, 0.03, (3, 40))
    for rows in ((10, 58), (68, 118)):
        cv2.rectangle(door, (20, rows[0]), (108, rows[1]), (92, 130, 168), 2)
    _block(canvas, (LEFT - 0.95, LEFT - 0.1), (0, 2.05), (DOOR_Z[1], DOOR_Z[1] + 0.04), door)
    _block(canvas, (-5, LEFT - 0.1), (0, 2.45), (4.45, 4.5), wall)
    _block(canvas, (RIGHT, RIGHT + 0.1), (0, 2.45), (2.0, BACK), wall, glow=1.25)
    _block(canvas, (RIGHT - 0.02, RIGHT), (0, 0.1), (2.0, BACK), trim)
    _block(canvas, (LEFT, RIGHT), (0, 2.45), (BACK, BACK + 0.1), wall)
    _block(canvas, (LEFT, RIGHT), (0, 0.85), (BACK - 0.01, BACK), grain((190, 204, 184), 0.004))
    for y in ((0.0, 0.1), (0.85, 0.89)):
        _block(canvas, (LEFT, RIGHT), y, (BACK - 0.03, BACK), trim)
    for x, y in (
        ((-0.3, 0.4), (1.05, 2.05)),
        ((0.4, 1.1), (1.05, 2.05)),
        ((-2.3, -1.6), (1.3, 1.8)),
    ):
        _block(canvas, x, y, (BACK - 0.04, BACK), trim)
        left, right, top, bottom = x[0] + 0.04, x[1] - 0.04, y[1] - 0.04, y[0] + 0.04
        pane = [(left, top), (right, top), (right, bottom), (left, bottom)]
        canvas.panel([(*corner, BACK - 0.07) for corner in pane], _view())
    for x in ((-0.62, -0.28), (1.08, 1.42)):
        _block(canvas, x, (0.95, 2.2), (BACK - 0.12, BACK), grain((176, 200, 216), 0.08, (1, 12)))


def _furniture(canvas: Canvas) -> None:
    oak = grain(_OAK, 0.03, (40, 3))
    _block(canvas, BED_X, (0.2, 0.36), BED_Z, oak)
    _block(canvas, BED_X, (0.36, BED_TOP - 0.02), (BED_Z[0] + 0.02, BED_Z[1]), grain(_LINEN))
    quilt = grain((206, 184, 150), 0.03, (7, 12))
    quilt[:, 112:] = _LINEN
    _block(canvas, (BED_X[0], 2.2), (0.3, BED_TOP), (BED_Z[0] - 0.02, BED_Z[1]), quilt)
    _block(canvas, (BED_X[0] - 0.05, BED_X[0]), (0, 0.62), BED_Z, oak)
    _block(canvas, (BED_X[1], BED_X[1] + 0.06), (0, 1.05), BED_Z, oak)
    for x0 in (2.5, 2.58, 2.66):
        ends = (x0, BED_TOP - 0.01, 4.28), (x0, BED_TOP - 0.01, 4.74)
        canvas.limb(Limb(*ends, (0.09, 0.11, 0.09), lambda *_: np.array([255, 255, 255])))

    _block(
        canvas,
        TABLE_X,
        (TABLE_TOP - 0.04, TABLE_TOP),
        TABLE_Z,
        grain((98, 134, 172), 0.025, (50, 3)),
    )
    for x0, z0 in product(
        (TABLE_X[0] + 0.03, TABLE_X[1] - 0.08), (TABLE_Z[0] + 0.03, TABLE_Z[1] - 0.08)
    ):
        _block(canvas, (x0, x0 + 0.05), (0, TABLE_TOP - 0.04), (z0, z0 + 0.05), oak)

    stand, cloth = (*CHAIR, CHAIR_HEADING), grain((104, 176, 208), 0.02)
    _block(canvas, (-0.28, 0.28), (0.32, SEAT_TOP), (-0.25, 0.28), cloth, stand)
    _block(canvas, (-0.28, 0.28), (0.32, 0.98), (-0.33, -0.23), cloth, stand)
    for side in ((-0.33, -0.28), (0.28, 0.33)):
        _block(canvas, side, (0.6, 0.64), (-0.3, 0.28), oak, stand)
        for leg in ((-0.3, -0.25), (0.22, 0.27)):
            _block(canvas, side, (0, 0.6), leg, oak, stand)

    drawers = oak.copy()
    for row in (22, 64, 106):
        cv2.line(drawers, (0, row + 21), (128, row + 21), (76, 108, 140), 2)
        cv2.line(drawers, (52, row), (76, row), (70, 76, 84), 3)
    _block(canvas, (-2.85, -2.0), (0, 0.8), (5.08, BACK), drawers)
    _block(canvas, (-2.87, -1.98), (0.8, 0.83), (5.05, BACK), oak)


@cache
def empty_room() -> Canvas:
    """Shared between callers: copy it before drawing."""
    canvas = Canvas.blank(scale=2)
    _shell(canvas)
    _furniture(canvas)
    colour = cv2.resize(canvas.colour, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    depth = np.ascontiguousarray(canvas.depth[::2, ::2])
    # Corners and whatever lies just behind an edge get less light, and so does the lens's rim.
    recess = (depth - cv2.GaussianBlur(depth, (0, 0), 7)).clip(0, 0.2)
    rows, columns = np.ogrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]  # type: ignore[misc]
    light = (1.07 - 0.1 * columns**2 - 0.04 * rows**2) * (1 - 0.6 * recess)
    return Canvas((colour * light[..., None]).clip(0, 255).astype(np.uint8), depth)
