"""The front end's compiled files. They hold no data and need none of Django's checks, so they are served before it."""

from typing import Any

from django.conf import settings
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

PREFIX = "/static/app/assets"
HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}


class Assets(StaticFiles):
    """Their names change with their content."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(HEADERS)
        return response


def with_assets(app: ASGIApp) -> ASGIApp:
    assets = ExceptionMiddleware(Assets(directory=settings.FRONT_END / "assets", check_dir=False))

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].startswith(f"{PREFIX}/"):
            await assets({**scope, "root_path": PREFIX}, receive, send)
        else:
            await app(scope, receive, send)

    return serve
