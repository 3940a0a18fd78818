"""Serializer fields that several apps use."""

import math
from typing import Any

from django import forms
from django_filters import Filter
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

LARGEST_ID = 2**62
LONGEST_SECONDS = 10**9


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        value = super().to_internal_value(data)
        if not math.isfinite(value):
            self.fail("invalid")
        return value


class Seconds(Number):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "Seconds from the first frame.")
        super().__init__(min_value=0, max_value=LONGEST_SECONDS, **options)


class OneFile(serializers.FileField):
    """An empty file passes, so that the engine can say what is wrong with it."""

    def __init__(self) -> None:
        super().__init__(allow_empty_file=True)

    def to_internal_value(self, data: Any) -> Any:
        if len(self.context["request"].FILES.getlist(self.field_name)) > 1:
            raise serializers.ValidationError("Send one file in each request.")
        return super().to_internal_value(data)


def numbers(length: int | None = None, **options: Any) -> serializers.ListField:
    if length:
        options.update(min_length=length, max_length=length)
    return serializers.ListField(child=Number(), **options)


def integers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


def words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def box_field(**options: Any) -> serializers.ListField:
    return numbers(4, help_text="x, y, width and height, in pixels of the upright picture.", **options)


def query(request: Request, form: type[serializers.Serializer]) -> dict[str, Any]:
    """The request's query string, checked against a serializer."""
    serializer = form(data=request.query_params.dict())
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def body(request: Request, form: type[serializers.Serializer]) -> dict[str, Any]:
    """The request's body, checked against a serializer."""
    serializer = form(data=request.data, context={"request": request})
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


@extend_schema_field(int)
class IdFilter(Filter):
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None) -> None:
        super().__init__(field_name, min_value=1, max_value=LARGEST_ID)


class OptionalBooleanField(serializers.BooleanField):
    """Left out of a form, it is left out, and not false as an unticked box would be."""

    default_empty_html = serializers.empty


def counts_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), **options)
