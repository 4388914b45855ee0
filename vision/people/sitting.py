"""How someone last sat, which tells sliding onto the floor from standing up or wheeling away.

Seen from the front and above, legs stretched out on the floor look just like standing or sitting.
"""

from dataclasses import dataclass

from vision.geometry import Point
from vision.people import masks
from vision.people.bodies import Body

# In seated heights.
RISEN, HEAD_SUNK, HIPS_SUNK, REACH = 0.15, 0.3, 0.25, 1.0
STANDING, NEARER = 1.2, 1.05


@dataclass(frozen=True)
class Sitting:
    top: float
    height: float
    hips: Point

    def has_sunk(self, body: Body, hips: Point) -> bool:
        """Leaning forwards lowers the head alone."""
        head, seat = masks.box_of(body.mask)[1] - self.top, hips[1] - self.hips[1]
        return head > HEAD_SUNK * self.height and seat > HIPS_SUNK * self.height

    def has_slid(self, body: Body, hips: Point) -> bool:
        """Coming nearer also lowers someone in the picture, but makes them larger."""
        _, top, _, bottom = masks.box_of(body.mask)
        measurable = body.has_feet and not masks.at_edge(body.mask)
        return measurable and bottom - top < NEARER * self.height and self.has_sunk(body, hips)


def next_sitting(last: Sitting | None, body: Body, hips: Point, seated: bool) -> Sitting | None:
    """The highest that they have sat since they last stood, or went elsewhere."""
    _, top, _, bottom = masks.box_of(body.mask)
    new = Sitting(top, bottom - top, hips) if seated and body.has_head else None
    if last is None or (new and top <= last.top):
        return new
    risen = last.top - top > RISEN * last.height or bottom - top > STANDING * last.height
    return new if risen or abs(hips[0] - last.hips[0]) > REACH * last.height else last
