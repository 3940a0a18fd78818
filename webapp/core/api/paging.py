from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response


class Pages(CursorPagination):
    """Lists as {"results": [...], "next": ...}, in the order of the view's queryset."""

    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 500
    offset_cutoff = 10**6  # rows that tie on the first key of the order are passed by offset

    def get_ordering(self, request: Request, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(queryset.query.order_by)

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except ValueError, ValidationError:
            # The position in a cursor is compared with a column, and that of another list may not fit it.
            if self.cursor:
                raise NotFound(self.invalid_cursor_message) from None
            raise

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        following = {"type": "string", "format": "uri", "nullable": True}
        return {"type": "object", "required": ["results", "next"], "properties": {"results": schema, "next": following}}
