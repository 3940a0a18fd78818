from django.apps import AppConfig
from django.db.models import Q


class ReviewConfig(AppConfig):
    name = "webapp.review"

    def ready(self) -> None:
        from webapp.analysis import signals
        from webapp.analysis.models import Flag, FlagStatus
        from webapp.footage import retention
        from webapp.review import receivers

        signals.overview_due.connect(receivers.renew_storyboard)
        signals.replacing_analysis.connect(receivers.drop_unedited_scenes)
        retention.exemptions[Flag] = Q(status=FlagStatus.CONFIRMED)
