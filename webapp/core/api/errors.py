"""One format for every error: {"error": a sentence, "code": a word, "fields": sentences by field}."""

import sys
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from emotions.errors import Fault, InputError
from webapp.core.api.field_errors import reworded
from webapp.core.storage import NoRoom, OverLimit

NOT_FOUND = "There is nothing at this address."


class ErrorSerializer(serializers.Serializer):
    error = serializers.CharField(help_text="One sentence that names the cause.")
    code = serializers.CharField()
    may_lack = ["fields"]

    def get_fields(self) -> dict[str, serializers.Field]:
        by_field = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), required=False)
        return {**super().get_fields(), "fields": by_field}


class Refusal(exceptions.APIException):
    def __init__(self, status: int, code: str, sentence: str) -> None:
        super().__init__(sentence, code)
        self.status_code = status


def conflict(sentence: str) -> Refusal:
    return Refusal(409, "conflict", sentence)


def refusal_for(error: NoRoom) -> Refusal:
    status, code = (413, "too_large") if isinstance(error, OverLimit) else (507, "disk_full")
    return Refusal(status, code, str(error))


def sentences_in(detail: Any) -> Iterator[str]:
    if isinstance(detail, str):
        yield detail
    else:
        for part in detail.values() if isinstance(detail, dict) else detail:
            yield from sentences_in(part)


def describe(error: exceptions.APIException) -> dict[str, Any]:
    first = next(sentences_in(error.detail))
    if not isinstance(error.detail, dict):
        return {"error": first, "code": getattr(first, "code", None) or error.default_code}
    fields = {name: [reworded(str(name), text) for text in sentences_in(part)] for name, part in error.detail.items()}
    name, (sentence, *_) = next(iter(fields.items()))
    stands_alone = sentence != first or name == "non_field_errors"
    return {"error": sentence if stands_alone else f"{name}: {sentence}", "code": "invalid", "fields": fields}


def answer_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views import the authentication classes, which import this module.
    from rest_framework.views import exception_handler

    if isinstance(error, InputError):
        error = Refusal(422, "unreadable", str(error))
    elif isinstance(error, NoRoom):
        error = refusal_for(error)
    elif isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        error = Refusal(400, "invalid", "The form has too many fields or files. Send long lists as JSON.")
    elif isinstance(error, Http404):
        error = exceptions.NotFound(NOT_FOUND)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = describe(error)
    return response


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"error": "The request is malformed or names an unknown host.", "code": "invalid"}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return JsonResponse({"error": NOT_FOUND, "code": "not_found"}, status=404)


def server_error(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"error": str(Fault.of(sys.exception())), "code": "fault"}, status=500)
