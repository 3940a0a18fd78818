from django.db.models import QuerySet
from django_filters import rest_framework as filters

from webapp.analysis.models import BY_CLOCK, FlagKind, FlagStatus
from webapp.core.api.fields import IdFilter
from webapp.footage.sources.groups import GroupFilter
from webapp.review.clock import FORMS, BoundFilter

ORDERS = {
    "oldest": ["id"],
    "newest": ["-id"],
    "serious": ["-strength", "id"],
    "time": BY_CLOCK,
    "latest": [f"-{column}" for column in BY_CLOCK],
}
ORDER_HELP = "`time` follows the camera's clock, and `latest` goes back along it. `oldest` and `newest` go by id."


class FlagFilter(filters.FilterSet):
    recording = IdFilter()
    source = IdFilter("recording__source")
    group = GroupFilter("recording__source__group")
    kind = filters.ChoiceFilter(choices=FlagKind.choices)
    alert = filters.BooleanFilter(help_text="True for flags on groups, false for notes on one person.")
    status = filters.ChoiceFilter(choices=FlagStatus.choices)
    after = BoundFilter("happened_at", "gte", is_end=False, help_text=f"It began then or later. {FORMS}")
    before = BoundFilter("happened_at", "lte", is_end=True, help_text=f"It began then or earlier. {FORMS}")
    order = filters.ChoiceFilter(choices=[(name, name) for name in ORDERS], method="in_order", help_text=ORDER_HELP)

    def in_order(self, rows: QuerySet, name: str, order: str) -> QuerySet:
        return rows.order_by(*ORDERS[order])
