"""Whether this server can reach all that it needs."""

import logging

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from webapp.core.storage import bucket

log = logging.getLogger(__name__)


def ask_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def ask_redis() -> None:
    from redis import Redis  # only the scaled deployment has it

    with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as server:
        server.ping()


def services() -> dict[str, bool]:
    """Which of them answer."""
    probes = {"database": ask_database}
    if settings.REDIS_URL:
        probes["redis"] = ask_redis
    if bucket():
        probes["bucket"] = bucket().probe
    answers = {}
    for name, probe in probes.items():
        try:
            probe()
            answers[name] = True
        except Exception as error:
            log.warning("The %s does not answer: %s", name, error)
            answers[name] = False
    return answers


@require_safe
@never_cache
def ready(request: HttpRequest) -> JsonResponse:
    found = services()
    is_ready = all(found.values())
    return JsonResponse({"status": "ok" if is_ready else "unavailable", **found}, status=200 if is_ready else 503)
