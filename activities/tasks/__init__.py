from activities.tasks import alerts, footage

__all__ = ["alerts", "footage"]
