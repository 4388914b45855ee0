from collections.abc import Iterator
from datetime import datetime
from typing import Any, Self

from django.db.models import Func, Model, TextField

from monitoring.accounts.access import Scoped


class AsText(Func):
    """A time in ISO 8601, in UTC."""

    template = "CAST(%(expressions)s AS TEXT)"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="(%(expressions)s || '+00:00')")


class Timed[Row: Model](Scoped[Row]):
    def during(self, start: datetime, end: datetime) -> Self:
        """Rows that overlap the time. The indexes on `end` make this quick for recent days."""
        return self.filter(end__gte=start, start__lt=end)

    def timings(self, *fields: str) -> Iterator[tuple[Any, ...]]:
        """Rows of `(*fields, start, end)`. Django's own conversion of times costs far more."""
        read = datetime.fromisoformat
        for row in self.values_list(*fields, AsText("start"), AsText("end")):
            yield *row[:-2], read(row[-2]), read(row[-1])
