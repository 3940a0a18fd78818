from django.conf import settings
from django.contrib.auth import login, logout, update_session_auth_hash
from django.db import transaction
from django.middleware.csrf import get_token
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts import audit, passwords
from webapp.accounts.auditing import Act, AuditedView
from webapp.accounts.models import Action, Role, User
from webapp.accounts.oidc import views as oidc
from webapp.accounts.serializers import (
    NO_PASSWORD,
    NewPasswordSerializer,
    SessionSerializer,
    SetupSerializer,
    SignInSerializer,
)
from webapp.accounts.setup import needs_setup, setup_token
from webapp.core.api.errors import Refusal, conflict
from webapp.core.api.fields import body


class AnyoneFromOurPages(BasePermission):
    """DRF checks the CSRF token only of those who are signed in; signing in needs that check too."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        if request.method not in SAFE_METHODS:
            SessionAuthentication().enforce_csrf(request)
        return True


def has_company_account(request: Request) -> bool:
    return isinstance(request.user, User) and request.user.is_company_account


def session_reply(request: Request) -> Response:
    get_token(request._request)
    session = {
        "user": request.user if request.user.is_authenticated else None,
        "needs_setup": needs_setup(),
        "time_zone": settings.TIME_ZONE,
        "max_upload_bytes": settings.MAX_UPLOAD_BYTES,
        "company_account": has_company_account(request),
        "sign_in_provider": settings.OIDC_PROVIDER and settings.OIDC_PROVIDER.name,
        "sign_in_problem": request.session.pop(oidc.PROBLEM, None),
    }
    return Response(SessionSerializer(session).data, headers={"Cache-Control": "no-store"})


class SessionView(APIView):
    permission_classes = [AnyoneFromOurPages]

    @extend_schema(responses=SessionSerializer)
    def get(self, request: Request) -> Response:
        """Who is signed in. Sets the `csrftoken` cookie, which pages send back as `X-CSRFToken`."""
        return session_reply(request)

    @extend_schema(request=SignInSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Sign in."""
        credentials = body(request, SignInSerializer)
        user = passwords.check(request, User.normalize_username(credentials["username"]), credentials["password"])
        if user is None:
            raise Refusal(400, "wrong_credentials", "The name or the password is wrong.")
        login(request, user)
        return session_reply(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out."""
        came_from_provider = has_company_account(request)
        logout(request)
        response = Response(status=204)
        if came_from_provider:
            age, secure = settings.SESSION_COOKIE_AGE, settings.SESSION_COOKIE_SECURE
            response.set_cookie(oidc.SIGNED_OUT, "1", age, secure=secure, httponly=True, samesite="Lax")
        return response


class PasswordView(AuditedView):
    roles = {"POST": Role.VIEWER}
    audited = {"POST": Act(Action.CHANGED, "password")}

    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your own password, which signs you out everywhere else."""
        if not isinstance(user := request.user, User):
            raise conflict("A key has no password.")
        if user.is_company_account:
            raise conflict(NO_PASSWORD)
        form = body(request, NewPasswordSerializer)
        if not passwords.check(request, user.username, form["current_password"]):
            raise ValidationError({"current_password": "This is not your current password."})
        passwords.change(user, form["password"])
        update_session_auth_hash(request, user)
        audit.concerns(user)
        return Response(status=204)


class SetupView(APIView):
    permission_classes = [AnyoneFromOurPages]

    @extend_schema(request=SetupSerializer, responses=SessionSerializer)
    def post(self, request: Request) -> Response:
        """Create the first administrator, and sign in."""
        form = body(request, SetupSerializer)
        if not constant_time_compare(form["token"], setup_token()):
            raise PermissionDenied("This is not the link that Mien printed when it started.")
        with transaction.atomic():
            if not needs_setup():
                raise conflict("The administrator already exists; sign in instead.")
            user = User.objects.create_superuser(form["username"], form["password"])
        login(request, user)
        return session_reply(request)
