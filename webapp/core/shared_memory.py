"""How processes pass on what may be lost, such as wake-ups and live pictures: through Redis, or else through files."""

from pathlib import Path
from typing import Any

TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 2}


def channel_layer(redis_url: str, folder: Path) -> dict[str, Any]:
    if redis_url:
        hosts = [{"address": redis_url, "socket_connect_timeout": 2, "socket_keepalive": True}]
        return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": hosts}}
    return {"BACKEND": "webapp.core.events.file_layer.FileChannelLayer", "CONFIG": {"path": folder / "wake-ups"}}


def cache(redis_url: str, folder: Path) -> dict[str, Any]:
    if redis_url:
        return {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": redis_url, "OPTIONS": TIMEOUTS}
    backend = "django.core.cache.backends.filebased.FileBasedCache"
    return {"BACKEND": backend, "LOCATION": folder / "live", "OPTIONS": {"MAX_ENTRIES": 10**4}}
