"""The one gate that pages, pictures, exports and the API share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Self

from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from monitoring.accounts.models import Role, User

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request that has passed the login guard."""

    user: User
    htmx: HtmxDetails
    idle: bool  # Only ever true in a view marked `unattended`.


class Scoped[Row: models.Model](models.QuerySet[Row]):
    """Rows that belong to a unit. The model's `unit_path` says how to get from a row to it."""

    def visible_to(self, user: User) -> Self:
        if user.is_admin:
            return self.all()
        path = self.model.unit_path  # type: ignore[attr-defined]
        return self.filter(**{f"{path}__in": user.units.values("pk")})


def find(rows: Any, user: User, pk: int) -> Any:
    """The row, from a scoped model or queryset. Another unit's looks like one that is not there."""
    return get_object_or_404(getattr(rows, "objects", rows).visible_to(user), pk=pk)


def requires(role: Role) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.has_role(role):
                raise PermissionDenied(f"This needs the {role.label.lower()} role.")
            return view(request, *args, **kwargs)

        return guarded

    return guard


def unattended(view: View) -> View:
    """Marks what a board left on the wall may still do after its user has gone idle."""
    view.works_unattended = True  # type: ignore[attr-defined]
    return view
