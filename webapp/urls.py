from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from webapp.core.api import errors
from webapp.ops.server import pages
from webapp.ops.system import readiness

PACKAGES = (
    "core.api",
    "accounts",
    "footage.filing",
    "footage.uploads",
    "analysis",
    "review",
    "review.library",
    "review.marks",
    "review.results",
    "review.retention",
    "review.site",
    "review.sample",
    "cameras",
    "cameras.sources",
    "exports",
    "incidents",
    "lab",
    "notifications",
    "ops.system",
)

urlpatterns = [
    *(path("api/v1/", include(f"webapp.{package}.urls")) for package in PACKAGES),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view()),
    path("healthz", pages.health),
    path("readyz", readiness.ready),
    re_path(r"^(?!api/|static/)", pages.single_page_app),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
