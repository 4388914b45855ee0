"""Places in a picture, as fractions of its width and height, so that resolution does not matter."""

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # Left, top, right, bottom.
Outline = list[Point]
