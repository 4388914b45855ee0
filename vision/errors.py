"""Faults whose message is fit to show to the person who supplied the input."""


class VisionError(Exception):
    pass


class UnreadableVideo(VisionError):
    pass


class BadScene(VisionError):
    pass


class ModelUnavailable(VisionError):
    pass


class UnreadableState(VisionError):
    pass
