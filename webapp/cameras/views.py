from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from emotions.errors import LoginRefused
from webapp.accounts.access import find
from webapp.accounts.auditing import VIEWING, Act, AuditedView
from webapp.accounts.models import Action, Role
from webapp.cameras import cameras, serializers, wall
from webapp.cameras.models import Camera
from webapp.core.api.errors import Refusal
from webapp.core.api.fields import body, query
from webapp.review.results.serializers import AnonymousQuery


class CameraView(AuditedView):
    audited = VIEWING

    @extend_schema(parameters=[AnonymousQuery], responses=serializers.LiveViewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The health, the picture and the faces of a source's camera, at most a few seconds old."""
        camera = find(request, Camera.objects.all(), pk)
        view = serializers.live_view(camera, wall.moment_of(camera), **query(request, AnonymousQuery))
        return Response(view, headers={"Cache-Control": "no-store"})


class TrialView(AuditedView):
    roles = {"POST": Role.ADMIN}
    audited = {"POST": Act(Action.RAN, "cameras test")}

    @extend_schema(request=serializers.TrialSerializer, responses=serializers.TrialResultSerializer)
    def post(self, request: Request) -> Response:
        """Connect to an address and return one frame, or 422 with the cause. Stop trying at `login_refused`."""
        form = body(request, serializers.TrialSerializer)
        camera = Camera.objects.filter(pk=form.get("source")).first()
        try:
            frame = cameras.first_frame(serializers.with_stored_password(form["stream_url"], camera))
        except LoginRefused as error:
            raise Refusal(422, "login_refused", str(error)) from None
        picture = None if form["anonymous"] else serializers.in_base64(wall.picture_of(frame))
        return Response({"width": frame.rgb.shape[1], "height": frame.rgb.shape[0], "picture": picture})
