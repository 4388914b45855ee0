from io import BytesIO

from PIL import Image


def photo(colour, size=(60, 40), **options):
    Image.new("RGB", size, colour).save(content := BytesIO(), "JPEG", **options)
    return content.getvalue()
