"""Django's settings. docs/deployment.md lists those that come from the environment."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import global_settings

from webapp.accounts.oidc import provider
from webapp.core import deployment, shared_memory
from webapp.core.environment import SCRATCH, data_folder, hosts, public_url, secret_key, time_zone, whole_number

DATA_DIR = data_folder()
UPLOADS_DIR = DATA_DIR / "uploads"
SCRATCH_DIR = DATA_DIR / SCRATCH
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = os.environ.get("MIEN_DEBUG") == "1"
TIME_ZONE = time_zone()
USE_I18N = False

MAX_UPLOAD_BYTES = whole_number("MIEN_MAX_UPLOAD_MB", 50_000) * 10**6
MAX_REQUEST_BYTES = 10**6
MAX_SEQUENCE_PHOTOS = 2000
RESERVED_DISK_BYTES = whole_number("MIEN_RESERVED_DISK_MB", 500) * 10**6
LONG_WORKERS = whole_number("MIEN_WORKERS", min(max(2, (os.cpu_count() or 1) // 2), 8))
WEBHOOK_ALLOWED_HOSTS = hosts("MIEN_WEBHOOK_ALLOWED_HOSTS")
REQUESTS_A_MINUTE = whole_number("MIEN_REQUESTS_A_MINUTE", 12_000)
CAMERA_WORKERS = whole_number("MIEN_CAMERA_WORKERS", min(os.cpu_count() or 1, 8))
CAMERA_UNCHECKED_HOSTS = hosts("MIEN_CAMERA_UNCHECKED_HOSTS")
CAMERA_SILENCE_SECONDS = whole_number("MIEN_CAMERA_SILENCE_SECONDS", 60)
FOLDER_REST_SECONDS = whole_number("MIEN_FOLDER_REST_SECONDS", 10)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    # A label names an app's tables, in databases and in backups, so some differ from the name of their package.
    "webapp.core.events",
    "webapp.core.jobs",
    "webapp.core.machines",
    "webapp.accounts",
    "webapp.footage.sources",
    "webapp.footage.recordings",
    "webapp.footage.privacy",
    "webapp.footage.filing",
    "webapp.footage.uploads",
    "webapp.footage.idempotency",
    "webapp.analysis",
    "webapp.analysis.joins",
    "webapp.review",
    "webapp.review.site",
    "webapp.review.marks",
    "webapp.cameras",
    "webapp.exports",
    "webapp.incidents",
    "webapp.lab",
    "webapp.notifications",
]
TASK_MODULES = [
    f"webapp.{name}.tasks"
    for name in ("footage", "analysis", "review.site", "cameras", "exports", "incidents", "lab", "notifications")
]
MIDDLEWARE = [
    "webapp.ops.server.pages.probes_by_any_name",
    "django.middleware.security.SecurityMiddleware",
    "webapp.ops.server.pages.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.accounts.auditing.audit_log",
    "webapp.ops.server.outage_replies.AnswerOutages",
]
ROOT_URLCONF = "webapp.urls"
ASGI_APPLICATION = "webapp.ops.server.asgi.application"
APPEND_SLASH = False

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": deployment.database(DATA_DIR)}
STORAGES = {"default": deployment.files(), "staticfiles": global_settings.STORAGES["staticfiles"]}

BROKER_FILE = DATA_DIR / "broker.sqlite3"
REDIS_URL = deployment.redis_url()
CHANNEL_LAYERS = {"default": shared_memory.channel_layer(REDIS_URL, SCRATCH_DIR)}
CACHES = {**global_settings.CACHES, "live": shared_memory.cache(REDIS_URL, SCRATCH_DIR)}

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
FRONT_END = Path(__file__).with_name("static") / "app"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
SESSION_COOKIE_NAME = "mien_session"
OIDC_PROVIDER = provider.from_environment()

PUBLIC_URL = public_url()
# Nothing is served without a key or a cookie, and cookies are bound to their host, so by default any name will do.
ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname, "localhost", "127.0.0.1", "[::1]"] if PUBLIC_URL else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$", "^api/v1/metrics$"]  # probes do not come through the proxy
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # whether browsers preload a domain is for its owner to say

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "webapp.accounts.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["webapp.accounts.access.HasRole"],
    "DEFAULT_PARSER_CLASSES": [
        "webapp.core.api.parsing.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["webapp.core.api.rendering.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "webapp.core.api.downloads.IgnoreAcceptHeader",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "webapp.core.api.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "webapp.core.api.schema.Schema",
    "DEFAULT_THROTTLE_CLASSES": ["webapp.accounts.limits.CallerLimit"],
    "EXCEPTION_HANDLER": "webapp.core.api.errors.answer_exception",
    "NUM_PROXIES": 0,  # uvicorn has already applied the headers of the proxies that it trusts
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mien",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["webapp.accounts.access.HasRole"],
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "TargetKind": "webapp.notifications.models.TargetKind",
        "Topic": "webapp.notifications.models.Topic",
        "FlagEvent": "webapp.notifications.models.FlagEvent",
        "PictureChoice": "webapp.notifications.models.PictureChoice",
        "DeliveryStatus": "webapp.notifications.models.DeliveryStatus",
        "Role": "webapp.accounts.models.Role",
        "RecordingStatus": "webapp.footage.recordings.models.Status",
        "DateOrder": "webapp.footage.sources.models.DateOrder",
        "MediaKind": "webapp.footage.recordings.models.MediaKind",
        "Playback": "webapp.footage.recordings.models.Playback",
        "CameraState": "webapp.cameras.models.CameraState",
        "CoverageLevel": "webapp.analysis.serializers.LEVELS",
        "IncidentState": "webapp.incidents.models.State",
        "FlagKind": "webapp.analysis.models.FlagKind",
        "FlagStatus": "webapp.analysis.models.FlagStatus",
        "AuditAction": "webapp.accounts.models.Action",
    },
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "webapp.review.updates.messages.add_to_schema",
        "webapp.core.api.schema.add_overview",
    ],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "channels_redis": {"level": "CRITICAL"}},
}
