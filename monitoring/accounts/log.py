from monitoring.accounts.models import LogEntry, User

Action = LogEntry.Action


def record(
    user: User | None, action: Action, summary: str, *, unit_id: int | None = None, reason: str = ""
) -> None:
    LogEntry.objects.create(
        user=user, action=action, summary=summary, unit_id=unit_id, reason=reason
    )
