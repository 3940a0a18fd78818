"""What is served outside the API: the front end's one page, and the health check."""

from collections.abc import Callable
from urllib.parse import urlencode

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from webapp.accounts.setup import needs_setup

OPEN_PAGES = ("/sign-in", "/setup")
PROBED_PATHS = ("/healthz", "/readyz", "/api/v1/metrics")
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

Responder = Callable[[HttpRequest], HttpResponse]


def probes_by_any_name(respond: Responder) -> Responder:
    """Load balancers and Prometheus call each machine by its own address. No reply to them names a host."""

    def let_in(request: HttpRequest) -> HttpResponse:
        if request.path in PROBED_PATHS:
            request.META["HTTP_HOST"] = "localhost"
        return respond(request)

    return let_in


def content_security_policy(respond: Responder) -> Responder:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["Content-Security-Policy"] = POLICY
        response["Permissions-Policy"] = "camera=(self), microphone=()"
        return response

    return add_policy


@require_safe
@never_cache
def single_page_app(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated and request.path not in OPEN_PAGES:
        return redirect("/setup" if needs_setup() else f"/sign-in?{urlencode({'next': request.get_full_path()})}")
    page = settings.FRONT_END / "index.html"
    if not page.exists():
        return HttpResponse("The front end is not built. Run `npm run build` in frontend/.", "text/plain", 503)
    return HttpResponse(page.read_bytes())


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})
