"""Lets a view hand a file over to Starlette, which answers `Range` requests as video players need."""

from pathlib import Path
from urllib.parse import quote, unquote

from starlette.datastructures import MutableHeaders
from starlette.responses import FileResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADER = "x-send-file"


def send_file_header(path: Path) -> dict[str, str]:
    return {HEADER: quote(str(path))}


def send_files(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        file = None

        async def intercept(message: Message) -> None:
            nonlocal file
            if message["type"] == "http.response.start":
                headers = MutableHeaders(raw=[(name.lower(), value) for name, value in message["headers"]])
                message["headers"] = headers.raw
                if path := headers.get(HEADER):
                    del headers[HEADER], headers["content-length"]
                    file = FileResponse(unquote(path), headers=headers)
                    file.chunk_size = 2**20
            if file is None:
                await send(message)

        await app(scope, receive, intercept)
        if file is not None:
            await file(scope, receive, send)

    return serve
