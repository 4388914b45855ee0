from datetime import datetime
from typing import Self

from monitoring.accounts.access import Row, Scoped


class Timed(Scoped[Row]):
    def during(self, start: datetime, end: datetime) -> Self:
        """Rows that overlap the time. The indexes on `end` make this quick for recent days."""
        return self.filter(end__gte=start, start__lt=end)
