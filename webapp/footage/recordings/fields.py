from datetime import datetime
from typing import Any

from rest_framework import serializers

from webapp.footage.recordings.models import PLAUSIBLE_YEARS


class ClockField(serializers.DateTimeField):
    def __init__(self) -> None:
        meaning = "The camera's clock at the first frame. With no offset, it is in the server's time zone."
        super().__init__(required=False, allow_null=True, help_text=meaning)

    def to_internal_value(self, value: Any) -> datetime:
        clock = super().to_internal_value(value)
        if clock.year not in PLAUSIBLE_YEARS:
            raise serializers.ValidationError(f"The year {clock.year} cannot be right.")
        return clock
