import asyncio
import logging
import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path, re_path
from starlette.middleware.gzip import DEFAULT_EXCLUDED_CONTENT_TYPES, GZipMiddleware

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
django_application = get_asgi_application()

from webapp.accounts.sockets import Nowhere  # noqa: E402 (models can be imported only now)
from webapp.cameras.sockets import WallSocket, WebcamSocket  # noqa: E402
from webapp.core.api.sendfile import send_files  # noqa: E402
from webapp.ops.server.assets import with_assets  # noqa: E402
from webapp.ops.server.outage_replies import answering_outages  # noqa: E402
from webapp.ops.server.upload_middleware import checking_uploads  # noqa: E402
from webapp.ops.system.metrics import measured  # noqa: E402
from webapp.review.updates.sockets import Updates  # noqa: E402


def is_no_hang_up(record: logging.LogRecord) -> bool:
    """Django cancels a request whose client has gone, and asyncio logs that as an error, since asgiref shields it."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


logging.getLogger("asyncio").addFilter(is_no_hang_up)
compressed = GZipMiddleware(
    with_assets(answering_outages(checking_uploads(send_files(django_application)))),  # type: ignore[arg-type]
    compresslevel=1,
    exclude_content_types=(*DEFAULT_EXCLUDED_CONTENT_TYPES, "application/octet-stream", "application/pdf"),
)
sockets = [
    path("api/v1/socket/", Updates.as_asgi()),
    path("api/v1/recordings/<int:pk>/socket/", Updates.as_asgi()),
    path("api/v1/cameras/socket/", WallSocket.as_asgi()),
    path("api/v1/webcam/socket/", WebcamSocket.as_asgi()),
    re_path("", Nowhere.as_asgi()),
]
application = measured(ProtocolTypeRouter({"http": compressed, "websocket": URLRouter(sockets)}))
