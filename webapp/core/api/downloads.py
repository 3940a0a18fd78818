"""Replies that are files."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from webapp.core.api.sendfile import send_file_header
from webapp.core.storage import BLOCK_BYTES, local_path


class IgnoreAcceptHeader(DefaultContentNegotiation):
    """An address gives one kind of file and errors are JSON, so there is nothing to negotiate."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def binary(content_type: str) -> dict[tuple[int, str], Any]:
    """The `responses` of an operation that returns a file."""
    return {(200, content_type): OpenApiTypes.BINARY}


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or "", "Cache-Control": "no-store"}


def stored_file(request: Request, name: str, content_type: str, headers: dict[str, str]) -> HttpResponseBase:
    path = local_path(name)
    if isinstance(request._request, ASGIRequest):
        return HttpResponse(content_type=content_type, headers={**headers, **send_file_header(path)})
    response = FileResponse(path.open("rb"), content_type=content_type)
    for header, value in headers.items():
        response[header] = value
    return response


def streamed(request: Request, pieces: Iterator[bytes], content_type: str, name: str) -> StreamingHttpResponse:
    def next_block(size: int) -> bytes:
        block = bytearray()
        while len(block) < size and (piece := next(pieces, None)) is not None:
            block += piece
        return bytes(block)

    # Under ASGI, Django would gather a plain iterator into one list.
    async def one_by_one() -> AsyncIterator[bytes]:
        size = 1  # the first piece goes at once
        while block := await sync_to_async(next_block)(size):
            yield block
            size = BLOCK_BYTES

    content = one_by_one() if isinstance(request._request, ASGIRequest) else pieces
    return StreamingHttpResponse(content, content_type=content_type, headers=attachment(name))
