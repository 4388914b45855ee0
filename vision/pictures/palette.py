"""The colours of masked pictures, in blue, green and red."""

import numpy as np

Colour = tuple[int, int, int]

PERSON: Colour = (88, 92, 18)
FALLEN: Colour = (36, 48, 204)
RIM: Colour = (252, 253, 252)
FURNITURE: Colour = (122, 122, 88)
EDGE: Colour = (66, 58, 30)
PRIVATE: Colour = (70, 66, 58)
BLANK: Colour = (222, 226, 224)
CAPTION: Colour = (100, 97, 83)
ROOM_TONES = np.linspace((122, 118, 88), (244, 250, 250), 256).astype(np.uint8)[None]
