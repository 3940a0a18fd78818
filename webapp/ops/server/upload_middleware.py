"""Django spools a request's whole body before any view sees it, so strangers and oversize bodies are stopped here."""

import asyncio
import re

from channels.db import database_sync_to_async
from django.conf import settings
from rest_framework.exceptions import APIException, NotAuthenticated, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from webapp.accounts.access import has_role
from webapp.accounts.authentication import identify
from webapp.accounts.models import Role
from webapp.core.api.errors import Refusal, describe, refusal_for
from webapp.core.storage import NoRoom, require_room_for

WHOLE_FILE = re.compile(r"POST /api/v1/(recordings|analyze|lab/imports|lab/models/import)/")
PIECE_OF_FILE = re.compile(r"PATCH /api/v1/uploads/[^/]+/")


def require_small(size: int) -> None:
    if size > settings.MAX_REQUEST_BYTES:
        raise Refusal(413, "too_large", f"The request is over the limit of {settings.MAX_REQUEST_BYTES:,} bytes.")


@database_sync_to_async
def require_uploader(headers: Headers) -> None:
    actor = identify(headers)
    if actor is None:
        raise NotAuthenticated
    if not has_role(actor, Role.REVIEWER):
        raise PermissionDenied(f"This needs the {Role.REVIEWER} role.")


def to_the_end(receive: Receive) -> Receive:
    """Django cancels a view whose caller has gone. A change must be finished, and entered in the audit log."""
    ended = False

    async def deaf_after_the_body() -> Message:
        nonlocal ended
        if ended:
            await asyncio.Future()
        message = await receive()
        ended = not message.get("more_body")
        return message

    return deaf_after_the_body


def keep_what_arrived(receive: Receive) -> Receive:
    """Makes a lost connection look like the end of the body, so that a resumable upload goes on from there."""

    async def forgiving() -> Message:
        return {**await receive(), "type": "http.request"}

    return forgiving


def method_of(scope: Scope, headers: Headers) -> str:
    """tus lets a client that cannot send PATCH or DELETE, such as Java's, name them in a header."""
    named = headers.get("x-http-method-override")
    may_name = scope["method"] == "POST" and scope["path"].startswith("/api/v1/uploads/")
    return named if may_name and named in ("PATCH", "DELETE") else scope["method"]


def checking_uploads(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        scope = {**scope, "method": method_of(scope, headers)}
        line = f"{scope['method']} {scope['path']}"
        is_piece = PIECE_OF_FILE.fullmatch(line)
        is_upload = is_piece or WHOLE_FILE.fullmatch(line)
        check_size = require_room_for if is_upload else require_small
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if "content-length" not in headers:
                check_size(received)
            return message

        try:
            if is_upload:
                await require_uploader(headers)
            if is_upload and not is_piece and "content-length" not in headers:
                raise Refusal(411, "length_required", "Send Content-Length, or use a resumable upload.")
            check_size(int(headers.get("content-length", 0)))
            body = keep_what_arrived(counting) if is_piece else counting
            await app(scope, body if scope["method"] in SAFE_METHODS else to_the_end(body), send)
        except (APIException, NoRoom) as error:
            refusal = refusal_for(error) if isinstance(error, NoRoom) else error
            extra = {"WWW-Authenticate": "Bearer"} if refusal.status_code == 401 else {}
            await JSONResponse(describe(refusal), refusal.status_code, extra)(scope, receive, send)

    return guarded
