"""Turns whatever picture was sent into a small, upright one that carries nothing but pixels."""

from io import BytesIO

from django.core.exceptions import ValidationError
from PIL import Image, ImageOps

MAX_PHOTO_BYTES = 30_000_000
MAX_PHOTO_PIXELS = 210_000_000  # A JPEG is decoded at an eighth of its size.
MAX_DECODED_PIXELS = 50_000_000
LONGEST_SIDE = 512
SHORTEST_SIDE = 8

Image.MAX_IMAGE_PIXELS = MAX_PHOTO_PIXELS


def read_photo(name: str, content: bytes) -> Image.Image:
    if len(content) > MAX_PHOTO_BYTES:
        raise ValidationError(f"{name} is larger than {MAX_PHOTO_BYTES // 1_000_000} MB.")
    try:
        photo = Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP", "BMP"))
        photo.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
        if photo.width * photo.height > MAX_DECODED_PIXELS:
            raise Image.DecompressionBombError
        upright = shrunk(ImageOps.exif_transpose(photo))
    except Image.DecompressionBombError:
        raise ValidationError(f"{name} has too many pixels. Send a smaller copy.") from None
    except OSError, ValueError, SyntaxError:
        raise ValidationError(
            f"{name} cannot be read as a JPEG, PNG, WebP or BMP picture. "
            "If it is an iPhone's HEIC photo, save it as a JPEG first."
        ) from None
    if min(upright.size) < SHORTEST_SIDE:
        raise ValidationError(f"{name} is too small to recognise anything by.")
    return upright


def shrunk(picture: Image.Image) -> Image.Image:
    small = picture.convert("RGBA")
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # A new image has no metadata, such as where a phone photo was taken.
    plain = Image.new("RGB", small.size, "white")
    plain.paste(small, mask=small)
    return plain
