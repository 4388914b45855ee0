"""Care plans, and checking what was seen against them."""

from activities.plans.checking import due_items
from activities.plans.items import DueItem, DueState

__all__ = ["DueItem", "DueState", "due_items"]
