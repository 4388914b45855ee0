from activities.tasks import alerts, footage, setup

__all__ = ["alerts", "footage", "setup"]
