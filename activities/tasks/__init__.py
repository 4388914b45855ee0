from activities.tasks import alerts, footage, retention, setup

__all__ = ["alerts", "footage", "retention", "setup"]
