from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "monitoring.accounts"

    def ready(self) -> None:
        from monitoring.accounts import signals  # noqa: F401
