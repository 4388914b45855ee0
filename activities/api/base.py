from typing import Any

from django.core.exceptions import ValidationError as Refusal
from rest_framework import exceptions, pagination, viewsets
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from monitoring.accounts import log


class Cursors(pagination.CursorPagination):
    """No count is given: counting a year of rows is slow, and new ones would shift the pages."""

    page_size, max_page_size = 100, 500
    page_size_query_param = "page_size"

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return view.newest_first

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().paginate_queryset(*args, **kwargs)
        except Refusal, ValueError, OverflowError:
            raise exceptions.NotFound(self.invalid_cursor_message) from None


class Rows(viewsets.ReadOnlyModelViewSet):
    """Rows behind the same gate as the pages."""

    pagination_class = Cursors
    newest_first: tuple[str, ...] = ("-pk",)
    lookup_value_regex = "[0-9]{1,18}"
    about_residents = False

    def get_queryset(self) -> Any:
        rows: Any = super().get_queryset()
        return rows if getattr(self, "swagger_fake_view", False) else rows.visible_to(self.user)

    @property
    def user(self) -> Any:
        return self.request.user

    def read(self, form: type[BaseSerializer], data: Any = None) -> dict[str, Any]:
        serializer = form(data=self.request.data if data is None else data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def answer(self, row: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=row.pk)).data, status)

    def handle_exception(self, exc: Exception) -> Response:
        refused = isinstance(exc, Refusal) and exceptions.ValidationError({"detail": exc.messages})
        return super().handle_exception(refused or exc)

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        if self.about_residents and request.method == "GET" and response.status_code == 200:
            summary = f"Read {request.get_full_path()[:300]} with the token “{request.auth.name}”"
            log.record(request.user, log.Action.VIEW, summary)
        return super().finalize_response(request, response, *args, **kwargs)
