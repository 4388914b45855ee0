"""Footage in, rows out. Nothing that this imports loads a decoder or a network."""

from activities.services.footage.backlog import reanalyse
from activities.services.footage.erasing import discard, erase

__all__ = ["discard", "erase", "reanalyse"]
