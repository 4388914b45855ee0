from activities.services.alerts.answers import attend, close, raise_test, take

__all__ = ["attend", "close", "raise_test", "take"]
