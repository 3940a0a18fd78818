from django.db.models import Func, IntegerField, QuerySet, Subquery


def count_of(rows: QuerySet) -> Subquery:
    """A count to annotate with. Unlike a join, it is computed only for the rows of the page."""
    return Subquery(rows.order_by().values(n=Func("pk", function="COUNT", output_field=IntegerField())))
