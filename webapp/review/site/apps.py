from django.apps import AppConfig
from django.db.models.signals import post_delete


class SiteConfig(AppConfig):
    name = "webapp.review.site"

    def ready(self) -> None:
        from webapp.analysis.signals import overview_due
        from webapp.footage import signals
        from webapp.review.site import history, placing
        from webapp.review.site.models import Series

        overview_due.connect(placing.count_again)
        signals.recording_changed.connect(placing.place)
        signals.enforcing_retention.connect(history.forget)
        post_delete.connect(placing.vacate, Series)
