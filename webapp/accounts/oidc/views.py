"""The way to the provider and back. A browser follows these, so a failure leads to the sign-in page."""

import logging
import ssl
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django.views import View
from joserfc.errors import JoseError

from webapp.accounts.oidc.people import NAME_CLAIMS, Refused, admit

CALLBACK = "/api/v1/session/oidc/callback/"
NEXT, PROBLEM = "oidc_next", "oidc_problem"  # in the session
SIGNED_OUT = "oidc_signed_out"  # a cookie of its own, since a late reply to the ended session deletes the session's
TIMEOUT_SECONDS = 10
FAILURES = (Refused, AuthlibBaseError, JoseError, requests.RequestException)
BY_CODE = {
    "access_denied": "The sign-in was cancelled, or the provider did not allow it.",
    "mismatching_state": "This sign-in is too old, or began in another browser; try again.",
    "mismatching_issuer": "The provider's issuer does not match MIEN_OIDC_ISSUER; Mien's log shows both.",
    "invalid_client": "The provider does not accept MIEN_OIDC_CLIENT_ID and MIEN_OIDC_CLIENT_SECRET.",
    "unauthorized_client": "The provider does not let this MIEN_OIDC_CLIENT_ID and its secret sign people in.",
    "invalid_scope": "The provider does not accept MIEN_OIDC_SCOPES.",
    "expired_token": "The provider's answer has expired; check the clock of Mien's server.",
}

log = logging.getLogger(__name__)


def client() -> Any:
    """A new one asks the provider for its addresses and keys, and so notices one that is down or has changed them."""
    provider = settings.OIDC_PROVIDER
    if provider is None:
        raise Refused("Company sign-in is not set up.")
    return OAuth().register(
        "company",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
            "trust_env": False,
            "verify": ssl.get_default_verify_paths().cafile or True,
        },
    )


def sentence_for(error: Exception) -> str:
    """Never the provider's own words, which anyone can write into a link."""
    match error:
        case Refused():
            return str(error)
        case requests.exceptions.SSLError():
            return "Mien does not trust the provider's certificate; set SSL_CERT_FILE to the file of its authority."
        case requests.JSONDecodeError():
            return "The provider's answer is not OpenID Connect; check MIEN_OIDC_ISSUER."
        case requests.HTTPError(response=requests.Response(status_code=status)) if status < 500:
            return f"The provider answered with error {status}; check MIEN_OIDC_ISSUER."
        case requests.RequestException():
            return "The sign-in provider cannot be reached; accounts with a password still work."
    return BY_CODE.get(getattr(error, "error", ""), "The provider's answer was not accepted; Mien's log says why.")


class Step(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            response = super().dispatch(request, *args, **kwargs)
        except FAILURES as error:
            log.warning("A company sign-in failed: %.500r", str(error))
            request.session[PROBLEM] = sentence_for(error)
            response = HttpResponseRedirect(f"/sign-in?{urlencode({'next': request.session.get(NEXT, '/')})}")
        add_never_cache_headers(response)
        return response


class Departure(Step):
    def get(self, request: HttpRequest) -> HttpResponse:
        path = request.GET.get("next", "")
        request.session[NEXT] = path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else "/"
        callback = settings.PUBLIC_URL + CALLBACK if settings.PUBLIC_URL else request.build_absolute_uri(CALLBACK)
        # At a shared desk, the provider would otherwise let the next person in as the one who has just left.
        options = {"prompt": "login"} if SIGNED_OUT in request.COOKIES else {}
        return client().authorize_redirect(request, callback, **options)


class Callback(Step):
    def get(self, request: HttpRequest) -> HttpResponse:
        person, path = admit(self.claims()), request.session.pop(NEXT, "/")
        login(request, person)
        request.session.set_expiry(timedelta(hours=settings.OIDC_PROVIDER.session_hours))
        response = HttpResponseRedirect(path)
        response.delete_cookie(SIGNED_OUT)
        return response

    def claims(self) -> dict[str, Any]:
        """Those of the checked ID token. Some providers give groups and names only when asked for them."""
        provider = client()
        token = provider.authorize_access_token(self.request)
        if "id_token" not in token:
            raise Refused("The provider sent no ID token; it must allow Mien the scope openid.")
        claims = dict(token["userinfo"])
        is_enough = settings.OIDC_PROVIDER.values_in(claims) and claims.keys() & NAME_CLAIMS
        if is_enough or "userinfo_endpoint" not in provider.server_metadata:
            return claims
        return {**provider.userinfo(token=token), **claims}
