"""What a request is told during an outage."""

import logging
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webapp.core.outages import is_deadlock, is_full_disk, is_outage

DEADLOCK_TRIES = 3

log = logging.getLogger(__name__)


class AnswerOutages(MiddlewareMixin):
    """Says what is wrong, and repeats a request whose transaction PostgreSQL undid to let a worker's go on."""

    async_capable = False  # and so the middleware around it is not either, which saves two hops to a thread for each

    def process_view(self, request: HttpRequest, *_: Any) -> None:
        if request.content_type == "application/json":
            request.body  # noqa: B018 (once read, it can be read again)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        repeatable = request.content_type == "application/json" or request.headers.get("Content-Length", "0") == "0"
        for _ in range(DEADLOCK_TRIES):
            if not (is_deadlock(error) and repeatable and (match := request.resolver_match)):
                break
            try:
                return match.func(request, *match.args, **match.kwargs)
            except OperationalError as again:
                error = again
        if not is_outage(error):
            return None
        log.warning("%s %r met an outage: %s", request.method, request.path, error)
        return reply_to(error)


def reply_to(outage: BaseException) -> JsonResponse:
    if is_full_disk(outage):
        return JsonResponse({"error": "The server's disk is full.", "code": "disk_full"}, status=507)
    sentence = "Mien cannot reach its database or its store just now; try again in a moment."
    return JsonResponse({"error": sentence, "code": "unavailable"}, status=503, headers={"Retry-After": "5"})


def answering_outages(app: ASGIApp) -> ASGIApp:
    """The caller's key is looked up, and the body is spooled to disk, before any of Django's middleware runs."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def noting(message: Message) -> None:
            nonlocal begun
            begun = True
            await send(message)

        try:
            await app(scope, receive, noting)
        except Exception as error:
            if begun or not is_outage(error):
                raise
            reply = reply_to(error)
            await Response(reply.content, reply.status_code, dict(reply.headers))(scope, receive, send)

    return answer
