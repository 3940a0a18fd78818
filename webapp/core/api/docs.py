"""Browsable docs: Swagger UI, served from the installed package."""

from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

OURS = Path(__file__).with_name("browsable")
SWAGGER = files("drf_spectacular_sidecar") / "static/drf_spectacular_sidecar/swagger-ui-dist"
FILES = {
    "": (OURS / "index.html", "text/html"),
    "start.js": (OURS / "start.js", "text/javascript"),
    "swagger-ui-bundle.js": (SWAGGER / "swagger-ui-bundle.js", "text/javascript"),
    "swagger-ui.css": (SWAGGER / "swagger-ui.css", "text/css"),
}


@extend_schema(exclude=True)
class DocsView(APIView):
    def get(self, request: Request, name: str = "") -> HttpResponse:
        if name not in FILES:
            raise Http404
        file, kind = FILES[name]
        return HttpResponse(file.read_bytes(), f"{kind}; charset=utf-8")

    def handle_exception(self, error: Exception) -> HttpResponseBase:  # type: ignore[override]
        if isinstance(error, NotAuthenticated) and "text/html" in self.request.headers.get("Accept", ""):
            return redirect(f"/sign-in?{urlencode({'next': self.request.path})}")
        return super().handle_exception(error)
