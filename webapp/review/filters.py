from django.db.models import QuerySet
from django_filters import rest_framework as filters

from webapp.analysis.models import FlagKind, FlagStatus
from webapp.core.api.fields import IdFilter
from webapp.footage.sources.groups import GroupFilter

ORDERS = {"oldest": ("id",), "newest": ("-id",), "serious": ("-strength", "id"), "time": ("start", "id")}


class FlagFilter(filters.FilterSet):
    recording = IdFilter()
    source = IdFilter("recording__source")
    group = GroupFilter("recording__source__group")
    kind = filters.ChoiceFilter(choices=FlagKind.choices)
    alert = filters.BooleanFilter(help_text="True for flags on groups, false for notes on one person.")
    status = filters.ChoiceFilter(choices=FlagStatus.choices)
    order = filters.ChoiceFilter(
        choices=[(name, name) for name in ORDERS], method="in_order", help_text="`time` is the time in the footage."
    )

    def in_order(self, rows: QuerySet, name: str, order: str) -> QuerySet:
        return rows.order_by(*ORDERS[order])
